package generate

import (
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

func (g Generator) serviceEntry() model.Object {
	resolution := mostly(g, pick(g, "STATIC", "STATIC", "DNS", "DNS_ROUND_ROBIN", "NONE"), "DYNAMIC_DNS")
	hosts := several(g, 1, 2, func() string { return pick(g, g.outsideHost(), g.hostPattern()) })
	spec := fields{"hosts": hosts, "resolution": resolution, "ports": several(g, 1, 3, g.entryPort)}.with(g.some(3, fields{
		"addresses":       several(g, 1, 2, g.subnet),
		"location":        "MESH_INTERNAL",
		"exportTo":        g.exportTo(),
		"subjectAltNames": []string{"spiffe://cluster.local/ns/a/sa/reader"},
	}))
	if resolution != "NONE" && !g.oneIn(4) || g.oneIn(8) {
		spec.with(g.oneOf(fields{"endpoints": several(g, 1, 3, g.workload), "workloadSelector": fields{"labels": g.selector()}}))
	}
	entry := g.manifest(kind.ServiceEntry, g.configNamespace(), pick(g, "e1", "e2", "e3"), spec)
	if g.oneIn(4) {
		entry.Object["status"] = fields{"addresses": []fields{{"host": hosts[0], "value": g.clusterIP()}}}
	}
	return entry
}

func (g Generator) entryPort() fields {
	return fields{"number": g.port(), "name": g.portName(), "protocol": g.protocol()}.with(g.some(4, fields{"targetPort": mostly(g, 8080, 70000)}))
}

func (g Generator) workload() fields {
	return fields{"address": mostly(g, g.address(), "unix:///run/web.sock", ""), "labels": g.workloadLabels()}.with(g.some(3, fields{
		"ports":          fields{g.portName(): mostly(g, 8081, 0)},
		"network":        g.network(),
		"locality":       g.locality(),
		"weight":         pick[uint32](g, 0, 5, 1<<31, 1<<32-1),
		"serviceAccount": g.account(),
	}))
}

func (g Generator) workloadEntry() model.Object {
	entry := g.manifest(kind.WorkloadEntry, g.namespaceName(), pick(g, "w1", "w2", "w3"), g.workload())
	entry.SetLabels(pick(g, nil, g.selector()))
	return entry
}
