package translate_test

import (
	"net/netip"
	"testing"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

func routeOfHost(t *testing.T, result *translate.Result, table, host string) *routev3.Route {
	t.Helper()
	for _, routes := range result.Routes(table) {
		for _, virtualHost := range routes.VirtualHosts {
			if virtualHost.Domains[0] == host {
				return virtualHost.Routes[0]
			}
		}
	}
	t.Fatalf("%s has no host %s", table, host)
	return nil
}

func chainsOf(result *translate.Result, name string) []string {
	var names []string
	for _, chain := range result.Listeners(name)[0].FilterChains {
		names = append(names, chain.Name)
	}
	return names
}

func TestMeshRouteWithoutMatchesKeepsItsHost(t *testing.T) {
	for name, object := range map[string]string{
		"VirtualService": "istio VirtualService web spec: {hosts: [web], http: [{match: [{uri: {prefx: /public}}], route: [{destination: {host: web}}]}]}",
		"HTTPRoute": "gateway HTTPRoute web spec: {parentRefs: [{group: '', kind: Service, name: web}], " +
			"rules: [{matches: [{path: {type: RegularExpression, value: '(?!x)'}}], backendRefs: [{name: web, port: 80}]}]}",
	} {
		result := build(t, parse(t, service("web"), object), sidecar("default"), model.Options{})
		assertEqual(t, name, 500, routeOfHost(t, result, "outbound/80", "web.default.svc.cluster.local").GetDirectResponse().GetStatus())
	}
}

func TestSidecarChoosesAmongNamespacesOfAHost(t *testing.T) {
	at := func(name, address string) string {
		return entry(name, "hosts: [api.test], resolution: STATIC, endpoints: [{address: "+address+"}]")
	}
	set := parse(t, at("a/api", "10.0.0.1"), at("b/api", "10.0.0.2"), "istio Sidecar c/scope spec: {egress: [{hosts: [b/*]}]}")
	assertEqual(t, "with a scope", "10.0.0.2:80", endpointsOf(t, build(t, set, sidecar("c"), model.Options{}), "outbound|80||api.test"))
	assertEqual(t, "without", "10.0.0.1:80", endpointsOf(t, build(t, set, sidecar("d"), model.Options{}), "outbound|80||api.test"))
}

func TestRouteBringsItsHostsPorts(t *testing.T) {
	set := parse(t, "core Service b/api spec: {ports: [{name: http, port: 9080}]}", "istio Sidecar a/scope spec: {egress: [{hosts: [./*]}]}",
		"istio VirtualService a/api spec: {hosts: [api.b.svc.cluster.local, alias.test], http: [{route: [{destination: {host: api.b.svc.cluster.local}}]}]}")
	result := build(t, set, sidecar("a"), model.Options{})
	for _, host := range []string{"api.b.svc.cluster.local", "alias.test"} {
		assertEqual(t, host, "outbound|9080||api.b.svc.cluster.local", routeOfHost(t, result, "outbound/9080", host).GetRoute().GetCluster())
	}
}

func TestStreamChains(t *testing.T) {
	secure := func(name, rest string) string {
		return "istio ServiceEntry " + name + " spec: {hosts: [" + name + ".test], ports: [{number: 443, name: tls, protocol: TLS}], " + rest + "}"
	}
	toA := "route: [{destination: {host: a.test}}]"
	for name, c := range map[string]struct{ objects, chains []string }{
		"a range goes by server name too": {
			[]string{secure("a", "addresses: [10.1.0.0/16]"), secure("b", "addresses: [10.1.0.0/16]")}, []string{"any/10.1.0.0/16/a.test", "any/10.1.0.0/16/b.test"},
		},
		"a route cannot name another's server": {
			[]string{secure("a", ""), "istio VirtualService a spec: {hosts: [a.test], tls: [{match: [{sniHosts: [a.test]}, {sniHosts: [b.test]}], " + toA + "}]}"}, []string{"any/a.test"},
		},
		"an earlier, wider rule wins": {
			[]string{secure("a", ""), "istio VirtualService a spec: {hosts: [a.test], tls: [{match: [{sniHosts: [a.test]}], " + toA +
				"}, {match: [{sniHosts: [a.test], destinationSubnets: [10.0.0.0/8]}], " + toA + "}]}"}, []string{"any/a.test"},
		},
	} {
		assertEqual(t, name, c.chains, chainsOf(build(t, parse(t, c.objects...), sidecar("default"), model.Options{}), "outbound/443"))
	}
}

func TestFaultyServerKeepsItsHosts(t *testing.T) {
	set := parse(t, `istio Gateway edge spec: {servers: [
		{port: {number: 80, protocol: HTTP}, hosts: ['*']},
		{port: {number: 80, protocol: HTTP}, hosts: [a.test], tls: {httpsRedirect: true, mode: SIMPLE}},
		{port: {number: 443, protocol: HTTPS}, hosts: ['*.test'], tls: {mode: SIMPLE, credentialName: web}},
		{port: {number: 443, protocol: HTTPSS}, hosts: [a.test], tls: {mode: MUTUAL, credentialName: web}}]}`)
	result := build(t, set, model.Proxy{Kind: model.IstioGateway, Namespace: "default", Name: "edge"}, model.Options{AssumeRefs: true})
	assertEqual(t, "redirect", routev3.VirtualHost_ALL, result.Routes("http/80")[0].VirtualHosts[1].RequireTls)
	assertEqual(t, "chains", []string{"https/443/*.test", "https/443/a.test"}, chainsOf(result, "tcp/443"))
	assertEqual(t, "filters of the faulty one", 0, len(result.Listeners("tcp/443")[0].FilterChains[1].Filters))
}

func TestMisplacedFieldsOfARuleFailClosed(t *testing.T) {
	set := parse(t, service("web"), slice("web", "10.0.0.1"), service("db"), slice("db", "10.0.0.2"),
		"istio DestinationRule web spec: {host: web, subsets: [{name: v1, version: v1}]}", "istio DestinationRule db spec: {host: db, tls: {mode: SIMPLE}}")
	result := build(t, set, sidecar("default"), model.Options{})
	assertEqual(t, "subset", "no cluster", endpointsOf(t, result, "outbound|80|v1|web.default.svc.cluster.local"))
	assertEqual(t, "TLS", "", endpointsOf(t, result, "outbound|80||db.default.svc.cluster.local"))
}

func TestDistributionReachesLocalitiesBehindOneGateway(t *testing.T) {
	member := func(address, locality string) string {
		return "{address: " + address + ", network: west, locality: " + locality + "}"
	}
	set := parse(t, entry("api", "hosts: [api.test], location: MESH_INTERNAL, resolution: STATIC, endpoints: [{address: 10.0.0.1, locality: e/a}, "+
		member("10.1.0.1", "w/a")+", "+member("10.1.0.2", "w/b")+", "+member("10.1.0.3", "w/c")+"]"),
		"istio DestinationRule api spec: {host: api.test, trafficPolicy: {tls: {mode: ISTIO_MUTUAL}, outlierDetection: {}, "+
			"loadBalancer: {localityLbSetting: {distribute: [{from: e/*, to: {e/*: 20, w/b/*: 50, w/c/*: 30}}]}}}}")
	west := model.Network{Name: "west", Gateways: []model.NetworkGateway{{Address: netip.MustParseAddr("192.0.2.2")}}}
	options := model.Options{Mesh: model.MeshOptions{Identity: &model.Identity{}, Networks: []model.Network{west}}}
	result := build(t, set, model.Proxy{Kind: model.Sidecar, Namespace: "default", Network: "east", Locality: "e/a"}, options)
	weights := map[string]uint32{}
	for _, group := range result.Endpoints()[0].Endpoints {
		weights[group.LbEndpoints[0].GetEndpoint().Address.GetSocketAddress().Address] = group.LoadBalancingWeight.GetValue()
	}
	assertEqual(t, "weights", map[string]uint32{"10.0.0.1": 2000, "192.0.2.2": 8000}, weights)
}
