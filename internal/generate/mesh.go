package generate

import (
	"net/netip"

	"github.com/xdskit/xdskit/model"
)

// meshTraits are drawn once for a seed. A wildcard or a Sidecar overrides so much that,
// if every set had them, little else would be tested.
type meshTraits struct {
	wildcards, sidecars, clusters bool
}

// NewMesh returns a generator of services, workloads and Istio's kinds.
func NewMesh(seed uint64) Generator {
	g := New(seed)
	g.mesh = &meshTraits{wildcards: g.oneIn(2), sidecars: g.oneIn(2), clusters: g.oneIn(2)}
	return g
}

// InSeveralClusters returns a generator for a mesh that always spreads over [Clusters].
func InSeveralClusters(seed uint64) Generator {
	g := NewMesh(seed)
	g.mesh.clusters = true
	return g
}

// Clusters returns those that objects may be in.
func Clusters() []string { return []string{"east", "west"} }

func (g Generator) meshObject() model.Object {
	makers := []func() model.Object{
		g.meshNamespace, g.meshSecret, g.meshSecret, g.node, g.pod, g.pod, g.pod,
		g.meshService, g.meshService, g.meshService, g.meshService, g.serviceImport, g.neutralService,
		g.meshEndpointSlice, g.meshEndpointSlice, g.meshEndpointSlice, g.meshEndpointSlice, g.endpoints,
		g.serviceEntry, g.serviceEntry, g.serviceEntry, g.workloadEntry, g.destinationRule, g.destinationRule, g.destinationRule,
		g.virtualService, g.virtualService, g.virtualService, g.virtualService, g.delegate, g.delegate,
		g.istioGateway, g.istioGateway, g.istioGateway, g.meshHTTPRoute, pick(g, g.istioPlugin, g.istioPlugin, g.pluginSecret, g.bridge),
		pick(g, g.gateway, g.gateway, g.httpRoute, g.httpRoute, g.gatewayClass, g.grant, g.tlsPolicy, g.foreignPolicy, g.custom),
	}
	if g.mesh.sidecars {
		makers = append(makers, g.sidecar)
	}
	return model.Located{Object: pick(g, makers...)(), ClusterID: g.cluster()}
}

func (g Generator) addMeshOptions(options *model.Options) {
	if g.oneIn(2) { // hooks keep proxies from sharing layers
		options.Hooks = model.Hooks{}
	}
	mesh := &options.Mesh
	mesh.RootNamespace = pick(g, "", "", "", "b")
	mesh.RegistryOnly, mesh.Statuses = g.oneIn(3), g.oneIn(2)
	files := &model.IdentityFiles{Chain: "/certs/chain.pem", Key: "/certs/key.pem", CA: "/certs/root.pem"}
	mesh.Identity = pick(g, nil, &model.Identity{}, &model.Identity{TrustDomain: "mesh.test"}, &model.Identity{Files: files})
	mesh.ConfigClusters = several(g, 0, 1, func() string { return pick(g, Clusters()...) })
	mesh.ClusterLocal = several(g, 0, 1, func() string {
		return pick(g, "web.a.svc.cluster.local", "*.b.svc.cluster.local", "shop.example.com", "*")
	})
	if g.oneIn(2) {
		gateway := func() model.NetworkGateway {
			return model.NetworkGateway{Address: netip.MustParseAddr(g.outerAddress()), Port: pick[uint16](g, 0, 443), ClusterID: g.cluster()}
		}
		mesh.Networks = []model.Network{
			{Name: "near", ClusterIDs: []string{"east"}, Gateways: several(g, 0, 2, gateway)},
			{Name: "far", CIDRs: []netip.Prefix{netip.MustParsePrefix("127.0.1.2/31")}, Gateways: several(g, 0, 3, gateway)},
		}
	}
}

// meshProxies gives the first two the same surroundings, so that they may share a layer.
func (g Generator) meshProxies() []model.Proxy {
	first := g.meshProxy(model.Sidecar, "a", "")
	neighbour := first
	neighbour.Namespace, neighbour.Labels = pick(g, "a", "b", "b", "c"), model.LabelsOf(g.workloadLabels())
	return []model.Proxy{
		first, neighbour,
		g.meshProxy(model.Sidecar, pick(g, "a", "b", "c", model.DefaultRootNamespace), ""),
		g.meshProxy(model.GRPC, g.namespaceName(), ""),
		g.meshProxy(model.IstioGateway, "a", "edge"),
		g.meshProxy(pick(g, model.Gateway, model.IstioGateway), g.namespaceName(), "edge"),
	}
}

func (g Generator) meshProxy(kind model.ProxyKind, namespace, name string) model.Proxy {
	proxy := model.Proxy{
		Kind: kind, Namespace: namespace, Name: name,
		ClusterID: g.cluster(), Network: pick(g, "", g.network()), Locality: pick(g, "", g.locality()),
		Labels: pick(g, "", model.LabelsOf(g.workloadLabels())),
	}
	if kind != model.Sidecar {
		return proxy
	}
	if proxy.Capture = pick(g, "", model.CaptureRedirect, model.CaptureNone); proxy.Capture == model.CaptureNone {
		proxy.Inbound = pick[model.InboundPorts](g, "", "", "9080:8080/http", "80:8080,3306:3307/tcp")
	} else {
		proxy.Inbound = pick[model.InboundPorts](g, "", "80/http", "8080,3306/tcp", "81:8081/grpc,443/http2")
	}
	return proxy
}
