package engine

import (
	"cmp"
	"slices"
	"time"
	"unique"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hook"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// A hostKey is a host name on one listener.
type hostKey struct {
	site     hosts.SiteID
	hostname string
}

// A placedRule is a rule's encoded routes, with what ranks it on its host.
type placedRule struct {
	routes      *wire.Part
	specificity uint64
	owner       *owner
	index       int
}

type owner struct {
	key     model.Key
	created time.Time
}

// comparePlacedRules is the one total order of a host's rules.
func comparePlacedRules(a, b placedRule) int {
	if order := cmp.Compare(b.specificity, a.specificity); order != 0 {
		return order
	}
	return cmp.Or(a.owner.compare(b.owner), cmp.Compare(a.index, b.index))
}

func (o *owner) compare(other *owner) int {
	if order := hosts.CompareAge(o.created, other.created); order != 0 {
		return order
	}
	if o.key.Namespace != other.key.Namespace {
		return cmp.Compare(o.key.Namespace+"/", other.key.Namespace+"/") // as "namespace/name" sorts
	}
	return cmp.Or(cmp.Compare(o.key.Name, other.key.Name), o.key.Compare(other.key))
}

// place builds one route object's routes for one proxy, and puts them on its hosts.
func (e *Engine) place(run *memo.Run, proxy model.Proxy, attachment hosts.Attachment) {
	lowered := attachment.Lowering.Get(run, attachment.Route)
	e.table.Report(run, proxy, lowered.Problems)
	if len(attachment.Bindings) == 0 || len(lowered.Rules) == 0 {
		return
	}
	p := placement{Engine: e, run: run, proxy: unique.Make(proxy), owner: &owner{attachment.Route, lowered.Created}}
	for i := range lowered.Rules {
		rule := &lowered.Rules[i]
		var routes *wire.Part
		for _, binding := range attachment.Bindings {
			if routes == nil || redirects(rule) { // only a redirect differs from host to host
				routes = p.buildRoutes(rule, binding)
			}
			if !e.scope.ClustersOnly {
				e.rulesByHost.Emit(run, hostKey{binding.Site, binding.Hostname}, placedRule{routes, rule.Match.Specificity(), p.owner, i})
			}
		}
	}
	if !e.scope.ClustersOnly {
		for _, binding := range attachment.Bindings {
			e.virtualHosts.Keep(run, hostKey{binding.Site, binding.Domain})
		}
	}
}

func redirects(rule *route.Spec) bool {
	return rule.Filters.Redirect != nil ||
		slices.ContainsFunc(rule.Backends, func(b route.Backend) bool { return b.Filters != nil && b.Filters.Redirect != nil })
}

// A placement is one run of place.
type placement struct {
	*Engine
	run   *memo.Run
	proxy unique.Handle[model.Proxy]
	owner *owner
}

// buildRoutes also keeps the clusters that the routes name.
func (p placement) buildRoutes(rule *route.Spec, binding hosts.Binding) *wire.Part {
	e, proxy := p.Engine, p.proxy.Value()
	var edited []*routev3.Route
	var clusters []cluster.Name
	failure := e.checkFilters(p.owner.key, rule)
	switch {
	case failure != nil:
		e.table.Report(p.run, proxy, []model.Problem{*failure})
		rule = new(hosts.Closed(*rule))
	case e.hooks.EditRoute != nil:
		edited, clusters, failure = e.editRoutes(p.run, hook.Call{Proxy: proxy, Sources: []model.Key{p.owner.key}}, rule, e.routeSite(binding))
	default:
		clusters = rule.Clusters()
	}
	if failure != nil {
		e.table.FailRule(p.run, proxy, *failure)
	}
	for _, name := range clusters {
		e.keepBackend(p.run, p.proxy, name)
	}
	switch {
	case e.scope.ClustersOnly:
		return nil
	case edited != nil:
		return e.encodeEdited(edited)
	}
	return e.encodeRule(rule, binding)
}

func (e *Engine) encodeEdited(routes []*routev3.Route) *wire.Part {
	return e.queue.Part(func(encoder *wire.Encoder) wire.Part { return encodeRoutes(encoder, routes) })
}

func (e *Engine) encodeRule(rule *route.Spec, binding hosts.Binding) *wire.Part {
	return e.queue.Part(func(encoder *wire.Encoder) wire.Part {
		return encodeRoutes(encoder, route.Build(*rule, e.routeSite(binding)))
	})
}

func (e *Engine) routeSite(binding hosts.Binding) route.Site {
	site := binding.Site.Value()
	return route.Site{
		Host:              binding.Domain,
		Port:              site.Port,
		TLS:               site.TLS,
		StreamIdleTimeout: ptr.Deref(e.options.Listeners.HTTP.StreamIdleTimeout, listener.DefaultStreamIdleTimeout),
		StockRegexLimit:   e.options.Bootstrap.StockRegexLimit,
	}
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
