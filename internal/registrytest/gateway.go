package registrytest

import (
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/netip"
	"slices"
	"testing"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/route"
)

// Gateway is a real Envoy that gets a follower's sets, and has a route to each of some clusters.
type Gateway struct {
	*Following
	Cache   *cache.Cache
	address netip.AddrPort
	routing []model.Object
}

// StartGateway runs one until the test ends. It has no McpBridge yet.
func StartGateway(t testing.TB, types registry.Types, clusters ...cluster.Name) *Gateway {
	t.Helper()
	g := &Gateway{address: FreeAddress(t)}
	routes := model.Route{Name: "discovered"}
	for i, name := range clusters {
		routes.Rules = append(routes.Rules, route.Spec{
			Match: route.Match{Path: route.Path{Value: fmt.Sprint("/", i)}}, Backends: []route.Backend{{Cluster: name}},
		})
	}
	g.routing = []model.Object{model.Listener{Name: "http", Port: g.address.Port()}, routes}
	var err error
	g.Cache, err = cache.New(model.Options{Listeners: model.ListenerOptions{Address: g.address.Addr()}})
	must(t, err)
	g.Following = Follow(t, registry.Config{Types: types}, func(update registry.Update) { g.Cache.Store(update.Set) })
	g.Apply(t, "")

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	served := make(chan error)
	go func() {
		served <- ads.New(g.Cache, ads.Config{Logger: slog.New(slog.DiscardHandler)}).Serve(t.Context(), listener)
	}()
	t.Cleanup(func() { must(t, <-served) })
	dynamic, err := bootstrap.Dynamic(model.Proxy{Kind: model.Gateway}, bootstrap.DynamicOptions{Server: listener.Addr().String()})
	must(t, err)
	envoytest.Start(t, dynamic)
	return g
}

// Apply replaces the manifests.
func (g *Gateway) Apply(t testing.TB, documents string) {
	t.Helper()
	set, err := Load(t, documents).With(g.routing...)
	must(t, err)
	g.Follow(set)
}

// Send makes a request for the cluster with that place among the gateway's.
func (g *Gateway) Send(t testing.TB, place int) envoytest.Response {
	t.Helper()
	return envoytest.Send(t, g.address, envoytest.Request{Host: "gateway", Target: fmt.Sprint("/", place)})
}

// AwaitBackends waits until a run of requests for a cluster reaches each of some backends, and no other.
func (g *Gateway) AwaitBackends(t testing.TB, place int, names ...string) {
	t.Helper()
	envoytest.Eventually(t, fmt.Sprint("requests reach ", names), func() bool {
		reached := map[string]bool{}
		for range 10 {
			reached[g.Send(t, place).Echo.Backend] = true
		}
		return slices.Equal(slices.Sorted(maps.Keys(reached)), slices.Sorted(slices.Values(names)))
	})
}

// AwaitStatus waits until a request for a cluster gets it.
func (g *Gateway) AwaitStatus(t testing.TB, place, status int) {
	t.Helper()
	envoytest.Eventually(t, fmt.Sprint("a request gets ", status), func() bool { return g.Send(t, place).Status == status })
}

// MustChangeOnlyEndpoints fails the test if a change rebuilds no load assignment, or anything else.
func (g *Gateway) MustChangeOnlyEndpoints(t testing.TB, change func()) {
	t.Helper()
	before := g.Cache.Stats().Rebuilds
	change()
	after := g.Cache.Stats().Rebuilds
	allowed := before
	if allowed.LoadAssignments, allowed.Total = after.LoadAssignments, after.Total; after != allowed || after.LoadAssignments == before.LoadAssignments {
		t.Errorf("the rebuilds went from %+v to %+v, want only more load assignments", before, after)
	}
}
