package istio

import (
	"cmp"
	"maps"
	"slices"

	networking "istio.io/api/networking/v1alpha3"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// An httpRule is one of a VirtualService's HTTP routes.
type httpRule struct {
	place report.Place
	index int
	// matches has those that can be built. One that cannot is dropped, never widened.
	matches []httpMatch
	lost    bool
	action  httpAction
	// delegate, if set, has the rules that stand in for this one.
	delegate model.Key
}

type httpMatch struct {
	route.Match
	index      int
	when       condition
	statPrefix string
}

func (l *serviceLowering) lowerHTTPRule(written *networking.HTTPRoute, index int) httpRule {
	at := report.At("spec.http").Item(index)
	rule := httpRule{place: l.problems.Place(at), index: index}
	if len(written.Match) == 0 && !l.problems.TakeLost(at, model.Dropped, "match") {
		rule.matches = []httpMatch{{Match: route.Match{Path: everyPath()}}}
	}
	for i, match := range written.Match {
		at := at.Child("match").Item(i)
		if l.problems.TakeUnread(at, model.Dropped) {
			continue
		}
		if lowered, err := l.lowerHTTPMatch(match); !l.problems.Invalid(at, model.Dropped, err) {
			lowered.index = i
			rule.matches = append(rule.matches, lowered)
		}
	}
	rule.lost = len(rule.matches) < max(len(written.Match), 1)
	if delegate := written.Delegate; delegate != nil {
		own := l.problems.Object
		rule.delegate = own.Sibling(kind.VirtualService, cmp.Or(delegate.Namespace, own.Namespace), delegate.Name)
	}
	rule.action = l.lowerHTTPAction(written, at)
	return rule
}

func everyPath() route.Path { return route.Path{Type: route.PathTextPrefix, Value: "/"} }

func (l *serviceLowering) lowerHTTPMatch(written *networking.HTTPMatchRequest) (httpMatch, error) {
	var v values
	match := httpMatch{when: l.lowerCondition(written, &v), statPrefix: written.StatPrefix}
	if match.statPrefix != "" {
		v.Add("statPrefix", check.Name(match.statPrefix))
	}
	match.Path = lowerPath(written.Uri)
	match.Path.IgnoreCase = written.IgnoreUriCase
	v.Add("uri", check.Unnamed(route.Match{Path: match.Path}.Validate()))

	addHeader := func(field string, header route.ValueMatch) {
		v.Add(field, check.Unnamed(route.Match{Headers: []route.ValueMatch{header}}.Validate()))
		match.Headers = append(match.Headers, header)
	}
	for _, pseudo := range [...]struct {
		name    string
		written *networking.StringMatch
	}{{"method", written.Method}, {"authority", written.Authority}, {"scheme", written.Scheme}} {
		if pseudo.written != nil {
			addHeader(pseudo.name, lowerValue(":"+pseudo.name, pseudo.written))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(written.Headers)) {
		addHeader("headers."+name, lowerValue(name, written.Headers[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(written.WithoutHeaders)) {
		header := lowerValue(name, written.WithoutHeaders[name])
		header.Invert = true
		addHeader("withoutHeaders."+name, header)
	}
	for _, name := range slices.Sorted(maps.Keys(written.QueryParams)) {
		param := lowerValue(name, written.QueryParams[name])
		v.Add("queryParams."+name, check.Unnamed(route.Match{QueryParams: []route.ValueMatch{param}}.Validate()))
		match.QueryParams = append(match.QueryParams, param)
	}
	return match, v.Err()
}

func lowerPath(written *networking.StringMatch) route.Path {
	switch value := lowerValue("", written); value.Type {
	case route.ValueExact:
		return route.Path{Type: route.PathExact, Value: value.Value}
	case route.ValuePrefix:
		return route.Path{Type: route.PathTextPrefix, Value: value.Value}
	case route.ValueRegex:
		return route.Path{Type: route.PathRegex, Value: value.Value}
	}
	return everyPath()
}

// lowerValue follows Istio, where an empty match and the regex "*" take any value.
func lowerValue(name string, written *networking.StringMatch) route.ValueMatch {
	switch match := written.GetMatchType().(type) {
	case *networking.StringMatch_Exact:
		return route.ValueMatch{Name: name, Value: match.Exact}
	case *networking.StringMatch_Prefix:
		if match.Prefix != "" {
			return route.ValueMatch{Name: name, Type: route.ValuePrefix, Value: match.Prefix}
		}
	case *networking.StringMatch_Regex:
		if match.Regex != "*" {
			return route.ValueMatch{Name: name, Type: route.ValueRegex, Value: match.Regex}
		}
	}
	return route.ValueMatch{Name: name, Type: route.ValuePresent}
}
