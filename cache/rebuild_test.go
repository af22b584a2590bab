package cache_test

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/selfsigned"
	"github.com/xdskit/xdskit/internal/workload"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

func rebuildsOf(c *cache.Cache, work func()) cache.Rebuilds {
	before := c.Stats().Rebuilds
	work()
	after := c.Stats().Rebuilds
	return cache.Rebuilds{
		Routes:          after.Routes - before.Routes,
		VirtualHosts:    after.VirtualHosts - before.VirtualHosts,
		RouteConfigs:    after.RouteConfigs - before.RouteConfigs,
		Clusters:        after.Clusters - before.Clusters,
		LoadAssignments: after.LoadAssignments - before.LoadAssignments,
		FilterChains:    after.FilterChains - before.FilterChains,
		Listeners:       after.Listeners - before.Listeners,
		Secrets:         after.Secrets - before.Secrets,
		Total:           after.Total - before.Total,
	}
}

func edited[T model.Object](object T, edit func(T)) model.Object {
	edit(object)
	return object
}

func TestEditRebuildsOnlyWhatItAlters(t *testing.T) {
	const app = 7
	gateway := workload.Gateway()
	gateway.Spec.Listeners = append(gateway.Spec.Listeners, gatewayv1.Listener{
		Name: "https", Port: 443, Protocol: gatewayv1.HTTPSProtocolType,
		TLS: &gatewayv1.ListenerTLSConfig{CertificateRefs: []gatewayv1.SecretObjectReference{{Name: "cert"}}},
	})
	route := func(edit func(*gatewayv1.HTTPRoute)) model.Object {
		return edited(workload.Route(workload.Hosts, app), edit)
	}
	slice := workload.EndpointSlice(app)
	slice.Endpoints[0].Addresses[0] = "127.255.0.1"

	for name, c := range map[string]struct {
		edit model.Object
		want cache.Rebuilds
		// free says that no step at all may run.
		free bool
	}{
		"an endpoint": {edit: slice, want: cache.Rebuilds{LoadAssignments: 1}},
		"a rule's path": {
			edit: route(func(r *gatewayv1.HTTPRoute) { r.Spec.Rules[0].Matches[0].Path.Value = new("/v2") }),
			want: cache.Rebuilds{Routes: 1, VirtualHosts: 1, RouteConfigs: 1},
		},
		"a route's host": {
			edit: route(func(r *gatewayv1.HTTPRoute) { r.Spec.Hostnames[0] = "moved.example.com" }),
			want: cache.Rebuilds{Routes: 1, VirtualHosts: 1, RouteConfigs: 1},
		},
		"a wildcard route below hosts that end in a catch-all": {
			edit: route(func(r *gatewayv1.HTTPRoute) { r.Name, r.Spec.Hostnames[0] = "wide", "*.example.com" }),
			want: cache.Rebuilds{Routes: 1, VirtualHosts: 1, RouteConfigs: 1},
		},
		"a Service's protocol": {
			edit: edited(workload.Service(app), func(s *corev1.Service) { s.Spec.Ports[0].AppProtocol = new("kubernetes.io/h2c") }),
			want: cache.Rebuilds{Clusters: 1, LoadAssignments: 1},
		},
		"a certificate":          {edit: xdstest.TLSSecret(t, "gateways", "cert", "example.com"), want: cache.Rebuilds{Secrets: 1}},
		"a Service's annotation": {edit: edited(workload.Service(app), func(s *corev1.Service) { s.Annotations = map[string]string{"a": "b"} })},
		"a route's label":        {edit: route(func(r *gatewayv1.HTTPRoute) { r.Labels = map[string]string{"a": "b"} })},
		"a Gateway's generation": {edit: edited(gateway.DeepCopy(), func(g *gatewayv1.Gateway) { g.Generation++ })},
		"an unused Secret":       {edit: xdstest.TLSSecret(t, "gateways", "unused", "example.com"), free: true},
		"an unselected Namespace": {
			edit: &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "team-0", Labels: map[string]string{"a": "b"}}}, free: true,
		},
		"a resourceVersion": {edit: route(func(r *gatewayv1.HTTPRoute) { r.ResourceVersion = "2" }), free: true},
		"our own status":    {edit: route(func(r *gatewayv1.HTTPRoute) { r.Status.Parents = make([]gatewayv1.RouteParentStatus, 1) }), free: true},
		"a line":            {edit: model.Located{Object: workload.Service(app), Origin: &model.Origin{File: "moved.yaml", Line: 9}}, free: true},
	} {
		t.Run(name, func(t *testing.T) {
			var totals []uint64
			for _, apps := range []int{20, 200} {
				s := start(t, append(workload.Objects(workload.Hosts, apps), gateway, xdstest.TLSSecret(t, "gateways", "cert", "example.com")))
				got := rebuildsOf(s.cache, func() { s.apply(t, c.edit) })
				totals, got.Total = append(totals, got.Total), 0
				mustEqual(t, "rebuilds", c.want, got)
			}
			if totals[0] != totals[1] || c.free != (totals[0] == 0) {
				t.Errorf("the edit took %d steps among 20 apps and %d among 200", totals[0], totals[1])
			}
		})
	}
}

func TestNewListenerOnACrowdedPortRebuildsOneChain(t *testing.T) {
	pair := must(selfsigned.New("example.com"))
	tlsHost := func(n int) model.Object {
		return model.Listener{Name: fmt.Sprint("l", n), Port: 443, Hostname: fmt.Sprintf("h%d.test", n), Certificates: []listener.KeyPair{pair}}
	}
	var set model.Set
	for n := range 100 {
		set = must(set.With(tlsHost(n)))
	}
	c := must(cache.New(model.Options{}))
	c.Store(set)
	table := must(c.Get(model.Proxy{Kind: model.Gateway})).Routes("https/443/h0.test")[0]
	mustEqual(t, "misdirected domains", []string{"*"}, table.VirtualHosts[1].Domains)

	got := rebuildsOf(c, func() { c.Store(must(set.With(tlsHost(100)))) })
	got.Total = 0
	mustEqual(t, "rebuilds", cache.Rebuilds{VirtualHosts: 1, RouteConfigs: 1, FilterChains: 1, Listeners: 1, Secrets: 1}, got)
}

func TestClassesShareClustersAndEndpoints(t *testing.T) {
	second := workload.Gateway()
	second.Name = "second"
	route := workload.Route(workload.Hosts, 0)
	route.Spec.ParentRefs = append(route.Spec.ParentRefs, gatewayv1.ParentReference{Name: "second", Namespace: route.Spec.ParentRefs[0].Namespace})
	s := start(t, append(workload.Objects(workload.Hosts, 3), second, route))

	got := rebuildsOf(s.cache, func() {
		result := must(s.cache.Get(model.Proxy{Kind: model.Gateway, Namespace: "gateways", Name: "second"}))
		mustEqual(t, "clusters", 1, len(result.Clusters()))
	})
	if got.Clusters+got.LoadAssignments > 0 {
		t.Errorf("the second class built %+v", got)
	}
}
