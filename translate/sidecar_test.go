package translate_test

import (
	"strings"
	"testing"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

func outboundHosts(result *translate.Result) []string {
	var all []string
	for _, c := range result.Clusters() {
		if name, err := cluster.ParseName(c.Name); err == nil && name.Direction == cluster.Outbound {
			all = append(all, strings.TrimSuffix(name.Host, ".svc.cluster.local"))
		}
	}
	return all
}

func TestScope(t *testing.T) {
	services := []string{service("a/web"), service("a/api"), service("b/db"), entry("b/pay", "hosts: [pay.test], resolution: DNS"),
		"core Service b/own (annotations: {networking.istio.io/exportTo: .}) spec: {ports: [{name: http, port: 80}]}"}
	egress := func(name, hosts string) string {
		return "istio Sidecar " + name + " spec: {egress: [{hosts: [" + hosts + "]}]}"
	}
	for name, c := range map[string]struct {
		objects []string
		want    []string
	}{
		"all that is exported":      {nil, []string{"api.a", "db.b", "pay.test", "web.a"}},
		"its own namespace":         {[]string{egress("a/s", "./*")}, []string{"api.a", "web.a"}},
		"the root's, read as its":   {[]string{egress("istio-system/s", "./*")}, []string{"api.a", "web.a"}},
		"its own before the root's": {[]string{egress("istio-system/s", "./*"), egress("a/s", "b/*.test")}, []string{"pay.test"}},
		"a host in any namespace":   {[]string{egress("a/s", "'*/pay.test', a/db.b.svc.cluster.local")}, []string{"pay.test"}},
		"less what is excluded":     {[]string{egress("a/s", "'*/*', ~b/*")}, []string{"api.a", "web.a"}},
		"nothing":                   {[]string{egress("a/s", "~/*")}, nil},
		"one that selects it first": {
			[]string{egress("a/s", "./*"), "istio Sidecar a/t spec: {workloadSelector: {labels: {app: cart}}, egress: [{hosts: [b/*]}]}"}, []string{"db.b", "pay.test"},
		},
		"and wherever its routes lead": {
			[]string{egress("a/s", "./web.a.svc.cluster.local"), "istio VirtualService a/web spec: {hosts: [web], http: [{route: [{destination: {host: pay.test}}]}]}"},
			[]string{"pay.test", "web.a"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := build(t, parse(t, append(c.objects, services...)...), model.Proxy{Kind: model.Sidecar, Namespace: "a", Labels: "app=cart"}, model.Options{})
			assertEqual(t, "hosts", c.want, outboundHosts(result))
			assertEqual(t, "problems", nil, problemsOf(result))
		})
	}
}

func TestDomains(t *testing.T) {
	set := parse(t,
		`core Service a/web spec: {clusterIPs: [10.0.0.1, "fd00::1"], ports: [{name: http, port: 80}]}`,
		"core Service b/db spec: {clusterIP: None, ports: [{name: http, port: 80}]}",
		"core Service b/alias spec: {type: ExternalName, externalName: web.a.svc.cluster.local}",
		entry("b/rival", "hosts: [web.a], addresses: [10.0.0.1], resolution: DNS"))
	got := map[string]string{}
	for _, host := range build(t, set, sidecar("a"), model.Options{}).Routes("outbound/80")[0].VirtualHosts {
		got[host.Name] = strings.ReplaceAll(strings.Join(host.Domains, " "), ".svc.cluster.local", ".FULL") + " => " + host.Routes[0].GetRoute().GetCluster()
	}
	assertEqual(t, "domains", map[string]string{
		"web.a.svc.cluster.local:80":   "web.a.FULL web.a.FULL. web web.a.svc 10.0.0.1 [fd00::1] => outbound|80||web.a.svc.cluster.local",
		"web.a:80":                     "web.a web.a. => outbound|80||web.a",
		"alias.b.svc.cluster.local:80": "alias.b.FULL alias.b.FULL. alias.b alias.b.svc => outbound|80||web.a.svc.cluster.local",
		"db.b.svc.cluster.local:80":    "db.b.FULL db.b.FULL. db.b db.b.svc *.db.b.FULL *.db.b.FULL. *.db.b *.db.b.svc => outbound|80||db.b.svc.cluster.local",
		"passthrough":                  "* => PassthroughCluster",
	}, got)
}

func TestNameTable(t *testing.T) {
	set := parse(t,
		"core Service web spec: {clusterIP: 10.0.0.1, ports: [{port: 80}]}", service("no-address"),
		"core Service db spec: {clusterIP: None, ports: [{name: http, port: 80}]}",
		slice("db", "{addresses: [10.1.0.2], hostname: db-0}", "10.1.0.1", "{addresses: [10.1.0.3], conditions: {ready: false}}"),
		entry("a", "hosts: [pay.test, '*.pay.test'], addresses: [10.2.0.1, 10.3.0.0/16]"), entry("b", "hosts: [pay.test], addresses: [10.2.0.2]"))
	assertEqual(t, "names", []translate.NameEntry{
		{Host: "db.default.svc.cluster.local", Addresses: []string{"10.1.0.1", "10.1.0.2"}, Registry: "Kubernetes", ShortName: "db", Namespace: "default"},
		{Host: "db-0.db.default.svc.cluster.local", Addresses: []string{"10.1.0.2"}, Registry: "Kubernetes", ShortName: "db-0.db", Namespace: "default"},
		{Host: "pay.test", Addresses: []string{"10.2.0.1", "10.2.0.2"}, Registry: "External"},
		{Host: "web.default.svc.cluster.local", Addresses: []string{"10.0.0.1"}, Registry: "Kubernetes", ShortName: "web", Namespace: "default"},
	}, build(t, set, sidecar("shop"), model.Options{}).NameTable())
}

func TestDeltaClustersInAMesh(t *testing.T) {
	const host = "reviews.default.svc.cluster.local"
	reviews := func(ports string) string { return "core Service reviews spec: {ports: [" + ports + "]}" }
	subsets := func(names string) string {
		return "istio DestinationRule reviews spec: {host: reviews, subsets: [" + names + "]}"
	}
	onePort, twoPorts := reviews("{name: http, port: 9080}"), reviews("{name: http, port: 9080}, {name: grpc, port: 9090}")
	two, three := subsets("{name: v1}, {name: v2}"), subsets("{name: v1}, {name: v2}, {name: v3}")
	for name, c := range map[string]struct{ before, after, send, remove []string }{
		"a subset comes": {before: []string{onePort, two}, after: []string{onePort, three}, send: []string{"outbound|9080|v3|" + host}},
		"a subset goes":  {before: []string{onePort, three}, after: []string{onePort, two}, remove: []string{"outbound|9080|v3|" + host}},
		"a port goes with its subsets": {
			before: []string{twoPorts, two}, after: []string{onePort, two},
			remove: []string{"outbound|9090|v1|" + host, "outbound|9090|v2|" + host, "outbound|9090||" + host},
		},
		"a service comes": {before: []string{onePort}, after: []string{onePort, service("web")}, send: []string{web}},
		"the scope narrows": {
			before: []string{onePort, service("web")},
			after:  []string{onePort, service("web"), "istio Sidecar s spec: {egress: [{hosts: [./" + host + "]}]}"}, remove: []string{web},
		},
		"passthrough ends": {
			before: []string{onePort}, after: []string{onePort, "istio Sidecar s spec: {outboundTrafficPolicy: {mode: REGISTRY_ONLY}}"}, remove: []string{"PassthroughCluster"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			request := translate.DeltaRequest{Old: parse(t, c.before...), New: parse(t, c.after...), Proxy: sidecar("default"), Watched: []string{"BlackHoleCluster", "outbound_.80_._.a.test"}}
			for _, held := range build(t, request.Old, request.Proxy, model.Options{}).Clusters() {
				request.Watched = append(request.Watched, held.Name)
			}
			delta, err := translate.DeltaClusters(request, model.Options{})
			if err != nil {
				t.Fatal(err)
			}
			var sent []string
			for _, built := range delta.Changed {
				sent = append(sent, built.Name)
			}
			assertEqual(t, "sent", c.send, sent)
			assertEqual(t, "removed", c.remove, delta.Removed)
		})
	}
}

func TestUncapturedIngressKeepsItsAddress(t *testing.T) {
	set := parse(t, service("a/web"),
		`istio Sidecar a/own spec: {ingress: [{port: {number: 80, protocol: HTTP}, captureMode: NONE, defaultEndpoint: "127.0.0.1:8080"}]}`)
	result := build(t, set, sidecar("a"), model.Options{})
	var names []string
	for _, l := range result.Listeners() {
		names = append(names, l.Name)
	}
	assertEqual(t, "listeners", []string{"inbound/80", "inbound/capture", "outbound/capture"}, names)
	assertEqual(t, "reason", model.Conflict, result.Problems()[0].Reason)
}

func TestAnotherNamespaceCannotTakeABareName(t *testing.T) {
	set := parse(t, entry("a/claim", "hosts: [db.b.svc.cluster.local], resolution: DNS"))
	domains := build(t, set, sidecar("b"), model.Options{}).Routes("outbound/80")[0].VirtualHosts[0].Domains
	assertEqual(t, "domains", []string{"db.b.svc.cluster.local", "db.b.svc.cluster.local.", "db.b", "db.b.svc"}, domains)
}

func TestRepeatedPortIsServedOnce(t *testing.T) {
	set := parse(t, "core Service a/db spec: {ports: [{name: http, port: 80}, {name: http-again, port: 80}, {name: dns, port: 80, protocol: UDP}]}")
	result := build(t, set, model.Proxy{Kind: model.GRPC, Namespace: "a"}, model.Options{})
	assertEqual(t, "virtual hosts", 1, len(result.Routes()[0].VirtualHosts))
	assertEqual(t, "problems", 1, len(result.Problems()))
}
