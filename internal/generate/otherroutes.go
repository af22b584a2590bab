package generate

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

func (g Generator) parents() gatewayv1.CommonRouteSpec {
	return gatewayv1.CommonRouteSpec{ParentRefs: several(g, 1, 2, func() gatewayv1.ParentReference {
		ref := gatewayv1.ParentReference{Name: "edge", Namespace: g.otherNamespace()}
		if g.oneIn(4) {
			ref.SectionName, ref.Port = maybe[gatewayv1.SectionName](g, "l1", "l2"), maybe[int32](g, 80, 443)
		}
		if g.oneIn(5) {
			ref.Kind, ref.Name = new(gatewayv1.Kind(kind.ListenerSet.Kind)), pick[gatewayv1.ObjectName](g, "set1", "set2")
		}
		return ref
	})}
}

func (g Generator) routeHostnames() []gatewayv1.Hostname {
	return several(g, 0, 2, func() gatewayv1.Hostname { return gatewayv1.Hostname(g.hostname()) })
}

func (g Generator) weightedBackend() gatewayv1.BackendRef {
	return gatewayv1.BackendRef{BackendObjectReference: g.backend(), Weight: maybe[int32](g, 0, 3)}
}

func (g Generator) grpcRoute() model.Object {
	route := &gatewayv1.GRPCRoute{ObjectMeta: g.meta("r1", "r2")}
	route.Spec.CommonRouteSpec, route.Spec.Hostnames = g.parents(), g.routeHostnames()
	route.Spec.Rules = several(g, 0, 2, func() gatewayv1.GRPCRouteRule {
		return gatewayv1.GRPCRouteRule{
			Matches: several(g, 0, 2, func() gatewayv1.GRPCRouteMatch {
				return gatewayv1.GRPCRouteMatch{Method: &gatewayv1.GRPCMethodMatch{
					Type: maybe(g, gatewayv1.GRPCMethodMatchRegularExpression), Service: maybe(g, "shop.Cart", "a("), Method: maybe(g, "Add"),
				}}
			}),
			BackendRefs:        several(g, 0, 2, func() gatewayv1.GRPCBackendRef { return gatewayv1.GRPCBackendRef{BackendRef: g.weightedBackend()} }),
			SessionPersistence: g.session(),
		}
	})
	return route
}

func (g Generator) brokenGRPCRoute() model.Object {
	route := g.grpcRoute().(*gatewayv1.GRPCRoute)
	route.Name = "broken"
	route.Spec.Rules = []gatewayv1.GRPCRouteRule{{
		Matches: []gatewayv1.GRPCRouteMatch{{Method: &gatewayv1.GRPCMethodMatch{Service: new(pick(g, "broken", "broken/"))}}},
		Filters: []gatewayv1.GRPCRouteFilter{{Type: pick[gatewayv1.GRPCRouteFilterType](g, "URLRewrite", "")}},
	}}
	return route
}

func (g Generator) streamRule() gatewayv1.TCPRouteRule {
	return gatewayv1.TCPRouteRule{BackendRefs: several(g, 0, 3, g.weightedBackend)}
}

func (g Generator) gatewayTLSRoute() model.Object {
	route := &gatewayv1.TLSRoute{ObjectMeta: g.meta("r1", "r2")}
	route.Spec.CommonRouteSpec, route.Spec.Hostnames = g.parents(), g.routeHostnames()
	route.Spec.Rules = several(g, 1, 2, func() gatewayv1.TLSRouteRule { return gatewayv1.TLSRouteRule(g.streamRule()) })
	return route
}

func (g Generator) gatewayTCPRoute() model.Object {
	return &gatewayv1.TCPRoute{ObjectMeta: g.meta("r1", "r2"), Spec: gatewayv1.TCPRouteSpec{CommonRouteSpec: g.parents(), Rules: several(g, 0, 2, g.streamRule)}}
}

func (g Generator) udpRoute() model.Object {
	rules := []gatewayv1.UDPRouteRule{gatewayv1.UDPRouteRule(g.streamRule())}
	return &gatewayv1.UDPRoute{ObjectMeta: g.meta("r1", "r2"), Spec: gatewayv1.UDPRouteSpec{CommonRouteSpec: g.parents(), Rules: rules}}
}

func (g Generator) session() *gatewayv1.SessionPersistence {
	if !g.oneIn(5) {
		return nil
	}
	return &gatewayv1.SessionPersistence{
		SessionName:     maybe(g, "sticky", "a b"),
		Type:            maybe(g, gatewayv1.HeaderBasedSessionPersistence),
		AbsoluteTimeout: maybe[gatewayv1.Duration](g, "1h"),
		CookieConfig:    maybe(g, gatewayv1.CookieConfig{LifetimeType: maybe(g, gatewayv1.PermanentCookieLifetimeType)}),
	}
}

// brokenStreamRoute has a fault that keeps it from attaching. With any other it would keep its port.
func (g Generator) brokenStreamRoute() model.Object {
	route := pick(g, g.gatewayTLSRoute, g.gatewayTCPRoute, g.udpRoute)()
	if named, ok := route.(*gatewayv1.TLSRoute); ok {
		named.Spec.Hostnames = nil
	}
	route.(metav1.Object).SetName("broken")
	return withUnread(route, "spec.hostnamse")
}
