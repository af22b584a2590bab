package cache_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	endpointv3 "github.com/envoyproxy/go-control-plane/envoy/config/endpoint/v3"
	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	gocmp "github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

func TestLayeredOutputEqualsUnshared(t *testing.T) {
	runTrials(t, "mesh", 3**meshSeeds, generate.NewMesh, func(t trial) {
		t.options.Hooks = model.Hooks{}
		unsharing := t.options // a hook that may read the proxy gives each class a layer of its own
		unsharing.Hooks.EditCluster = func(model.HookContext, *clusterv3.Cluster) error { return nil }
		for _, proxy := range append(t.proxies, t.random.Proxies()...) {
			if !proxy.InMesh() {
				continue
			}
			unshared, layered := must(translate.Build(t.set, proxy, unsharing)), must(translate.Build(t.set, proxy, t.options))
			what, want, got := fmt.Sprintf("%#v", proxy), contents(unshared), contents(layered)
			named := references(layered)
			maps.DeleteFunc(got, func(id resourceID, _ content) bool {
				_, wanted := want[id]
				return !wanted && isLeftOver(id, named)
			})
			mustHaveSameResources(t, what, want, got)
			mustEqual(t, what+": problems", unshared.Problems(), layered.Problems())
		}
	})
}

// isLeftOver holds for what a shared layer may give a proxy that has no use for it.
func isLeftOver(id resourceID, named map[string]map[string]bool) bool {
	switch id.TypeURL {
	case translate.ClusterType, translate.EndpointType:
		return !named[translate.ClusterType][id.Name]
	case translate.SecretType:
		return isSharedFile(id.Name) && !named[id.TypeURL][id.Name]
	}
	return false
}

func TestRemovingAClusterEqualsNeverHavingHadIt(t *testing.T) {
	runTrials(t, "mesh", *meshSeeds, generate.InSeveralClusters, func(t trial) {
		objects := t.random.Objects(2 * initialObjects)
		whole, c := must(model.NewSet(objects...)), must(cache.New(t.options))
		for _, removed := range generate.Clusters() {
			c.Store(whole)
			for _, proxy := range t.proxies {
				must(c.Get(proxy))
			}
			c.Store(whole.WithoutCluster(removed))

			others := slices.DeleteFunc(slices.Clone(objects), func(o model.Object) bool { return must(model.KeyOf(o)).ClusterID == removed })
			never := must(model.NewSet(others...))
			for _, proxy := range t.proxies {
				mustMatch(t, fmt.Sprintf("without %s, %#v", removed, proxy), must(translate.Build(never, proxy, t.options)), must(c.Get(proxy)))
			}
			mustEqual(t, "statuses", must(translate.Statuses(never, t.options)).All(), c.Statuses().All())
			mustEqual(t, "all problems", must(translate.Problems(never, t.options)), c.Problems())
		}
	})
}

// A gRPC client is stricter than Envoy about clusters and endpoints, and has no mode that only validates.
func TestGRPCBackendsKeepToGRPCsRules(t *testing.T) {
	runTrials(t, "mesh", 4**meshSeeds, generate.NewMesh, func(t trial) {
		t.options.Hooks = model.Hooks{} // they add clusters for Envoy
		proxy := t.proxies[slices.IndexFunc(t.proxies, func(p model.Proxy) bool { return p.Kind == model.GRPC })]
		result := must(translate.Build(t.set, proxy, t.options))
		for _, c := range result.Clusters() {
			groups := c.GetLoadAssignment().GetEndpoints()
			resolvesOneName := c.GetType() == clusterv3.Cluster_LOGICAL_DNS && len(groups) == 1 && len(groups[0].LbEndpoints) == 1
			balancers := []clusterv3.Cluster_LbPolicy{clusterv3.Cluster_ROUND_ROBIN, clusterv3.Cluster_LEAST_REQUEST, clusterv3.Cluster_RING_HASH}
			if c.GetType() != clusterv3.Cluster_EDS && !resolvesOneName || !slices.Contains(balancers, c.LbPolicy) || c.TransportSocketMatches != nil {
				t.Fatalf("gRPC refuses %v", c)
			}
		}
		for _, assignment := range result.Endpoints() {
			if fault := faultForGRPC(assignment); fault != "" {
				t.Fatalf("%s in %v", fault, assignment)
			}
		}
	})
}

func faultForGRPC(assignment *endpointv3.ClusterLoadAssignment) string {
	var distinct []string
	weightByPriority := map[uint32]uint64{}
	for _, group := range assignment.Endpoints {
		if group.Locality == nil || group.LoadBalancingWeight.GetValue() == 0 {
			return "a group lacks a locality or a weight"
		}
		weightByPriority[group.Priority] += uint64(group.LoadBalancingWeight.Value)
		distinct = append(distinct, fmt.Sprint(group.Priority, group.Locality))
		for _, e := range group.LbEndpoints {
			distinct = append(distinct, e.GetEndpoint().GetAddress().String())
		}
	}
	for priority, weight := range weightByPriority {
		if int(priority) >= len(weightByPriority) || weight > math.MaxUint32 {
			return "priorities have a gap, or weights overflow"
		}
	}
	if len(slices.Compact(slices.Sorted(slices.Values(distinct)))) < len(distinct) {
		return "a locality or an address is repeated"
	}
	return ""
}

// mustKeepToItsHost allows a broken object to add resources, filter chains and its own virtual host, and no more.
func mustKeepToItsHost(t testing.TB, broken model.Key, before, after *translate.Result) {
	for typeURL, changes := range translate.Diff(before, after) {
		mustEqual(t, fmt.Sprint(broken, " removes resources"), nil, changes.Removed)
		for _, r := range changes.Changed {
			var want, got proto.Message
			switch name := r.Name(); {
			case before.Resource(typeURL, name) == nil:
				continue
			case typeURL == translate.RouteType:
				want, got = before.Routes(name)[0], withoutBrokenHost(after.Routes(name)[0])
			case typeURL == translate.ListenerType:
				old := before.Listeners(name)[0]
				want, got = old, withoutAdditions(after.Listeners(name)[0], old)
			default:
				t.Fatalf("%s changes %s %s", broken, typeURL, name)
			}
			if d := gocmp.Diff(want, got, protocmp.Transform()); d != "" {
				t.Fatalf("%s changes %s (-before +after):\n%s", broken, r.Name(), d)
			}
		}
	}
}

func withoutBrokenHost(table *routev3.RouteConfiguration) *routev3.RouteConfiguration {
	table.VirtualHosts = slices.DeleteFunc(table.VirtualHosts, func(host *routev3.VirtualHost) bool { return host.Domains[0] == generate.BrokenHost })
	return table
}

// withoutAdditions drops the chains that an older listener lacks, and the inspectors that they need.
func withoutAdditions(l, old *listenerv3.Listener) *listenerv3.Listener {
	l.FilterChains = slices.DeleteFunc(l.FilterChains, func(chain *listenerv3.FilterChain) bool {
		return !slices.ContainsFunc(old.FilterChains, func(known *listenerv3.FilterChain) bool { return known.Name == chain.Name })
	})
	l.ListenerFilters, l.ListenerFiltersTimeout, l.ContinueOnListenerFiltersTimeout = old.ListenerFilters, old.ListenerFiltersTimeout, old.ContinueOnListenerFiltersTimeout
	return l
}
