package cache_test

import (
	"testing"

	typev1beta1 "istio.io/api/type/v1beta1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/workload"
	"github.com/xdskit/xdskit/model"
)

func TestMeshEditRebuildsOnlyWhatItAlters(t *testing.T) {
	const apps, classes, split, plain = 300, 3, 10, 7
	pod := func(edit func(*corev1.Pod)) model.Object { return edited(workload.Pod(split, 0), edit) }
	for name, c := range map[string]struct {
		edit model.Object
		want cache.Rebuilds
		// steps, if set, is all that may run.
		steps uint64
	}{
		"an endpoint": {
			edit: edited(workload.PodSlice(plain), func(s *discoveryv1.EndpointSlice) { s.Endpoints[0].Addresses[0] = "127.255.0.1" }),
			want: cache.Rebuilds{LoadAssignments: 1},
		},
		"a new subset": { // the host is planned for the mesh, and for its own namespace
			edit: workload.DestinationRule(split, "v1", "v2", "v3"),
			want: cache.Rebuilds{VirtualHosts: 2, Clusters: 1, LoadAssignments: 1},
		},
		"a route's weights": {
			edit: workload.VirtualService(split, 50),
			want: cache.Rebuilds{VirtualHosts: 2, RouteConfigs: 1 + classes},
		},
		"a Pod's label": {
			edit: pod(func(p *corev1.Pod) { p.Labels["version"] = "v2" }),
			want: cache.Rebuilds{LoadAssignments: 3},
		},
		"a Pod's status and annotations": {
			edit: pod(func(p *corev1.Pod) {
				p.Annotations = map[string]string{"note": "restarted"}
				p.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
			}),
			steps: 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := startMesh(workload.Mesh(apps), workload.Sidecars(apps))
			got := rebuildsOf(s.cache, func() { s.apply(c.edit) })
			if c.want.Total = c.steps; c.steps == 0 {
				got.Total = 0
			}
			mustEqual(t, "rebuilds", c.want, got)
		})
	}
}

func TestFurtherNamespaceBuildsOnlyItsOwn(t *testing.T) {
	const apps, own, private = 300, 100, 1
	s := startMesh(workload.Mesh(apps), workload.Sidecars(apps)[:1])
	got := rebuildsOf(s.cache, func() { must(s.cache.Get(workload.Sidecar(apps - 1))) })
	got.Total = 0
	mustEqual(t, "rebuilds", cache.Rebuilds{VirtualHosts: own + private, RouteConfigs: 1, Listeners: 1, Clusters: private, LoadAssignments: private}, got)
}

func TestReplicasShareOneResultUntilSomethingTellsThemApart(t *testing.T) {
	first, second := workload.Sidecar(0), workload.Sidecar(0)
	first.Labels, first.Locality = "app=web,pod=web-1", "eu/a"
	second.Labels, second.Locality, second.Capture = "pod=web-2,app=web", "eu/b", model.CaptureRedirect
	c, set := must(cache.New(model.Options{MaxClasses: 1})), must(model.NewSet(workload.Mesh(1)...))
	c.Store(set)
	for _, proxy := range []model.Proxy{first, second} {
		defer must(c.Watch(proxy)).Close()
	}
	if must(c.Get(first)) != must(c.Get(second)) || c.Stats().Classes != 1 {
		t.Errorf("replicas have %d classes, or two results", c.Stats().Classes)
	}

	rule := workload.DestinationRule(0, "v1", "v2", "canary")
	rule.Spec.WorkloadSelector = &typev1beta1.WorkloadSelector{MatchLabels: map[string]string{"pod": "web-2"}}
	rule.Name = "canary"
	c.Store(must(set.With(rule)))
	canary := "outbound|80|canary|" + workload.Host(0)
	mustEqual(t, "canary clusters", []int{0, 1}, []int{len(must(c.Get(first)).Clusters(canary)), len(must(c.Get(second)).Clusters(canary))})
}
