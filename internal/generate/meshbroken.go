package generate

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

// BrokenHost is that of a broken object that is served in part. No other object has it.
const BrokenHost = "broken.invalid"

func (g Generator) brokenMeshObject() model.Object {
	return pick(g, g.brokenScope, g.brokenScope, g.brokenVirtualService, g.brokenVirtualService, g.brokenDestinationRule,
		g.brokenServiceEntry, g.brokenWorkloadEntry, g.brokenIstioGateway, g.brokenSidecar, g.unhonoured)()
}

func (g Generator) broken(kind schema.GroupKind, spec fields) model.Object {
	return g.manifest(kind, g.namespaceName(), "broken", spec)
}

// brokenScope is for others' hosts and workloads, but does not say clearly for which.
func (g Generator) brokenScope() model.Object {
	slip := pick(g, fields{"exportsTo": []string{"."}}, fields{"exportTo": "."})
	return pick(g,
		g.broken(kind.VirtualService, specOf(g.virtualService()).with(pick(g, slip, fields{"gateways": "edge"}, fields{"hosts": []string{"*w.example.com"}}))),
		g.broken(kind.DestinationRule, specOf(g.destinationRule()).with(
			pick(g, slip, fields{"workloadSelector": fields{"labels": g.selector()}}, fields{"host": "a..b"}),
		)),
		g.broken(kind.ServiceEntry, specOf(g.serviceEntry()).with(pick(g, slip, fields{"addresses": []string{"300.1.1.1"}}, fields{"resolution": "GUESS"}))),
		g.broken(kind.Sidecar, specOf(g.sidecar()).with(fields{"workloadSelector": fields{"matchLabels": g.selector()}})),
	)
}

func (g Generator) brokenVirtualService() model.Object {
	route := fields{"route": g.destinations()}
	route = pick(g,
		fields{"delegate": fields{"name": pick(g, "absent", "broken")}},
		route.with(g.oneOf(fields{
			"match": []fields{{"uri": fields{"regex": "("}}}, "timeout": "-1s", "redirect": fields{"uri": "/"}, "rewrites": fields{"uri": "/"},
			"headers": fields{"request": fields{"set": fields{"x-a": "1\n2"}}}, "mirror": fields{"host": "a|b"},
		})))
	return g.broken(kind.VirtualService, fields{"hosts": []string{BrokenHost}, "gateways": []string{"mesh", "edge"}, "http": []fields{route}})
}

func (g Generator) brokenDestinationRule() model.Object {
	policy := g.oneOf(fields{"tls": fields{"mode": "MUTUAL"}, "outlierDetection": fields{"maxEjectionPercent": 101}, "loadBalancer": fields{"simple": "FAIR"}})
	return g.broken(kind.DestinationRule, fields{"host": BrokenHost, "trafficPolicy": policy})
}

func (g Generator) brokenServiceEntry() model.Object {
	spec := fields{"hosts": []string{BrokenHost}, "resolution": "STATIC", "ports": []fields{{"number": 9999, "name": "http", "protocol": g.protocol()}}}
	return g.broken(kind.ServiceEntry, spec.with(g.oneOf(fields{"ports": []fields{{"number": 70000}}, "endpoints": []fields{{"address": "localhost"}}})))
}

func (g Generator) brokenWorkloadEntry() model.Object {
	return g.broken(kind.WorkloadEntry, g.workload().with(g.oneOf(fields{"address": "a b", "ports": fields{"http": 70000}, "label": g.selector()})))
}

func (g Generator) brokenIstioGateway() model.Object {
	server := g.server().with(g.oneOf(fields{"port": fields{"number": 70000, "protocol": "HTTP"}, "hosts": nil, "bind": "nowhere"}))
	return g.broken(kind.IstioGateway, fields{"servers": []fields{g.server(), server}})
}

func (g Generator) brokenSidecar() model.Object {
	return g.broken(kind.Sidecar, fields{"workloadSelector": fields{"labels": fields{"app": "broken"}}, "egress": []fields{{"hosts": []string{"no-slash"}}}})
}

func (g Generator) unhonoured() model.Object {
	return g.broken(pick(g,
		schema.GroupKind{Group: kind.IstioGroup, Kind: "EnvoyFilter"},
		schema.GroupKind{Group: "security.istio.io", Kind: pick(g, "AuthorizationPolicy", "PeerAuthentication", "RequestAuthentication")},
	), fields{})
}
