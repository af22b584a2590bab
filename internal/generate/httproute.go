package generate

import (
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

func (g Generator) httpRoute() model.Object {
	route := &gatewayv1.HTTPRoute{ObjectMeta: g.meta("r1", "r2", "r3", "r4")}
	route.Spec.CommonRouteSpec, route.Spec.Hostnames = g.parents(), g.routeHostnames()
	route.Spec.Rules = several(g, 0, 3, g.rule)
	if len(route.Spec.Rules) > 0 && g.oneIn(6) {
		g.breakRule(&route.Spec.Rules[0])
	}
	return route
}

// meshHTTPRoute may have a Gateway among its parents too.
func (g Generator) meshHTTPRoute() model.Object {
	route := g.httpRoute().(*gatewayv1.HTTPRoute)
	route.Spec.ParentRefs = append(route.Spec.ParentRefs[1:], several(g, 1, 2, func() gatewayv1.ParentReference {
		parent := mostly(g, kind.Service, kind.ServiceImport)
		ref := gatewayv1.ParentReference{
			Group: new(gatewayv1.Group(parent.Group)), Kind: new(gatewayv1.Kind(parent.Kind)),
			Name: gatewayv1.ObjectName(g.meshServiceName()), Namespace: g.otherNamespace(),
		}
		if g.oneIn(3) {
			ref.SectionName, ref.Port = maybe(g, gatewayv1.SectionName(g.portName())), maybe(g, g.port())
		}
		return ref
	})...)
	return route
}

func (g Generator) rule() gatewayv1.HTTPRouteRule {
	rule := gatewayv1.HTTPRouteRule{Matches: several(g, 0, 2, g.match), Filters: several(g, 0, 2, g.filter)}
	rule.BackendRefs = several(g, 0, 3, func() gatewayv1.HTTPBackendRef {
		ref := gatewayv1.HTTPBackendRef{BackendRef: g.weightedBackend()}
		if g.oneIn(4) {
			ref.Filters = several(g, 1, 1, g.filter)
		}
		return ref
	})
	if g.oneIn(4) {
		rule.Timeouts = &gatewayv1.HTTPRouteTimeouts{Request: maybe[gatewayv1.Duration](g, "0s", "1h"), BackendRequest: maybe[gatewayv1.Duration](g, "5s")}
	}
	if g.oneIn(4) {
		rule.Retry = &gatewayv1.HTTPRouteRetry{
			Attempts: maybe(g, 0, 3),
			Backoff:  maybe[gatewayv1.Duration](g, "0s", "1ms", "99999h"),
			Codes:    []gatewayv1.HTTPRouteRetryStatusCode{503},
		}
	}
	rule.SessionPersistence = g.session()
	return rule
}

func (g Generator) backend() gatewayv1.BackendObjectReference {
	ref := gatewayv1.BackendObjectReference{Name: gatewayv1.ObjectName(g.serviceName()), Namespace: g.otherNamespace(), Port: new(pick[int32](g, 80, 80, 81))}
	if g.oneIn(6) {
		ref.Group, ref.Kind = new(gatewayv1.Group(customKind.Group)), new(gatewayv1.Kind(customKind.Kind))
	}
	return ref
}

func (g Generator) match() gatewayv1.HTTPRouteMatch {
	match := gatewayv1.HTTPRouteMatch{
		Path: &gatewayv1.HTTPPathMatch{
			Type:  maybe(g, gatewayv1.PathMatchPathPrefix, gatewayv1.PathMatchExact, gatewayv1.PathMatchRegularExpression),
			Value: new(g.path()),
		},
		Method: maybe(g, gatewayv1.HTTPMethodGet),
	}
	if g.oneIn(3) {
		match.Headers = []gatewayv1.HTTPHeaderMatch{{Name: "x-tier", Value: "gold", Type: maybe(g, gatewayv1.HeaderMatchRegularExpression)}}
	}
	if g.oneIn(3) {
		match.QueryParams = []gatewayv1.HTTPQueryParamMatch{{Name: "v", Value: "2"}}
	}
	return match
}

func (g Generator) filter() gatewayv1.HTTPRouteFilter {
	edits := &gatewayv1.HTTPHeaderFilter{Set: []gatewayv1.HTTPHeader{{Name: "x-a", Value: pick(g, "1", "50%", "")}}, Remove: []string{"x-b"}}
	path := maybe(g,
		gatewayv1.HTTPPathModifier{Type: gatewayv1.PrefixMatchHTTPPathModifier, ReplacePrefixMatch: new(g.path())},
		gatewayv1.HTTPPathModifier{Type: gatewayv1.FullPathHTTPPathModifier, ReplaceFullPath: new("/a%20b")})
	hostname := maybe[gatewayv1.PreciseHostname](g, "www.example.com")
	return pick(g,
		gatewayv1.HTTPRouteFilter{Type: gatewayv1.HTTPRouteFilterExtensionRef,
			ExtensionRef: &gatewayv1.LocalObjectReference{Group: gatewayv1.Group(customKind.Group), Kind: gatewayv1.Kind(customKind.Kind), Name: "web"}},
		gatewayv1.HTTPRouteFilter{Type: gatewayv1.HTTPRouteFilterRequestHeaderModifier, RequestHeaderModifier: edits},
		gatewayv1.HTTPRouteFilter{Type: gatewayv1.HTTPRouteFilterResponseHeaderModifier, ResponseHeaderModifier: edits},
		gatewayv1.HTTPRouteFilter{Type: gatewayv1.HTTPRouteFilterURLRewrite, URLRewrite: &gatewayv1.HTTPURLRewriteFilter{Hostname: hostname, Path: path}},
		gatewayv1.HTTPRouteFilter{Type: gatewayv1.HTTPRouteFilterRequestRedirect,
			RequestRedirect: &gatewayv1.HTTPRequestRedirectFilter{Scheme: maybe(g, "https"), Hostname: hostname, Path: path}},
		gatewayv1.HTTPRouteFilter{Type: gatewayv1.HTTPRouteFilterRequestMirror,
			RequestMirror: &gatewayv1.HTTPRequestMirrorFilter{BackendRef: g.backend(), Percent: maybe[int32](g, 0, 10)}},
		gatewayv1.HTTPRouteFilter{Type: gatewayv1.HTTPRouteFilterCORS,
			CORS: &gatewayv1.HTTPCORSFilter{AllowOrigins: []gatewayv1.CORSOrigin{pick[gatewayv1.CORSOrigin](g, "*", "https://*.example.com:443", "example.com")}}},
		gatewayv1.HTTPRouteFilter{Type: gatewayv1.HTTPRouteFilterExternalAuth, ExternalAuth: &gatewayv1.HTTPExternalAuthFilter{
			ExternalAuthProtocol: pick(g, gatewayv1.HTTPRouteExternalAuthHTTPProtocol, gatewayv1.HTTPRouteExternalAuthGRPCProtocol),
			BackendRef:           g.backend(), ForwardBody: maybe(g, gatewayv1.ForwardBodyConfig{MaxSize: 100}),
		}},
	)
}

func (g Generator) breakRule(rule *gatewayv1.HTTPRouteRule) {
	switch g.IntN(7) {
	case 0:
		regex := pick(g, "/broken(", `/broken\x{100}`, `/broken\pL`, "/broken(a{1000}){1000}")
		rule.Matches = []gatewayv1.HTTPRouteMatch{{Path: &gatewayv1.HTTPPathMatch{Type: new(gatewayv1.PathMatchRegularExpression), Value: &regex}}}
	case 1:
		header := pick(g, []gatewayv1.HTTPHeader{{Name: "Host", Value: "a"}, {Name: "a b"}, {Name: "a", Value: "1\n2"}, {Name: "a", Value: "\xff"}}...)
		edits := &gatewayv1.HTTPHeaderFilter{Add: []gatewayv1.HTTPHeader{header}}
		rule.Filters = []gatewayv1.HTTPRouteFilter{{Type: gatewayv1.HTTPRouteFilterRequestHeaderModifier, RequestHeaderModifier: edits}}
	case 2:
		rule.Filters = []gatewayv1.HTTPRouteFilter{{Type: pick(g, gatewayv1.HTTPRouteFilterURLRewrite, "", "Unknown")}}
	case 3:
		absent := &gatewayv1.LocalObjectReference{Group: "example.com", Kind: "Policy", Name: "absent"}
		rule.Filters = []gatewayv1.HTTPRouteFilter{{Type: gatewayv1.HTTPRouteFilterExtensionRef, ExtensionRef: absent}}
	case 4:
		rule.Timeouts = &gatewayv1.HTTPRouteTimeouts{Request: new(pick[gatewayv1.Duration](g, "-1s", "1d", "9999999h"))}
	case 5:
		rule.BackendRefs = []gatewayv1.HTTPBackendRef{{BackendRef: gatewayv1.BackendRef{BackendObjectReference: g.backend(), Weight: new(pick[int32](g, -1, 1<<30))}}}
	case 6:
		ref := gatewayv1.BackendObjectReference{Name: pick[gatewayv1.ObjectName](g, "web", "a|b", ""), Port: maybe[int32](g, 0, 70000)}
		rule.BackendRefs = []gatewayv1.HTTPBackendRef{{BackendRef: gatewayv1.BackendRef{BackendObjectReference: ref}}}
	}
}

func (g Generator) brokenHTTPRoute() model.Object {
	route := g.httpRoute().(*gatewayv1.HTTPRoute)
	route.Name = "broken"
	route.Spec.Rules = []gatewayv1.HTTPRouteRule{g.rule()}
	rule := &route.Spec.Rules[0]
	rule.Matches = []gatewayv1.HTTPRouteMatch{{Path: &gatewayv1.HTTPPathMatch{Value: new("/broken")}}}
	switch g.IntN(6) {
	case 0:
		route.Spec.Hostnames, rule.Matches = []gatewayv1.Hostname{pick[gatewayv1.Hostname](g, "*", "a..b", "shop.example.com:80")}, nil
	case 1:
		route.Spec.Hostnames, rule.Matches = nil, nil
		return withUnread(route, pick(g, "spec.hostname", "spec.rules[0].matchs"))
	default:
		g.breakRule(rule)
	}
	return route
}
