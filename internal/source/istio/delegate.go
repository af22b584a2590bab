package istio

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

const (
	maxDelegateDepth = 8
	// maxMatches limits what one VirtualService's delegates multiply into.
	maxMatches = 10_000
)

// An expansion replaces the delegating rules of one VirtualService by their delegates'.
type expansion struct {
	*Source
	run      *memo.Run
	problems []model.Problem
	// budget is how many more matches may be looked at.
	budget int
}

func (s *Source) expand(run *memo.Run, key model.Key) *virtualService {
	root := s.lowered.Get(run, key)
	if root == nil || !slices.ContainsFunc(root.http, httpRule.delegates) {
		return root.withinLimit()
	}
	x := expansion{Source: s, run: run, budget: maxMatches}
	expanded := *root
	expanded.http = x.expandAll(nil, root.http, []model.Key{key})
	expanded.problems = slices.Concat(root.problems, x.problems)
	return expanded.withinLimit()
}

func (r httpRule) delegates() bool { return r.delegate != model.Key{} }

// expandAll appends rules that delegate no more. Path has the objects that led to them.
func (x *expansion) expandAll(expanded, rules []httpRule, path []model.Key) []httpRule {
	for _, rule := range rules {
		if !rule.delegates() || rule.action.broken {
			expanded = append(expanded, rule)
			continue
		}
		delegate, refusal := x.find(rule, path)
		if refusal != nil { // the rule keeps its requests
			x.report(report.Place{Object: rule.place.Object, Field: rule.place.Field.Child("delegate")}, model.AnswersError, refusal)
			rule.action.broken = true
			expanded = append(expanded, rule)
			continue
		}
		narrowed := make([]httpRule, len(delegate.http))
		for i, own := range delegate.http {
			narrowed[i] = x.narrow(own, rule)
		}
		expanded = x.expandAll(expanded, narrowed, append(slices.Clip(path), rule.delegate))
	}
	return expanded
}

func (x *expansion) report(at report.Place, effect model.Effect, refusal *report.Refusal) {
	x.problems = append(x.problems, at.Problem(effect, refusal))
}

func (x *expansion) find(rule httpRule, path []model.Key) (*virtualService, *report.Refusal) {
	key := rule.delegate
	if slices.Contains(path, key) {
		return nil, report.Refuse(model.InvalidValue, "%s leads back here; break the cycle", key)
	}
	if len(path) > maxDelegateDepth {
		return nil, report.Refuse(model.InvalidValue, "delegates may be nested %d deep; use fewer", maxDelegateDepth)
	}
	delegate := x.lowered.Get(x.run, key)
	switch {
	case delegate == nil:
		return nil, report.Refuse(model.DelegateNotFound, "%s is not found; add it, or correct the name", key)
	case !delegate.visibility.Includes(rule.place.Object.Namespace):
		return nil, report.Refuse(model.DelegateNotFound, "%s is not exported to this namespace; add it to its exportTo", key)
	case !delegate.isDelegate:
		return nil, report.Refuse(model.DelegateNotFound, "%s has hosts, which a delegate may not; remove them", key)
	}
	cost := 0
	for i := 0; i < len(delegate.http) && cost <= x.budget; i++ {
		cost += max(len(delegate.http[i].matches)*len(rule.matches), 1)
	}
	if x.budget -= max(cost, 1); x.budget < 0 {
		return nil, report.Refuse(model.InvalidValue, "the delegates of %s multiply into more than %d matches; use fewer", path[0], maxMatches)
	}
	return delegate, nil
}

// narrow returns a delegate's rule, for the requests that its parent's takes.
func (x *expansion) narrow(rule, parent httpRule) httpRule {
	own := rule.matches
	rule.matches, rule.action = nil, rule.action.under(parent.action)
	rule.lost = rule.lost || parent.lost
	for _, inner := range own {
		before := len(rule.matches)
		for _, outer := range parent.matches {
			if both, ok := inner.within(outer); ok {
				both.index = len(rule.matches)
				rule.matches = append(rule.matches, both)
			}
		}
		if len(rule.matches) == before && len(parent.matches) > 0 {
			at := report.Place{Object: rule.place.Object, Field: rule.place.Field.Child("match").Item(inner.index)}
			refusal := report.Refuse(model.Conflict, "it does not lie within what %s delegates in %s; narrow it to that", parent.place.Object, parent.place.Field)
			x.report(at, model.Dropped, refusal)
		}
	}
	return rule
}

// within returns the match of what both select, if the inner one stays inside the outer.
func (inner httpMatch) within(outer httpMatch) (both httpMatch, ok bool) {
	path, pathOK := narrowPath(inner.Path, outer.Path)
	when, whenOK := narrowCondition(inner.when, outer.when)
	return httpMatch{
		Match:      route.Match{Path: path, Headers: slices.Concat(outer.Headers, inner.Headers), QueryParams: slices.Concat(outer.QueryParams, inner.QueryParams)},
		when:       when,
		statPrefix: cmp.Or(inner.statPrefix, outer.statPrefix),
	}, pathOK && whenOK
}

func narrowPath(inner, outer route.Path) (_ route.Path, ok bool) {
	takesAll := func(p route.Path) bool { return p.Type == route.PathTextPrefix && p.Value == "/" }
	switch {
	case takesAll(inner):
		return outer, true
	case takesAll(outer), inner == outer:
		return inner, true
	case outer.Type != route.PathTextPrefix || inner.Type == route.PathRegex || inner.IgnoreCase && !outer.IgnoreCase:
		return inner, false
	case outer.IgnoreCase:
		return inner, strings.HasPrefix(strings.ToLower(inner.Value), strings.ToLower(outer.Value))
	}
	return inner, strings.HasPrefix(inner.Value, outer.Value)
}

func narrowCondition(inner, outer condition) (both condition, ok bool) {
	both = condition{port: cmp.Or(inner.port, outer.port), namespace: cmp.Or(inner.namespace, outer.namespace), gateways: inner.gateways}
	both.labels = maps.Collect(maps.All(outer.labels))
	maps.Copy(both.labels, inner.labels)
	if len(inner.gateways) == 0 {
		both.gateways = outer.gateways
	}
	isForeign := func(gateway string) bool { return len(outer.gateways) > 0 && !slices.Contains(outer.gateways, gateway) }
	// Naming gateways would set aside the parent's conditions on the source.
	escapes := len(inner.gateways) > 0 && len(outer.gateways) == 0 && (len(outer.labels) > 0 || outer.namespace != "")
	return both, cmp.Or(outer.port, both.port) == both.port && cmp.Or(outer.namespace, both.namespace) == both.namespace &&
		hosts.Selects(outer.labels, both.labels) && !slices.ContainsFunc(inner.gateways, isForeign) && !escapes
}
