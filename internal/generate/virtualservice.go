package generate

import (
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

func (g Generator) virtualService() model.Object {
	spec := g.some(3, fields{"tls": several(g, 1, 2, g.tlsRoute), "tcp": several(g, 1, 2, g.tcpRoute)})
	if len(spec) == 0 || g.oneIn(2) {
		spec["http"] = several(g, 1, 3, g.istioHTTPRoute)
	}
	spec.with(fields{"hosts": several(g, 1, 2, g.hostPattern)}, g.some(4, fields{"exportTo": g.exportTo()}))
	spec["gateways"] = pick(g, nil, g.gatewayNames(), []string{"mesh", "a/edge"}, []string{"mesh", "a/edge", "b/edge"})
	return g.manifest(kind.VirtualService, g.configNamespace(), pick(g, "v1", "v2", "v3", "v4"), spec)
}

// delegate may name itself, or one that names it.
func (g Generator) delegate() model.Object {
	spec := fields{"http": several(g, 1, 3, g.istioHTTPRoute)}.with(g.some(6, fields{"exportTo": g.exportTo()}))
	return g.manifest(kind.VirtualService, g.namespaceName(), g.delegateName(), spec)
}

func (g Generator) delegateName() string { return pick(g, "inner", "other") }

func (g Generator) gatewayNames() []string {
	return several(g, 1, 2, func() string {
		return mostly(g, pick(g, "mesh", "edge", "a/edge", "a/edge", "b/edge"), "./edge", "edge.a.svc.cluster.local", "absent")
	})
}

// conditions are what a match of any kind of route may ask of the proxy.
func (g Generator) conditions() fields {
	return g.some(6, fields{"port": mostly(g, g.port(), 70000), "gateways": g.gatewayNames(), "sourceLabels": g.selector(), "sourceNamespace": g.namespaceName()})
}

func (g Generator) destination() fields {
	return fields{"host": mostly(g, g.likelyHost(g.exactHost()), g.hostPattern(), "*.example.com", "a|b")}.with(
		g.some(2, fields{"port": fields{"number": pick(g, 80, g.port())}}), g.some(4, fields{"subset": g.version()}))
}

func (g Generator) destinations() []fields {
	return several(g, 1, pick(g, 1, 3), func() fields {
		return fields{"destination": g.destination(), "weight": mostly(g, pick(g, 0, 20, 50, 80), -1, 1<<31-1)}
	})
}

func (g Generator) streamMatch() fields {
	return g.conditions().with(g.some(4, fields{"destinationSubnets": several(g, 1, 2, g.subnet)}))
}

func (g Generator) tlsRoute() fields {
	match := func() fields {
		return g.streamMatch().with(fields{"sniHosts": several(g, 1, 2, func() string { return pick(g, g.hostname(), g.hostPattern()) })})
	}
	return fields{"match": mostly(g, several(g, 1, 2, match), nil), "route": mostly(g, g.destinations(), nil)}
}

func (g Generator) tcpRoute() fields {
	match := func() fields { return g.streamMatch().with(g.some(20, fields{"sourceSubnet": "127.0.0.0/8"})) }
	return fields{"match": several(g, 0, 2, match), "route": mostly(g, g.destinations(), nil)}
}
