package generate

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/model"
)

func (g Generator) gatewayClass() model.Object {
	class := &gatewayv1.GatewayClass{ObjectMeta: metav1.ObjectMeta{Name: "ours"}}
	class.Spec.ControllerName = pick[gatewayv1.GatewayController](g, model.DefaultControllerName, model.DefaultControllerName, "example.com/other")
	return class
}

func (g Generator) gatewayState() model.Object {
	return model.GatewayState{Namespace: g.namespaceName(), Name: "edge", Addresses: several(g, 0, 1, g.address), Ready: g.oneIn(2)}
}

func (g Generator) gateway() model.Object {
	gateway := &gatewayv1.Gateway{ObjectMeta: g.meta("edge")}
	gateway.Spec.GatewayClassName = "ours"
	gateway.Spec.Listeners = several(g, 1, 5, g.listener)
	gateway.Spec.AllowedListeners = &gatewayv1.AllowedListeners{Namespaces: &gatewayv1.ListenerNamespaces{
		From:     maybe(g, gatewayv1.NamespacesFromAll, gatewayv1.NamespacesFromSame, gatewayv1.NamespacesFromSelector),
		Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"tier": "open"}},
	}}
	if g.oneIn(2) {
		gateway.Spec.TLS = g.gatewayTLS()
	}
	return gateway
}

func (g Generator) gatewayTLS() *gatewayv1.GatewayTLSConfig {
	validation := func() gatewayv1.TLSConfig {
		refs := several(g, 1, 2, func() gatewayv1.ObjectReference {
			return gatewayv1.ObjectReference{Kind: mostly[gatewayv1.Kind](g, "ConfigMap", "Secret", "Other"), Name: pick[gatewayv1.ObjectName](g, "ca1", "ca2")}
		})
		return gatewayv1.TLSConfig{Validation: maybe(g, gatewayv1.FrontendTLSValidation{CACertificateRefs: refs, Mode: pick(g, "", gatewayv1.AllowInsecureFallback)})}
	}
	return &gatewayv1.GatewayTLSConfig{
		Backend:  &gatewayv1.GatewayBackendTLS{ClientCertificateRef: maybe(g, gatewayv1.SecretObjectReference{Name: "one", Namespace: g.otherNamespace()})},
		Frontend: &gatewayv1.FrontendTLSConfig{Default: validation(), PerPort: []gatewayv1.TLSPortConfig{{Port: 8080, TLS: validation()}}},
	}
}

func (g Generator) authorities() model.Object {
	return &corev1.ConfigMap{ObjectMeta: g.meta("ca1", "ca2"), Data: map[string]string{mostly(g, "ca.crt", "other"): string(g.keyPair().Chain)}}
}

func (g Generator) listenerSet() model.Object {
	set := &gatewayv1.ListenerSet{ObjectMeta: g.meta("set1", "set2")}
	set.Spec.ParentRef = gatewayv1.ParentGatewayReference{Name: "edge", Namespace: g.otherNamespace()}
	set.Spec.Listeners = several(g, 1, 3, func() gatewayv1.ListenerEntry { return gatewayv1.ListenerEntry(g.listener()) })
	return set
}

func (g Generator) brokenListenerSet() model.Object {
	set := g.listenerSet().(*gatewayv1.ListenerSet)
	set.Name, set.Spec.Listeners = "broken", set.Spec.Listeners[:1]
	set.Spec.Listeners[0].Port = pick[int32](g, 0, 70000)
	return set
}

func (g Generator) listener() gatewayv1.Listener {
	l := gatewayv1.Listener{
		Name:     pick[gatewayv1.SectionName](g, "l1", "l2", "l3", "l4", "l5", "l6"),
		Hostname: maybe(g, gatewayv1.Hostname(g.hostname())),
		Port:     pick[int32](g, 80, 80, 8080),
		Protocol: gatewayv1.HTTPProtocolType,
		AllowedRoutes: &gatewayv1.AllowedRoutes{Namespaces: &gatewayv1.RouteNamespaces{
			From:     maybe(g, gatewayv1.NamespacesFromAll, gatewayv1.NamespacesFromSelector),
			Selector: &metav1.LabelSelector{MatchLabels: map[string]string{"tier": "open"}},
		}},
	}
	if g.oneIn(2) {
		l.Port, l.Protocol = pick[int32](g, 443, 443, 443, 8080), gatewayv1.HTTPSProtocolType
		l.TLS = &gatewayv1.ListenerTLSConfig{CertificateRefs: several(g, 1, 2, func() gatewayv1.SecretObjectReference {
			if g.oneIn(6) {
				return gatewayv1.SecretObjectReference{Group: new(gatewayv1.Group(customKind.Group)), Kind: new(gatewayv1.Kind(customKind.Kind)), Name: "web"}
			}
			return gatewayv1.SecretObjectReference{Name: pick[gatewayv1.ObjectName](g, "one", "two"), Namespace: g.otherNamespace()}
		})}
		if g.oneIn(3) {
			l.Protocol, l.TLS.Mode = gatewayv1.TLSProtocolType, maybe(g, gatewayv1.TLSModePassthrough)
		}
	} else if g.oneIn(3) {
		l.Port, l.Protocol, l.Hostname = mostly[int32](g, 53, 80), pick(g, gatewayv1.TCPProtocolType, gatewayv1.UDPProtocolType), nil
	}
	return l
}

func (g Generator) otherNamespace() *gatewayv1.Namespace {
	return maybe(g, gatewayv1.Namespace(g.namespaceName()))
}

func (g Generator) brokenGateway() model.Object {
	gateway := g.gateway().(*gatewayv1.Gateway)
	gateway.Name = "broken"
	gateway.Spec.Listeners[0].Port = pick[int32](g, 0, -1, 70000)
	return gateway
}

func (g Generator) grant() model.Object {
	grant := &gatewayv1.ReferenceGrant{ObjectMeta: g.meta("g1", "g2")}
	grant.Spec.From = several(g, 1, 3, func() gatewayv1.ReferenceGrantFrom {
		return gatewayv1.ReferenceGrantFrom{
			Group:     gatewayv1.GroupName,
			Kind:      pick[gatewayv1.Kind](g, "HTTPRoute", "HTTPRoute", "Gateway", "Gateway", "ListenerSet", "TLSRoute"),
			Namespace: pick[gatewayv1.Namespace](g, "a", "b"),
		}
	})
	grant.Spec.To = several(g, 1, 3, func() gatewayv1.ReferenceGrantTo {
		return gatewayv1.ReferenceGrantTo{Kind: pick[gatewayv1.Kind](g, "Service", "Secret"), Name: maybe[gatewayv1.ObjectName](g, "web", "one")}
	})
	return grant
}

func (g Generator) brokenGrant() model.Object {
	grant := g.grant().(*gatewayv1.ReferenceGrant)
	grant.Name = "broken"
	return withUnread(grant, "spec.to[0].naem")
}

func withUnread(object model.Object, field string) model.Object {
	return model.Located{
		Object: object,
		Origin: &model.Origin{File: "generated.yaml", Line: 1, Unread: []model.UnreadField{{Field: field, Message: "unknown field"}}},
	}
}

func (g Generator) tlsPolicy() model.Object {
	policy := &gatewayv1.BackendTLSPolicy{ObjectMeta: g.meta("tls1", "tls2")}
	policy.Spec.TargetRefs = []gatewayv1.LocalPolicyTargetReferenceWithSectionName{{
		LocalPolicyTargetReference: gatewayv1.LocalPolicyTargetReference{Kind: "Service", Name: pick[gatewayv1.ObjectName](g, "api", "none")},
		SectionName:                maybe[gatewayv1.SectionName](g, "admin"),
	}}
	policy.Spec.Validation.Hostname = mostly[gatewayv1.PreciseHostname](g, "api.example.com", "")
	policy.Spec.Validation.CACertificateRefs = several(g, 0, 2, func() gatewayv1.LocalObjectReference {
		return gatewayv1.LocalObjectReference{Kind: "ConfigMap", Name: pick[gatewayv1.ObjectName](g, "ca1", "ca2")}
	})
	if len(policy.Spec.Validation.CACertificateRefs) == 0 {
		policy.Spec.Validation.WellKnownCACertificates = new(gatewayv1.WellKnownCACertificatesSystem)
	}
	return policy
}

func (g Generator) brokenTLSPolicy() model.Object {
	policy := g.tlsPolicy().(*gatewayv1.BackendTLSPolicy)
	policy.Name, policy.Spec.TargetRefs[0].Name, policy.Spec.Validation.Hostname = "broken", "broken", "a b"
	return policy
}
