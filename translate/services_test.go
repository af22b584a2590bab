package translate_test

import (
	"cmp"
	"net/netip"
	"testing"

	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/model"
)

const web = "outbound|80||web.default.svc.cluster.local"

func inCluster(name string) model.Proxy {
	return model.Proxy{Kind: model.Sidecar, Namespace: "default", ClusterID: name}
}

func entry(name, rest string) string {
	return "istio ServiceEntry " + name + " spec: {ports: [{number: 80, name: http, protocol: HTTP}], " + rest + "}"
}

func TestEndpointsOfEachSource(t *testing.T) {
	const (
		meshTLS   = "istio DestinationRule web spec: {host: web, trafficPolicy: {tls: {mode: ISTIO_MUTUAL}}}"
		endpoints = "core Endpoints web subsets: [{addresses: [{ip: 10.0.0.9}], notReadyAddresses: [{ip: 10.0.0.8}], ports: [{name: http, port: 81}]}]"
		ready     = "status: {podIP: 10.0.0.2, conditions: [{type: Ready, status: 'True'}]}"
	)
	gateway := func(address, cluster string) model.NetworkGateway {
		return model.NetworkGateway{Address: netip.MustParseAddr(address), ClusterID: cluster}
	}
	networks := func(gateways ...model.NetworkGateway) model.MeshOptions {
		return model.MeshOptions{Identity: &model.Identity{}, Networks: []model.Network{
			{Name: "one", ClusterIDs: []string{"east"}},
			{Name: "two", ClusterIDs: []string{"west"}, CIDRs: []netip.Prefix{netip.MustParsePrefix("10.2.0.0/16")}, Gateways: gateways},
		}}
	}
	twoClusters := []string{service("east:web"), slice("east:web", "10.1.0.1"), service("west:web"), slice("west:web", "10.3.0.1", "10.3.0.2", "10.3.0.3")}
	for name, c := range map[string]struct {
		input    []string
		proxy    model.Proxy
		mesh     model.MeshOptions
		cluster  string
		want     string
		problems []string
	}{
		"old Endpoints":          {input: []string{service("web"), endpoints}, want: "10.0.0.9:81"},
		"slices hide their copy": {input: []string{service("web"), endpoints, slice("web", "10.0.0.1")}, want: "10.0.0.1:8080"},
		"a Node gives the locality, and a Pod's label overrides it": {
			input: []string{service("web"), "core Node n (labels: {topology.kubernetes.io/region: eu, topology.kubernetes.io/zone: a})",
				"core Pod p (labels: {istio-locality: us.b.c})",
				slice("web", "{addresses: [10.0.0.1], nodeName: 'n'}", "{addresses: [10.0.0.2], nodeName: 'n', targetRef: {kind: Pod, name: p}}")},
			want: "10.0.0.1:8080@eu/a 10.0.0.2:8080@us/b/c",
		},
		"a subset finds a Pod by its address": {
			input: []string{service("web"), slice("web", "10.0.0.1", "10.0.0.2"), "core Pod p (labels: {v: new}) " + ready,
				"istio DestinationRule web spec: {host: web, subsets: [{name: new, labels: {v: new}}]}"},
			cluster: "outbound|80|new|web.default.svc.cluster.local", want: "10.0.0.2:8080",
		},
		"a Service selects WorkloadEntries": {
			input: []string{"core Service web spec: {selector: {app: web}, ports: [{name: http, port: 80, targetPort: 81}]}",
				"istio WorkloadEntry a spec: {address: 10.0.0.1, labels: {app: web}, weight: 3}",
				"istio WorkloadEntry b (labels: {app: web}) spec: {address: 10.0.0.2, ports: {http: 82}}",
				"istio WorkloadEntry other/c spec: {address: 10.0.0.3, labels: {app: web}}"},
			want: "10.0.0.1:81*3 10.0.0.2:82",
		},
		"a ServiceEntry selects ready Pods": {
			input: []string{entry("pay", "hosts: [pay.test], resolution: STATIC, workloadSelector: {labels: {app: pay}}"),
				"core Pod a (labels: {app: pay}) " + ready, "core Pod b (labels: {app: pay}) status: {podIP: 10.0.0.3}"},
			cluster: "outbound|80||pay.test", want: "10.0.0.2:80",
		},
		"an init container names a port only if it runs on": {
			input: []string{entry("pay", "hosts: [pay.test], resolution: STATIC, workloadSelector: {labels: {app: pay}}"),
				"core Pod a (labels: {app: pay}) " + ready + `, spec: {initContainers: [
					{name: proxy, restartPolicy: Always, ports: [{name: http, containerPort: 81}]}, {name: setup, ports: [{name: http, containerPort: 82}]}]}`},
			cluster: "outbound|80||pay.test", want: "10.0.0.2:81",
		},
		"a DNS entry resolves its host": {input: []string{entry("pay", "hosts: [Pay.test], resolution: DNS")}, cluster: "outbound|80||pay.test", want: "pay.test:80"},
		"a static entry loses only a name": {
			input:   []string{entry("pay", "hosts: ['*.pay.test'], resolution: STATIC, endpoints: [{address: a.test}, {address: 10.0.0.1}]")},
			cluster: "outbound|80||*.pay.test", want: "10.0.0.1:80", problems: []string{"ServiceEntry/default/pay spec.endpoints[0].address InvalidValue"},
		},
		"an entry adds to a Service of its namespace alone": {
			input: []string{service("web"), slice("web", "10.0.0.1"),
				entry("vm", "hosts: [web.default.svc.cluster.local], resolution: STATIC, endpoints: [{address: 10.0.0.2}]"),
				entry("other/thief", "hosts: [web.default.svc.cluster.local], resolution: STATIC, endpoints: [{address: 10.0.0.3}]")},
			want: "10.0.0.1:8080 10.0.0.2:80", problems: []string{"ServiceEntry/other/thief Conflict"},
		},
		"a namespace prefers its own entry": {
			input: []string{entry("a/pay", "hosts: [pay.test], resolution: STATIC, endpoints: [{address: 10.0.0.1}]"),
				entry("pay", "hosts: [pay.test], resolution: STATIC, endpoints: [{address: 10.0.0.2}]")},
			cluster: "outbound|80||pay.test", want: "10.0.0.2:80", problems: []string{"ServiceEntry/a/pay Conflict"},
		},
		"a ServiceImport pools the Services of every cluster": {
			input:   append(twoClusters[:3:3], slice("west:web", "10.3.0.1"), "mcs ServiceImport east:web spec: {type: ClusterSetIP, ports: [{name: http, port: 80}]}"),
			proxy:   inCluster("east"),
			cluster: "outbound|80||web.default.svc.clusterset.local", want: "10.1.0.1:8080 10.3.0.1:8080",
		},
		"clusters pool":                       {input: twoClusters, proxy: inCluster("east"), want: "10.1.0.1:8080 10.3.0.1:8080 10.3.0.2:8080 10.3.0.3:8080"},
		"a cluster-local service stays local": {input: twoClusters, proxy: inCluster("east"), mesh: model.MeshOptions{ClusterLocal: []string{"*.default.svc.cluster.local"}}, want: "10.1.0.1:8080"},
		"ports that differ between clusters are reported": {
			input: append(twoClusters[:2:2], "core Service west:web spec: {ports: [{name: http, port: 81}]}", slice("west:web", "10.3.0.1")),
			proxy: inCluster("east"), want: "10.1.0.1:8080 10.3.0.1:8080", problems: []string{"Service/default/web@west Conflict"},
		},
		"gateways share the weight of another network": {
			input: append(twoClusters[:4:4], meshTLS), proxy: inCluster("east"), mesh: networks(gateway("192.0.2.1", ""), gateway("192.0.2.2", "")),
			want: "10.1.0.1:8080*2 192.0.2.1:15443*3 192.0.2.2:15443*3",
		},
		"those of the endpoint's cluster are preferred": {
			input: append(twoClusters[:4:4], meshTLS), proxy: inCluster("east"), mesh: networks(gateway("192.0.2.1", "north"), gateway("192.0.2.2", "west")),
			want: "10.1.0.1:8080 192.0.2.2:15443*3",
		},
		"an address puts an endpoint on a network": {
			input: []string{service("east:web"), slice("east:web", "10.1.0.1", "10.2.0.1"), meshTLS}, proxy: inCluster("east"), mesh: networks(gateway("192.0.2.1", "")),
			want: "10.1.0.1:8080 192.0.2.1:15443",
		},
		"labels declare networks and gateways": {
			input: append(twoClusters[:4:4], meshTLS,
				"core Namespace east:istio-system (labels: {topology.istio.io/network: one})", "core Namespace west:istio-system (labels: {topology.istio.io/network: two})",
				"core Service west:istio-system/edge (labels: {topology.istio.io/network: two}) status: {loadBalancer: {ingress: [{ip: 192.0.2.7}]}}"),
			proxy: inCluster("east"), mesh: model.MeshOptions{Identity: &model.Identity{}}, want: "10.1.0.1:8080 192.0.2.7:15443*3",
		},
		"a network with no gateway is reached directly": {input: twoClusters, proxy: inCluster("east"), mesh: networks(), want: "10.1.0.1:8080 10.3.0.1:8080 10.3.0.2:8080 10.3.0.3:8080"},
		"plain text does not cross networks": {
			input: twoClusters, proxy: inCluster("east"), mesh: networks(gateway("192.0.2.1", "")),
			want: "10.1.0.1:8080", problems: []string{"Service/default/web@east UnsupportedProtocol"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := build(t, parse(t, c.input...), cmp.Or(c.proxy, sidecar("default")), model.Options{Mesh: c.mesh})
			assertEqual(t, "endpoints", c.want, endpointsOf(t, result, cmp.Or(c.cluster, web)))
			assertEqual(t, "problems", c.problems, problemsOf(result))
		})
	}
}

func TestNeutralServicesPoolAndHaveSubsets(t *testing.T) {
	registry := func(name, address, version string) model.Object {
		endpoints := []endpoint.Endpoint{{Address: address, Labels: map[string]string{"version": version}}}
		return model.Located{ClusterID: name, Object: model.Service{Host: "pay.test", Ports: []model.ServicePort{{Port: 80, Endpoints: endpoints}}}}
	}
	set, err := parse(t, "istio DestinationRule pay spec: {host: pay.test, subsets: [{name: v2, labels: {version: v2}}]}").
		With(registry("consul", "10.0.0.1", "v1"), registry("nacos", "10.0.0.2", "v2"))
	if err != nil {
		t.Fatal(err)
	}
	both := build(t, set, sidecar("default"), model.Options{})
	assertEqual(t, "all", "10.0.0.1:80 10.0.0.2:80", endpointsOf(t, both, "outbound|80||pay.test"))
	assertEqual(t, "v2", "10.0.0.2:80", endpointsOf(t, both, "outbound|80|v2|pay.test"))
	assertEqual(t, "without one", "10.0.0.1:80", endpointsOf(t, build(t, set.WithoutCluster("nacos"), sidecar("default"), model.Options{}), "outbound|80||pay.test"))
}

func TestRoutingObjectsCountFromOwnAndConfigClusters(t *testing.T) {
	route := func(name, path string) string {
		return "gateway HTTPRoute " + name + " spec: {parentRefs: [{name: edge}], rules: [{matches: [{path: {value: " + path + "}}], backendRefs: [{name: web, port: 80}]}]}"
	}
	set := parse(t, service("west:web"), "gateway Gateway primary:edge spec: {gatewayClassName: x, listeners: [{name: http, port: 80, protocol: HTTP}]}",
		route("primary:a", "/primary"), route("east:b", "/east"), route("west:c", "/west"), route("d", "/anywhere"))
	for name, c := range map[string]struct {
		cluster string
		config  []string
		want    []string
	}{
		"its own":                  {"primary", nil, []string{"/anywhere", "/primary"}},
		"no gateway":               {"east", nil, nil},
		"a config cluster's too":   {"east", []string{"primary"}, []string{"/anywhere", "/primary", "/east"}},
		"but none of a follower's": {"primary", []string{"primary"}, []string{"/anywhere", "/primary"}},
	} {
		proxy := model.Proxy{Kind: model.Gateway, Namespace: "default", Name: "edge", ClusterID: c.cluster}
		var paths []string
		for _, table := range build(t, set, proxy, model.Options{Mesh: model.MeshOptions{ConfigClusters: c.config}}).Routes() {
			for _, r := range table.VirtualHosts[0].Routes {
				paths = append(paths, r.Match.GetPathSeparatedPrefix())
			}
		}
		assertEqual(t, name, c.want, paths)
	}
}
