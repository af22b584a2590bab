package engine

import (
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/mesh"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// buildRule encodes a rule's routes, and keeps the clusters that they name. It returns
// nil if only clusters are wanted.
func (e *Engine) buildRule(run *memo.Run, id layerID, source model.Key, rule *route.Spec, site route.Site) *wire.Part {
	proxy := id.Value().class.Value().Kind
	site.GRPC, site.StockRegexLimit = proxy == model.GRPC, e.options.Bootstrap.StockRegexLimit
	site.StreamIdleTimeout = ptr.Deref(mesh.HTTPSettings(e.options.Listeners.HTTP, proxy).StreamIdleTimeout, listener.DefaultStreamIdleTimeout)

	var edited []*routev3.Route
	var clusters []cluster.Name
	failure := e.checkFilters(proxy, source, rule)
	rule = e.withPlugins(run, id, source, rule)
	switch {
	case failure != nil:
		e.report(run, id, subject{}, *failure)
		rule = new(hosts.Closed(*rule))
	case e.hooks.EditRoute != nil:
		edited, clusters, failure = e.editRoutes(run, call{id, []model.Key{source}}, rule, site)
	default:
		clusters = rule.Clusters()
	}
	if failure != nil && e.givesStatus(run, id) {
		e.table.FailRule(run, id.Value().gateway.Value(), *failure)
	}
	for _, name := range clusters {
		e.keepBackend(run, id, name)
	}
	switch {
	case e.scope.ClustersOnly:
		return nil
	case edited != nil:
		return e.queue.Part(func(encoder *wire.Encoder) wire.Part { return encodeRoutes(encoder, edited) })
	}
	return e.encodeRule(rule, site)
}

func (e *Engine) encodeRule(rule *route.Spec, site route.Site) *wire.Part {
	return e.queue.Part(func(encoder *wire.Encoder) wire.Part { return encodeRoutes(encoder, route.Build(*rule, site)) })
}

func encodeRoutes(encoder *wire.Encoder, routes []*routev3.Route) wire.Part {
	if len(routes) == 1 {
		return encoder.Field(wire.RoutesField, routes[0], nil)
	}
	parts := make([]*wire.Part, len(routes))
	for i, built := range routes {
		parts[i] = new(encoder.Field(wire.RoutesField, built, nil))
	}
	return encoder.Sequence(parts)
}
