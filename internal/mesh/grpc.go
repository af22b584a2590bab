package mesh

import (
	"net/http"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// planForGRPC gives a port a listener for each name by which a client may dial it.
func (b *planning) planForGRPC(port service.Port, egress hosts.Egress) {
	rules := b.rules(port.Number, egress)
	if len(rules) == 0 || strings.HasPrefix(b.host, "*") {
		return
	}
	for i := range rules {
		b.limitToGRPC(&rules[i])
	}
	routes := Bind{Target: b.host, Port: port.Number}
	b.Ports = append(b.Ports, Port{port.Number, rules, []VirtualHost{{routes, []string{hosts.Any}, true}}})
	for i, name := range b.names() {
		if i == 0 {
			name = b.host
		}
		b.Chains = append(b.Chains, Chain{Bind: Bind{Target: name, Port: port.Number}, Routes: routes, Yields: i > 0})
	}
}

// limitToGRPC takes out of a rule what a client would refuse or pass over, and reports that.
func (b *planning) limitToGRPC(rule *Rule) {
	lose := func(lost bool, effect model.Effect, what string) {
		if lost {
			b.report(rule.Source, model.Unsupported, effect, "in %s, a gRPC client %s", rule.Name, what)
		}
	}
	edits := func(f *route.Filters) bool {
		return f != nil && (f.RequestHeaders != nil || f.ResponseHeaders != nil || f.Rewrite != nil || len(f.Mirrors) > 0)
	}
	isForeign := func(c route.FilterConfig) bool { return !filter.IsInGRPC(c.Filter()) }
	// One of a hook's may be a guard.
	isGuarded := func(f *route.Filters) bool {
		return f != nil && (f.Redirect != nil || slices.ContainsFunc(f.Configs, func(c route.FilterConfig) bool { return !filter.IsBuiltIn(c.Filter()) }))
	}
	anyBackend := func(has func(*route.Filters) bool) bool {
		return slices.ContainsFunc(rule.Backends, func(backend route.Backend) bool { return has(backend.Filters) })
	}
	if isGuarded(&rule.Filters) || anyBackend(isGuarded) {
		lose(true, model.AnswersError, "cannot redirect, or run a hook's filter, so the call fails")
		rule.Spec = hosts.Closed(rule.Spec)
	}
	altersRequests := edits(&rule.Filters) || anyBackend(edits) || slices.ContainsFunc(rule.Filters.Configs, isForeign)
	lose(altersRequests, model.Ignored, "does not edit headers, rewrite, mirror or apply CORS")
	lose(rule.Response != nil && rule.Response.Status < http.StatusInternalServerError, model.AnswersError, "cannot answer by itself, so the call fails")
	lose(len(rule.Match.QueryParams) > 0 || rule.Match.Method != "" || slices.ContainsFunc(rule.Match.Headers, isNoMetadata),
		model.Dropped, "matches only on the path and on metadata")
	lose(slices.ContainsFunc(rule.Match.Headers, func(h route.ValueMatch) bool { return h.Invert && h.Type != route.ValuePresent }),
		model.Approximated, "matches withoutHeaders only where the header is there with another value")
	lose(slices.ContainsFunc(rule.Hash, func(key route.HashKey) bool { return key.Header == "" }), model.Approximated, "hashes only headers")
	if retry := rule.Retry; retry != nil {
		statuses := []string{"cancelled", "deadline-exceeded", "internal", "resource-exhausted", "unavailable"}
		lose(!slices.ContainsFunc(retry.On, func(condition string) bool { return slices.Contains(statuses, condition) }),
			model.Ignored, "retries only on "+strings.Join(statuses, ", "))
		lose(retry.PerTryTimeout > 0, model.Ignored, "has no timeout for one try")
	}

	rule.Filters = route.Filters{Configs: slices.DeleteFunc(slices.Clone(rule.Filters.Configs), isForeign)}
	rule.Backends = slices.Clone(rule.Backends)
	for i := range rule.Backends {
		if rule.Backends[i].Filters = nil; rule.Backends[i].Cluster == (cluster.Name{}) && len(rule.Backends) > 1 {
			b.Clusters = append(b.Clusters, service.Unresolved())
		}
	}
}

func isNoMetadata(header route.ValueMatch) bool {
	return header.Name[0] == ':' || strings.EqualFold(header.Name, "host")
}
