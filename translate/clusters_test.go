package translate_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
	"github.com/xdskit/xdskit/translate"
)

func routedServices(t *testing.T, protocols map[string]cluster.Protocol) model.Set {
	objects := []model.Object{model.Listener{Name: "http", Port: 80}}
	for host, protocol := range protocols {
		objects = append(objects,
			model.Service{Host: host, Ports: []model.ServicePort{{Port: 80, Protocol: protocol}}},
			model.Route{Name: host, Rules: []route.Spec{{Backends: []route.Backend{{Cluster: cluster.Name{Host: host, Port: 80}}}}}})
	}
	set, err := model.NewSet(objects...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestDeltaClustersFollowsWhatIsWatched(t *testing.T) {
	const same, changed, gone, added = "outbound|80||same", "outbound|80||changed", "outbound|80||gone", "outbound|80||added"
	request := translate.DeltaRequest{
		Old:   routedServices(t, map[string]cluster.Protocol{"same": cluster.HTTP1, "changed": cluster.HTTP1, "gone": cluster.HTTP1}),
		New:   routedServices(t, map[string]cluster.Protocol{"same": cluster.HTTP1, "changed": cluster.HTTP2, "added": cluster.HTTP1}),
		Proxy: model.Proxy{Kind: model.Gateway},
	}
	for name, c := range map[string]struct{ watched, send, remove []string }{
		"a proxy in step":     {[]string{same, changed, gone}, []string{added, changed}, []string{gone}},
		"a new proxy":         {nil, []string{added, changed, same}, nil},
		"repeats hide no gap": {[]string{changed, changed, gone, gone}, []string{added, changed, same}, []string{gone}},
		"stale names of ours go, and foreign ones stay": {
			[]string{same, "outbound|81|v1|same", "inbound|80||", "BlackHoleCluster", "outbound|080||same", "outbound|80|same"},
			[]string{added, changed}, []string{"inbound|80||", "outbound|81|v1|same"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			request.Watched = c.watched
			delta, err := translate.DeltaClusters(request, model.Options{})
			if err != nil {
				t.Fatal(err)
			}
			var sent []string
			for _, built := range delta.Changed {
				sent = append(sent, built.Name)
			}
			if d := cmp.Diff(c.send, sent) + cmp.Diff(c.remove, delta.Removed); d != "" {
				t.Error(d)
			}
		})
	}
}
