package gatewayapi

import (
	"cmp"
	"errors"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// grpcRank is above the specificity of every HTTP match. A GRPCRoute's rules select only
// gRPC calls, so they can go first on a host that has HTTPRoutes too.
const grpcRank = 0xFFFF_8000 << 32

var (
	grpcServiceSyntax = regexp.MustCompile(`^\.?[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$`)
	grpcMethodSyntax  = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

func (l *lowering) lowerGRPCRoute(written *gatewayv1.GRPCRoute) hosts.Route {
	lowered := hosts.Route{Unavailable: true}
	for index := range written.Spec.Rules {
		rule, at, first := &written.Spec.Rules[index], report.At("spec.rules").Item(index), len(lowered.Rules)
		matches := rule.Matches
		if len(matches) == 0 && !l.mayHaveLostMatches(at) {
			matches = []gatewayv1.GRPCRouteMatch{{}}
		}
		for i := range matches {
			if match, ok := l.lowerGRPCMatch(&matches[i], at.Child("matches").Item(i)); ok {
				lowered.Rules = append(lowered.Rules, route.Spec{Name: hosts.RuleName(l.problems.Object, index, i), Match: match})
				lowered.Ranks = append(lowered.Ranks, rankOf(&matches[i]))
			}
		}
		lowered.ServesAny = l.addAction(lowered.Rules[first:], asHTTPRule(rule), at) || lowered.ServesAny
	}
	return lowered
}

// rankOf goes by the length of the service, then of the method, then by the number of headers.
func rankOf(match *gatewayv1.GRPCRouteMatch) uint64 {
	method := ptr.Deref(match.Method, gatewayv1.GRPCMethodMatch{})
	rank := uint64(0)
	for _, count := range [...]int{len(ptr.Deref(method.Service, "")), len(ptr.Deref(method.Method, "")), len(match.Headers)} {
		rank = rank<<16 | uint64(min(count, math.MaxInt16))
	}
	return grpcRank | rank
}

func (l *lowering) lowerGRPCMatch(written *gatewayv1.GRPCRouteMatch, at *report.Field) (match route.Match, ok bool) {
	if l.problems.TakeUnread(at, model.Dropped) {
		return match, false
	}
	var faults check.Faults
	if written.Method != nil {
		var err error
		match.Path, err = lowerMethod(written.Method)
		faults.Add("method", err)
	}
	for i, header := range written.Headers {
		lowered, err := lowerValueMatch(header.Type, header.Name, header.Value)
		faults.AddItem("headers", i, err)
		match.Headers = append(match.Headers, lowered)
	}
	if l.problems.Invalid(at, model.Dropped, faults.Err()) || l.problems.Invalid(at, model.Dropped, match.Validate()) {
		return match, false
	}
	match.Headers = firstOfEach(match.Headers, func(m route.ValueMatch) string { return strings.ToLower(m.Name) })
	if !l.inMesh { // a gRPC client picks its route before it has set this header
		match.Headers = append(match.Headers, route.ValueMatch{Name: "content-type", Type: route.ValuePrefix, Value: "application/grpc"})
	}
	return match, true
}

func lowerMethod(written *gatewayv1.GRPCMethodMatch) (route.Path, error) {
	const anyName = "[^/]+"
	service, method := ptr.Deref(written.Service, ""), ptr.Deref(written.Method, "")
	var faults check.Faults
	faults.Require(service != "" || method != "", "", "needs a service or a method")
	switch ptr.Deref(written.Type, gatewayv1.GRPCMethodMatchExact) {
	case gatewayv1.GRPCMethodMatchExact:
		faults.Require(service == "" || grpcServiceSyntax.MatchString(service), "service", "must be the full name of a service, such as shop.v1.Cart")
		faults.Require(method == "" || grpcMethodSyntax.MatchString(method), "method", "must be the name of a method, such as AddItem")
	case gatewayv1.GRPCMethodMatchRegularExpression:
		service, err := pathSegment(cmp.Or(service, anyName))
		faults.Add("service", err)
		method, err := pathSegment(cmp.Or(method, anyName))
		faults.Add("method", err)
		return route.Path{Type: route.PathRegex, Value: "/" + service + "/" + method}, faults.Err()
	default:
		faults.Require(false, "type", "must be Exact or RegularExpression")
	}
	switch service = strings.TrimPrefix(service, "."); {
	case service == "":
		return route.Path{Type: route.PathRegex, Value: "/" + anyName + "/" + method}, faults.Err()
	case method == "":
		return route.Path{Value: "/" + service}, faults.Err()
	}
	return route.Path{Type: route.PathExact, Value: "/" + service + "/" + method}, faults.Err()
}

// pathSegment returns a pattern for a whole name as a group that can stand within a path.
func pathSegment(pattern string) (string, error) {
	if _, err := check.Regex(pattern); err != nil { // alone, so that it cannot close the group
		return "", err
	}
	if !strings.HasSuffix(pattern, `\$`) {
		pattern = strings.TrimSuffix(pattern, "$")
	}
	group := "(?:" + strings.TrimPrefix(pattern, "^") + ")"
	if parsed, err := syntax.Parse(group, syntax.Perl); err != nil || hasAnchor(parsed) {
		return "", errors.New(`always matches the whole name; remove any ^ or $ within it, and end each \Q`)
	}
	return group, nil
}

func hasAnchor(pattern *syntax.Regexp) bool {
	switch pattern.Op {
	case syntax.OpBeginText, syntax.OpEndText, syntax.OpBeginLine, syntax.OpEndLine:
		return true
	}
	return slices.ContainsFunc(pattern.Sub, hasAnchor)
}

// asHTTPRule returns all of a rule but its matches. The fields have the same names in both kinds.
func asHTTPRule(rule *gatewayv1.GRPCRouteRule) *gatewayv1.HTTPRouteRule {
	converted := &gatewayv1.HTTPRouteRule{Name: rule.Name, Filters: asHTTPFilters(rule.Filters), SessionPersistence: rule.SessionPersistence}
	for _, ref := range rule.BackendRefs {
		converted.BackendRefs = append(converted.BackendRefs, gatewayv1.HTTPBackendRef{BackendRef: ref.BackendRef, Filters: asHTTPFilters(ref.Filters)})
	}
	return converted
}

func asHTTPFilters(filters []gatewayv1.GRPCRouteFilter) []gatewayv1.HTTPRouteFilter {
	var converted []gatewayv1.HTTPRouteFilter
	for _, f := range filters {
		converted = append(converted, gatewayv1.HTTPRouteFilter{
			Type:                   gatewayv1.HTTPRouteFilterType(f.Type),
			RequestHeaderModifier:  f.RequestHeaderModifier,
			ResponseHeaderModifier: f.ResponseHeaderModifier,
			RequestMirror:          f.RequestMirror,
			ExtensionRef:           f.ExtensionRef,
		})
	}
	return converted
}
