package engine

import (
	"slices"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func (e *Engine) keepWorkload(run *memo.Run, id layerID) {
	e.report(run, id, subject{}, e.planner.Scope(run, id.Value().class).Problems...)
	if proxyOf(id).Kind == model.Sidecar {
		e.workloads.Keep(run, id)
		e.keepCollector(run, id)
	}
}

// buildWorkload builds all of a sidecar that no host adds. It is a handful of resources.
func (e *Engine) buildWorkload(run *memo.Run, id layerID) resourceList {
	w, c := e.planner.Workload(proxyOf(id), e.planner.Scope(run, id.Value().class)), callForWorkload(id)
	var resources resourceList
	for _, spec := range w.Clusters {
		resources = append(resources, e.encodeResource(wire.ClusterType, spec.Name.String(), e.editClusterMessage(run, c, spec.Name, cluster.Build(spec)), nil))
	}
	for i := range w.Routes {
		rule := &w.Routes[i]
		routes := []*wire.Part{e.buildRule(run, id, c.sources[0], rule, route.Site{})}
		if !e.scope.ClustersOnly {
			host := e.encodeEditedHost(run, c, &routev3.VirtualHost{Name: rule.Name, Domains: []string{hosts.Any}}, routes)
			resources = append(resources, e.encodeResource(wire.RouteType, rule.Name, &routev3.RouteConfiguration{Name: rule.Name}, []*wire.Part{host}))
		}
	}
	for _, spec := range w.Listeners {
		if e.scope.ClustersOnly {
			break
		}
		if built := e.buildWholeListener(run, id, spec); built != nil {
			resources = append(resources, built)
		}
	}
	slices.SortFunc(resources, compareResources)
	return resources
}
