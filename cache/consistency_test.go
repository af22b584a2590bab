package cache_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"

	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/translate"
)

func TestResourcesAreValidAndExactlyThoseNamed(t *testing.T) {
	seen := map[string]int{}
	forEachSeed(t, func(t trial) {
		t.options.AssumeRefs = false // an assumed Secret is named but absent
		for _, proxy := range generate.Proxies() {
			result := must(translate.Build(t.set, proxy, t.options))
			for _, typeURL := range typeURLs {
				for _, r := range result.Resources(typeURL) {
					seen[typeURL]++
					if err := wire.Validate(r.Any()); err != nil {
						t.Fatalf("%s: %v", r.Name(), err)
					}
				}
			}
			for typeURL, named := range references(t, result) {
				built := names(result.Resources(typeURL))
				if typeURL == translate.ClusterType { // a rule that a catch-all hides still has its own
					built = slices.DeleteFunc(built, func(name string) bool { return !named[name] })
				}
				mustEqual(t, typeURL, slices.Sorted(maps.Keys(named)), append([]string(nil), built...))
			}
		}
	})
	if len(seen) != len(typeURLs) {
		t.Errorf("the generated sets gave only %v", seen)
	}
}

// references returns, by type, the names that other resources refer to.
func references(t testing.TB, result *translate.Result) map[string]map[string]bool {
	named := map[string]map[string]bool{translate.RouteType: {}, translate.SecretType: {}, translate.ClusterType: {}, translate.EndpointType: {}}
	for _, l := range result.Listeners() {
		for _, chain := range l.FilterChains {
			for _, filter := range chain.Filters {
				manager := must(filter.GetTypedConfig().UnmarshalNew()).(*hcmv3.HttpConnectionManager)
				named[translate.RouteType][manager.GetRds().RouteConfigName] = true
			}
			if chain.TransportSocket != nil {
				context := must(chain.TransportSocket.GetTypedConfig().UnmarshalNew()).(*tlsv3.DownstreamTlsContext)
				for _, ref := range context.CommonTlsContext.TlsCertificateSdsSecretConfigs {
					named[translate.SecretType][ref.Name] = true
				}
			}
		}
	}
	for _, table := range result.Routes() {
		var domains []string
		for _, host := range table.VirtualHosts {
			domains = append(domains, host.Domains...)
			for _, r := range host.Routes {
				addClusters(named[translate.ClusterType], r.GetRoute())
			}
		}
		slices.Sort(domains)
		mustEqual(t, "distinct domains", slices.Compact(slices.Clone(domains)), domains)
	}
	for _, c := range result.Clusters() {
		if c.GetType() == clusterv3.Cluster_EDS {
			named[translate.EndpointType][c.Name] = true
		}
	}
	return named
}

func addClusters(named map[string]bool, action *routev3.RouteAction) {
	all := []string{action.GetCluster()}
	for _, weighted := range action.GetWeightedClusters().GetClusters() {
		all = append(all, weighted.Name)
	}
	for _, mirror := range action.GetRequestMirrorPolicies() {
		all = append(all, mirror.Cluster)
	}
	for _, name := range all {
		if strings.HasPrefix(name, "outbound|") {
			named[name] = true
		}
	}
}
