package gatewayapi

import (
	"slices"
	"strings"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// lowerMatch returns a rule's match i. One that cannot be built is dropped, never
// widened: it would take its neighbours' requests.
func (l *lowering) lowerMatch(rule *gatewayv1.HTTPRouteRule, i int, ruleAt *report.Field) (route.Match, bool) {
	if len(rule.Matches) == 0 {
		return route.Match{}, !l.mayHaveLostMatches(ruleAt)
	}
	at, written := ruleAt.Child("matches").Item(i), &rule.Matches[i]
	if l.problems.TakeUnread(at, model.Dropped) {
		return route.Match{}, false
	}
	var faults check.Faults
	match := route.Match{Path: lowerPath(written.Path, &faults), Method: string(ptr.Deref(written.Method, ""))}
	if written.Method != nil {
		methods := []string{"GET", "HEAD", "POST", "PUT", "DELETE", "CONNECT", "OPTIONS", "TRACE", "PATCH"}
		faults.Require(slices.Contains(methods, match.Method), "method", "must be one of "+strings.Join(methods, ", "))
	}
	for i, header := range written.Headers {
		lowered, err := lowerValueMatch(header.Type, header.Name, header.Value)
		faults.AddItem("headers", i, err)
		match.Headers = append(match.Headers, lowered)
	}
	for i, param := range written.QueryParams {
		lowered, err := lowerValueMatch(param.Type, param.Name, param.Value)
		faults.AddItem("queryParams", i, err)
		match.QueryParams = append(match.QueryParams, lowered)
	}
	if l.problems.Invalid(at, model.Dropped, faults.Err()) || l.problems.Invalid(at, model.Dropped, match.Validate()) {
		return route.Match{}, false
	}
	match.Headers = firstOfEach(match.Headers, func(m route.ValueMatch) string { return strings.ToLower(m.Name) })
	match.QueryParams = firstOfEach(match.QueryParams, func(m route.ValueMatch) string { return m.Name })
	return match, true
}

// mayHaveLostMatches reports an unread field of the rule itself that may be a mistyped
// "matches". One that starts as another of the rule's fields does is taken for that.
func (l *lowering) mayHaveLostMatches(at *report.Field) bool {
	if len(l.problems.Unread) == 0 {
		return false
	}
	rule := at.String()
	lost := slices.ContainsFunc(l.problems.Unread, func(unread model.UnreadField) bool {
		startsAs := func(start string) bool {
			return strings.HasPrefix(strings.ToLower(unread.Field), check.Path(rule, start))
		}
		return report.Within(unread.Field, rule) && !slices.ContainsFunc([]string{"nam", "fil", "bac", "tim", "ret", "ses"}, startsAs)
	})
	return lost && l.problems.TakeUnread(at, model.Dropped)
}

func lowerPath(written *gatewayv1.HTTPPathMatch, faults *check.Faults) route.Path {
	if written == nil {
		return route.Path{}
	}
	path := route.Path{Value: ptr.Deref(written.Value, "/")}
	faults.Require(path.Value != "", "path.value", "must not be empty")
	switch ptr.Deref(written.Type, gatewayv1.PathMatchPathPrefix) {
	case gatewayv1.PathMatchPathPrefix:
	case gatewayv1.PathMatchExact:
		path.Type = route.PathExact
	case gatewayv1.PathMatchRegularExpression:
		path.Type = route.PathRegex
	default:
		faults.Require(false, "path.type", "must be PathPrefix, Exact or RegularExpression")
	}
	faults.Require(path.Type == route.PathRegex || !strings.Contains(path.Value, "//"), "path.value", "must not hold //")
	return path
}

func lowerValueMatch[T, N ~string](matchType *T, name N, value string) (route.ValueMatch, error) {
	written := ptr.Deref(matchType, "Exact")
	lowered := route.ValueMatch{Name: string(name), Value: value}
	if written == "RegularExpression" {
		lowered.Type = route.ValueRegex
	}
	var faults check.Faults
	faults.Require(lowered.Type == route.ValueRegex || written == "Exact", "type", "must be Exact or RegularExpression")
	return lowered, faults.Err()
}

// firstOfEach keeps the first item of each name, as the API demands of its lists.
func firstOfEach[T any](items []T, name func(T) string) []T {
	if len(items) < 2 {
		return items
	}
	seen := make(map[string]bool, len(items))
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[name(item)]
		seen[name(item)] = true
		return repeated
	})
}
