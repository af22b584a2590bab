//go:build e2e

package e2e

import (
	"net/netip"
	"strings"
	"testing"

	bootstrapv3 "github.com/envoyproxy/go-control-plane/envoy/config/bootstrap/v3"
	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// ownCluster returns an HTTP/2 cluster as someone else's bootstrap would have it.
func ownCluster(name string, address netip.AddrPort) *clusterv3.Cluster {
	return cluster.Build(cluster.Spec{
		Name: cluster.Named(name), Settings: cluster.Settings{Protocol: cluster.HTTP2},
		DNS: []endpoint.Endpoint{{Address: address.Addr().String(), Port: address.Port()}},
	})
}

func withCluster(name string, address netip.AddrPort) func(*bootstrapv3.Bootstrap) {
	return func(b *bootstrapv3.Bootstrap) {
		b.StaticResources.Clusters = append(b.StaticResources.Clusters, ownCluster(name, address))
	}
}

func withStockRuntime(b *bootstrapv3.Bootstrap) { b.LayeredRuntime = nil }

func TestBootstrapClusters(t *testing.T) {
	t.Parallel()
	s := scenario{neutral: true, objects: []model.Object{
		model.Listener{Name: "http", Port: 80},
		model.Route{Name: "web", Rules: []route.Spec{prefixTo("/", cluster.Named("theirs"))}},
	}}
	s.options.Bootstrap.Clusters = []string{"theirs"}
	s.serve(t, withCluster("theirs", envoytest.StartBackend(t, "a").Address)).check(t, []exchange{{url: "http://h/", backend: "a"}})
}

func TestStockRegexLimit(t *testing.T) {
	t.Parallel()
	s := scenario{backends: []string{"a"}, manifests: []string{httpRoute("web", "", `
- matches: [{path: {type: RegularExpression, value: '/\w{64}'}, headers: [{name: X-Id, type: RegularExpression, value: '\w{64}'}]}]
  backendRefs: [{name: a, port: 80}]`)}}
	s.options.Bootstrap.StockRegexLimit = true
	id := strings.Repeat("a", 64)
	s.serve(t, withStockRuntime).check(t, []exchange{{url: "http://h/" + id, headers: []string{"X-Id: " + id}, backend: "a"}})

	s.options.Bootstrap.StockRegexLimit, s.options.AssumeRefs = false, true
	static := s.bootstrap(t)
	withStockRuntime(static)
	if err := envoytest.Validate(t, static); err == nil || !strings.Contains(err.Error(), "program size") {
		t.Errorf("without the option: %v, want the program size refused", err)
	}
}

// The resources go in as a server would send them, with their references.
func TestConfigSourcesLoad(t *testing.T) {
	t.Parallel()
	for _, source := range []cluster.ConfigSource{{}, {Cluster: "xds"}, {Cluster: "xds", Delta: true}} {
		s := scenario{listeners: httpsListener, manifests: []string{httpRoute("web", "", allTo("a"))}}
		s.options.AssumeRefs = true
		s.options.Bootstrap = model.BootstrapOptions{ConfigSource: source, Clusters: []string{"xds"}}
		result := s.translate(t)
		server := ownCluster("xds", netip.AddrPortFrom(envoytest.Loopback(), envoytest.FreePort(t)))
		dynamic := &bootstrapv3.Bootstrap{
			Node:            &corev3.Node{Id: "edge", Cluster: "edge"},
			StaticResources: &bootstrapv3.Bootstrap_StaticResources{Listeners: result.Listeners(), Clusters: append(result.Clusters(), server)},
		}
		if source.Cluster == "" {
			dynamic.DynamicResources = &bootstrapv3.Bootstrap_DynamicResources{AdsConfig: cluster.ConfigSource{Cluster: "xds"}.Build().GetApiConfigSource()}
		}
		if err := envoytest.Validate(t, dynamic); err != nil {
			t.Errorf("source %+v: %v", source, err)
		}
	}
}
