package engine

import (
	"cmp"
	"slices"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/route"
)

// A placedRule is a rule's encoded routes, with what ranks it on its host.
type placedRule struct {
	routes *wire.Part
	rank   uint64
	// takesAll says that no request gets past it.
	takesAll bool
	owner    *hosts.Origin
	index    int
}

// comparePlacedRules is the one total order of a host's rules.
func comparePlacedRules(a, b placedRule) int {
	if order := cmp.Compare(b.rank, a.rank); order != 0 {
		return order
	}
	return cmp.Or(a.owner.Compare(*b.owner), cmp.Compare(a.index, b.index))
}

// place builds one route object's routes for a gateway, and puts them on its hosts.
func (e *Engine) place(run *memo.Run, id layerID, attachment hosts.Attachment) {
	class := id.Value().class
	if attachment.Route.ClusterID != "" && attachment.Route.Kind != kind.IstioGateway.Kind && !e.table.Counts(attachment.Route, class.Value().ClusterID) {
		return
	}
	use := hosts.Use{Route: attachment.Route, Proxy: class, Traffic: attachment.Traffic}
	if len(attachment.Bindings) > 0 {
		first := attachment.Bindings[0]
		use.Host, use.Port, use.TLS = first.Hostname, first.Site.Value().Port, first.Site.Value().TLS
	}
	lowered := attachment.Lowering.Lower(run, use).OnHosts(len(attachment.Bindings), attachment.Route)
	e.report(run, id, subject{}, lowered.Problems...)
	owner := &hosts.Origin{Key: attachment.Route, Created: lowered.Created}
	if len(attachment.Bindings) == 0 {
		e.placeRules(run, id, owner, lowered.Placed)
		return
	}
	if attachment.Traffic == hosts.UDP {
		e.placeDatagrams(run, siteKey{id, attachment.Bindings[0].Site}, owner, lowered.Streams)
		return
	}
	e.placeStreams(run, id, owner, lowered, attachment.Bindings)
	for i := range lowered.Rules {
		rule := &lowered.Rules[i]
		rank := rule.Match.Specificity()
		if lowered.Ranks != nil {
			rank = lowered.Ranks[i]
		}
		if lowered.KeepsOrder { // as in Istio, only a catch-all yields, to the rules of other objects
			rank = min(rank, 1)
		} else {
			rule = e.withHashKeys(run, class, rule)
		}
		var routes *wire.Part
		for _, binding := range attachment.Bindings {
			if routes == nil || redirects(rule) { // only a redirect differs from host to host
				site := binding.Site.Value()
				routes = e.buildRule(run, id, owner.Key, rule, route.Site{Host: binding.Domain, Port: site.Port, TLS: site.TLS, Unavailable: lowered.Unavailable})
			}
			if !e.scope.ClustersOnly {
				e.rulesByHost.Emit(run, hostKey{siteKey{id, binding.Site}, binding.Hostname}, placedRule{routes, rank, rank == 0, owner, i})
			}
		}
	}
	if !e.scope.ClustersOnly && len(lowered.Rules) > 0 {
		for _, binding := range attachment.Bindings {
			e.virtualHosts.Keep(run, hostKey{siteKey{id, binding.Site}, binding.Domain})
		}
	}
}

// withHashKeys completes a rule that was lowered for no proxy in particular.
func (e *Engine) withHashKeys(run *memo.Run, class service.Viewer, rule *route.Spec) *route.Spec {
	keys := e.services.View(run, class).HashKeys(rule.Backends)
	if len(keys) == 0 || len(rule.Hash) > 0 {
		return rule
	}
	hashed := *rule
	hashed.Hash = keys
	return &hashed
}

func redirects(rule *route.Spec) bool {
	return rule.Filters.Redirect != nil ||
		slices.ContainsFunc(rule.Backends, func(b route.Backend) bool { return b.Filters != nil && b.Filters.Redirect != nil })
}
