package engine

import (
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// keepIngress has the sources fill the table for an ingress proxy. Unlike a Gateway's
// routes, an Ingress means nothing until it is read in some dialect.
func (e *Engine) keepIngress(run *memo.Run, id layerID) {
	proxy := id.Value().gateway.Value()
	e.ingress.Keep(run, proxy)
	e.knative.Keep(run, proxy)
	frame := e.frameOf(run, id)
	if tracing := frame.HTTP.Tracing; tracing != nil {
		e.keepBackend(run, id, cluster.Named(tracing.Cluster))
	}
}

// frameOf returns nil for a layer of any other kind of proxy.
func (e *Engine) frameOf(run *memo.Run, id layerID) *hosts.Frame {
	if proxyOf(id).Kind != model.Ingress {
		return nil
	}
	return e.ingress.Frame(run, id.Value().gateway.Value())
}

// keepTableBackends keeps the clusters that the filters of a port's route tables call.
func (e *Engine) keepTableBackends(run *memo.Run, id layerID, port uint16) {
	if frame := e.frameOf(run, id); frame != nil {
		for _, name := range (route.Spec{Filters: frame.Ports[port].Table}).Clusters() {
			e.keepBackend(run, id, name)
		}
	}
}

func (e *Engine) buildClientLimits(run *memo.Run, id layerID) *wire.Resource {
	limits := filter.ClientLimits(e.ingress.Rates(run, id.Value().gateway.Value()), e.frameOf(run, id).LimitStatus)
	return e.encodeResource(wire.ExtensionType, limits.Name, limits, nil)
}

// placeRules is for the rules that say themselves where they are served.
func (e *Engine) placeRules(run *memo.Run, id layerID, owner *hosts.Origin, rules []hosts.Placed) {
	for i := range rules {
		rule := &rules[i]
		site, host := rule.Site.Value(), hostKey{siteKey{id, rule.Site}, rule.Hostname}
		spec := e.withHashKeys(run, id.Value().class, &rule.Spec)
		routes := e.buildRule(run, id, owner.Key, spec, route.Site{Host: rule.Hostname, Port: site.Port, TLS: site.TLS, Unavailable: true})
		if !e.scope.ClustersOnly {
			e.rulesByHost.Emit(run, host, placedRule{routes, rule.Rank, rule.Match.Specificity() == 0, owner, i})
			e.virtualHosts.Keep(run, host)
		}
	}
}

// frameTable gives a route configuration what all of its routes have.
func frameTable(table *routev3.RouteConfiguration, filters route.Filters) {
	all := route.Build(route.Spec{Filters: filters}, route.Site{})[0]
	table.RequestHeadersToAdd, table.RequestHeadersToRemove = all.RequestHeadersToAdd, all.RequestHeadersToRemove
	table.ResponseHeadersToAdd, table.ResponseHeadersToRemove = all.ResponseHeadersToAdd, all.ResponseHeadersToRemove
	table.TypedPerFilterConfig, table.MostSpecificHeaderMutationsWins = all.TypedPerFilterConfig, true
	table.InternalOnlyHeaders = []string{filter.ErrorPageHeader}
}
