package cache_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	tracev3 "github.com/envoyproxy/go-control-plane/envoy/config/trace/v3"
	luav3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/lua/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	tcpv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/tcp_proxy/v3"
	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/internal/render"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

func TestResourcesAreValidAndExactlyThoseNamed(t *testing.T) {
	seen := map[string]int{}
	forEachSeed(t, func(t trial) {
		t.options.AssumeRefs = false // an assumed Secret is named but absent
		for _, proxy := range t.proxies {
			result := must(translate.Build(t.set, proxy, t.options))
			for _, typeURL := range everyTypeURL {
				for _, r := range result.Resources(typeURL) {
					seen[typeURL]++
					if err := wire.Validate(r.Any()); err != nil && typeURL != translate.NameTableType { // its Go type is not linked
						t.Fatalf("%s: %v", r.Name(), err)
					}
				}
			}
			mustHaveDistinctDomains(t, proxy, result)
			for typeURL, named := range references(result) {
				built := names(result.Resources(typeURL))
				if typeURL == translate.ClusterType { // a mesh has every service's, and a rule that a catch-all hides has its own
					built = slices.DeleteFunc(built, func(name string) bool { return !named[name] })
				}
				if typeURL == translate.ExtensionType { // a plugin may be for a port that the proxy lacks
					built = slices.DeleteFunc(built, func(name string) bool { return strings.HasPrefix(name, "plugin/") && !named[name] })
				}
				if typeURL == translate.SecretType && proxy.InMesh() {
					built = slices.DeleteFunc(built, func(name string) bool { return isSharedFile(name) && !named[name] })
				}
				mustEqual(t, fmt.Sprintf("%s of %#v", typeURL, proxy), slices.Sorted(maps.Keys(named)), append([]string(nil), built...))
			}
		}
	})
	if len(seen) != len(everyTypeURL) {
		t.Errorf("the generated sets gave only %v", seen)
	}
}

func TestSecretsOfPluginsAreNeverShown(t *testing.T) {
	word, carried := strings.Split(generate.SecretValue, `"`)[0], 0
	runTrials(t, "ingress", 6**ingressSeeds, generate.NewIngress, func(t trial) {
		result := must(translate.Build(t.set, t.proxies[1], t.options))
		for _, extension := range result.Resources(translate.ExtensionType) {
			carried += strings.Count(extension.Encoded(), word)
		}
		if shown := fmt.Sprintf("%s %v", must(json.Marshal(must(render.Result(result)))), result.Problems()); strings.Contains(shown, word) {
			t.Errorf("a Secret's value is in %s", shown)
		}
	})
	if carried == 0 {
		t.Error("no plugin had a Secret's value")
	}
}

func mustHaveDistinctDomains(t testing.TB, proxy model.Proxy, result *translate.Result) {
	for _, table := range result.Routes() {
		var domains []string
		for _, host := range table.VirtualHosts {
			domains = append(domains, host.Domains...)
		}
		slices.Sort(domains)
		mustEqual(t, fmt.Sprintf("distinct domains in %s of %#v", table.Name, proxy), slices.Compact(slices.Clone(domains)), domains)
	}
}

// references returns, by type, the names that other resources refer to and a result must have.
func references(result *translate.Result) map[string]map[string]bool {
	named := map[string]map[string]bool{translate.RouteType: {}, translate.SecretType: {}, translate.ClusterType: {}, translate.EndpointType: {}, translate.ExtensionType: {}}
	for _, typeURL := range []string{translate.ListenerType, translate.ScopedRouteType, translate.RouteType, translate.ClusterType, translate.ExtensionType} {
		for _, r := range result.Resources(typeURL) {
			forEachMessage(r, func(message proto.Message) {
				if typeURL, name := referenceIn(message); name != "" && !mayBeAbsent(typeURL, name) {
					named[typeURL][name] = true
				}
			})
		}
	}
	return named
}

// isSharedFile holds for a secret that holds only paths. A shared layer gives it to proxies that may not need it.
func isSharedFile(secret string) bool { return strings.HasPrefix(secret, "file-") }

// mayBeAbsent holds for the mesh's identity, which others serve, and for the stand-in of a missing backend.
func mayBeAbsent(typeURL, name string) bool {
	return typeURL == translate.SecretType && (name == "default" || name == "ROOTCA") || typeURL == translate.ClusterType && name == wire.UnresolvedCluster
}

// forEachMessage looks into packed ones too.
func forEachMessage(r *translate.Resource, visit func(proto.Message)) {
	_ = protorange.Range(r.Any().ProtoReflect(), func(path protopath.Values) error { // only a visit can fail
		if message, ok := path.Index(-1).Value.Interface().(protoreflect.Message); ok {
			visit(message.Interface())
		}
		return nil
	})
}

func referenceIn(message proto.Message) (typeURL, name string) {
	switch m := message.(type) {
	case *hcmv3.Rds:
		return translate.RouteType, m.RouteConfigName
	case *routev3.ScopedRouteConfiguration:
		return translate.RouteType, m.RouteConfigurationName
	case *hcmv3.HttpFilter:
		if m.GetConfigDiscovery() != nil {
			return translate.ExtensionType, m.Name
		}
	case *luav3.LuaPerRoute: // the script that asks an auth service
		return translate.ClusterType, m.FilterContext.GetFields()["cluster"].GetStringValue()
	case *corev3.GrpcService_EnvoyGrpc:
		return translate.ClusterType, m.ClusterName
	case *tracev3.ZipkinConfig:
		return translate.ClusterType, m.CollectorCluster
	case *tlsv3.SdsSecretConfig:
		return translate.SecretType, m.Name
	case *clusterv3.Cluster:
		if m.GetType() == clusterv3.Cluster_EDS {
			return translate.EndpointType, cmp.Or(m.EdsClusterConfig.GetServiceName(), m.Name)
		}
	case *routev3.WeightedCluster_ClusterWeight:
		return translate.ClusterType, m.Name
	case *tcpv3.TcpProxy_WeightedCluster_ClusterWeight:
		return translate.ClusterType, m.Name
	case interface{ GetCluster() string }: // a route's action, a mirror or a TCP proxy
		return translate.ClusterType, m.GetCluster()
	}
	return "", ""
}
