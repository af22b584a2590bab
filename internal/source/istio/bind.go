package istio

import (
	"cmp"
	"iter"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// A binding turns a VirtualService into the rules of one use.
type binding struct {
	hosts.Use
	proxy model.Proxy
	view  *service.View
	route hosts.Route
}

// Lower implements [hosts.Lowering] for VirtualServices.
func (s *Source) Lower(run *memo.Run, use hosts.Use) hosts.Route {
	vs := s.expanded.Get(run, use.Route)
	if vs == nil {
		return hosts.Route{}
	}
	b := binding{Use: use, proxy: use.Proxy.Value(), view: s.Services.View(run, use.Proxy)}
	b.route = hosts.Route{Created: vs.Created, KeepsOrder: true, ServesAny: vs.has(use.Traffic), Problems: slices.Clip(vs.problems)}
	switch {
	case use.Port == 0: // it is served nowhere
	case use.Traffic == hosts.HTTP:
		b.bindHTTP(vs.http)
	case use.Traffic == hosts.PassedTLS:
		b.bindStreams(vs.tls)
	default:
		b.bindStreams(vs.tcp)
	}
	b.route.Consulted = b.view.Consulted
	return b.route
}

func (b *binding) bindHTTP(rules []httpRule) {
	for _, rule := range rules {
		b.route.LostMatches = b.route.LostMatches || rule.lost
		var action *route.Spec
		for _, match := range rule.matches {
			if !match.when.holds(b.proxy, b.Port) {
				continue
			}
			if action == nil {
				action = b.bindAction(rule.action)
			}
			b.route.Rules = append(b.route.Rules, b.complete(*action, rule, match))
			if match.Specificity() == 0 { // no request gets further
				return
			}
		}
	}
}

func (b *binding) complete(spec route.Spec, rule httpRule, match httpMatch) route.Spec {
	spec.Name, spec.Match, spec.StatPrefix = hosts.RuleName(rule.place.Object, rule.index, match.index), match.Match, match.statPrefix
	if rule.action.broken {
		return hosts.Closed(spec)
	}
	if rewrite := spec.Filters.Rewrite; rewrite != nil && rewrite.Path != nil && rewrite.Path.PrefixOnly && match.Path.Type != route.PathTextPrefix {
		spec.Filters.Rewrite = &route.Rewrite{Hostname: rewrite.Hostname, Path: &route.PathChange{Value: cmp.Or(rewrite.Path.Value, "/")}}
	}
	if err := spec.Validate(); err != nil { // only what parts, each valid, do not allow together
		b.report(rule.place, model.AnswersError, report.Refuse(model.InvalidValue, "%v", check.Unnamed(err)))
		return hosts.Closed(spec)
	}
	return spec
}

func (b *binding) report(at report.Place, effect model.Effect, refusal *report.Refusal) {
	b.route.Problems = append(b.route.Problems, at.Problem(effect, refusal))
}

// resolve returns the zero name for a destination that cannot be used.
func (b *binding) resolve(d destination, effect model.Effect) cluster.Name {
	name, refusal := b.view.Resolve(d.name, b.Port)
	if refusal != nil {
		b.report(d.place, effect, refusal)
		return cluster.Name{}
	}
	return name
}

// resolveAll yields the destinations that have a share. One that cannot be used keeps it.
func (b *binding) resolveAll(destinations []destination) iter.Seq2[cluster.Name, destination] {
	return func(yield func(cluster.Name, destination) bool) {
		for _, d := range destinations {
			if d.weight == 0 {
				b.resolve(d, model.Ignored)
			} else if !yield(b.resolve(d, model.AnswersError), d) {
				return
			}
		}
	}
}

func (b *binding) bindAction(action httpAction) *route.Spec {
	spec := &route.Spec{Response: action.response, Filters: ptr.Deref(action.headers, route.Filters{}), Timeout: ptr.Deref(action.timeout, 0)}
	if action.broken {
		return spec
	}
	for _, config := range [...]*route.FilterConfig{action.cors, action.fault} {
		if config != nil {
			spec.Filters.Configs = append(spec.Filters.Configs, *config)
		}
	}
	if action.redirect != nil {
		spec.Filters.Redirect = b.bindRedirect(*action.redirect)
	}
	if len(action.destinations) == 0 {
		spec.Filters.Rewrite = nil
		return spec
	}
	spec.Filters = spec.Filters.Then(route.Filters{Rewrite: action.rewrite})
	for name, d := range b.resolveAll(action.destinations) {
		if len(action.destinations) == 1 && d.filters != nil && action.rewrite != nil && action.rewrite.Hostname != "" {
			d.filters = new(d.filters.Then(route.Filters{Rewrite: &route.Rewrite{Hostname: action.rewrite.Hostname}})) // as in Istio
		}
		spec.Backends = append(spec.Backends, route.Backend{Cluster: name, Weight: d.weight, Filters: d.filters})
	}
	for _, m := range action.mirrors {
		if name := b.resolve(m.destination, model.Ignored); name != (cluster.Name{}) {
			spec.Filters.Mirrors = append(spec.Filters.Mirrors, route.Mirror{Cluster: name, PerMillion: new(m.perMillion)})
		}
	}
	spec.Hash = b.view.HashKeys(spec.Backends)
	spec.Retry = bindRetry(action.retry, service.DefaultRetry(spec.Hash))
	return spec
}

func bindRetry(written *retry, standard *route.Retry) *route.Retry {
	switch {
	case written == nil:
		return standard
	case written.Attempts == 0:
		return nil
	}
	bound := written.Retry
	if !written.choosesEndpoints {
		bound.OtherEndpoints = standard.OtherEndpoints
	}
	return &bound
}

func (b *binding) bindRedirect(r redirect) *route.Redirect {
	switch {
	case r.listenerPort:
		r.Port = b.Port
	case r.schemePort && (r.Scheme == "https" || r.Scheme == "" && b.TLS):
		r.Port = 443
	case r.schemePort:
		r.Port = 80
	}
	return &r.Redirect
}

func (b *binding) bindStreams(rules []streamRule) {
	for _, rule := range rules {
		b.route.LostMatches = b.route.LostMatches || rule.lost
		var forward *listener.Forward
		for _, match := range rule.matches {
			// Envoy picks the narrowest chain, whatever their order.
			if !match.when.holds(b.proxy, b.Port) || slices.ContainsFunc(b.route.Streams, match.isHiddenBy) {
				continue
			}
			if forward == nil {
				forward = b.bindForward(rule.destinations)
			}
			b.route.Streams = append(b.route.Streams, hosts.Stream{Match: match.Match, Forward: *forward})
		}
	}
}

func (b *binding) bindForward(destinations []destination) *listener.Forward {
	var backends []listener.Backend
	for name, d := range b.resolveAll(destinations) {
		backends = append(backends, listener.Backend{Cluster: name, Weight: d.weight})
	}
	if len(backends) == 0 {
		backends = []listener.Backend{{}}
	}
	return new(b.view.Forward(backends...))
}
