package generate

import (
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/xdskit/xdskit/internal/source/ingress"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// ingressTraits are drawn once for a seed.
type ingressTraits struct {
	// class is that of most objects, so that they meet.
	class string
	// favourites give half of the annotations. Drawn evenly, two Ingresses would seldom dispute one.
	favourites []ingress.Family
	clusters   bool
}

// NewIngress returns a generator of Ingresses, Knative's too, and of all that they refer to.
func NewIngress(seed uint64) Generator {
	g := New(seed)
	g.ingresses = &ingressTraits{
		class:      pick(g, "nginx", "nginx", "higress"),
		favourites: several(g, 2, 2, func() ingress.Family { return pick(g, families()...) }),
		clusters:   g.oneIn(4),
	}
	return g
}

func (g Generator) ingressObject() model.Object {
	object := pick(g,
		g.anyIngress, g.anyIngress, g.anyIngress, g.anyIngress, g.anyIngress, g.anyIngress, g.knativeIngress, g.knativeIngress,
		g.service, g.service, g.service, g.endpointSlice, g.endpointSlice, g.tlsSecret, g.tlsSecret, g.usersSecret,
		g.ingressClass, g.headersConfigMap, pick(g, g.nginxConfigMap, g.higressConfigMap), pick(g, g.ingressState, g.knativeState),
		pick(g, g.foreignPolicy, g.custom, g.tlsPolicy),
		g.higressPlugin, pick(g, g.bridge, g.rpcMapping), pick(g, g.pluginSecret, g.pluginSecret, g.istioPlugin),
	)()
	return model.Located{Object: object, ClusterID: g.ingressCluster()}
}

func (g Generator) ingressProxies() []model.Proxy {
	proxy := func(class string, dialect model.Dialect) model.Proxy {
		return model.Proxy{Kind: model.Ingress, Name: class, Dialect: dialect, ClusterID: g.ingressCluster()}
	}
	return []model.Proxy{proxy(g.ingresses.class, model.Nginx), proxy(g.ingresses.class, model.Higress), proxy(pick(g, "", "other", g.ingresses.class), "")}
}

func (g Generator) addIngressOptions(options *model.Options) {
	options.Ingress = model.IngressOptions{
		DefaultCertificate: pick(g, "", "a/one"), DefaultBackend: pick(g, "", "", "a/web"),
		WithoutClass: g.oneIn(2), AllowCrossNamespace: g.oneIn(2), DisableLua: g.oneIn(8),
	}
	if g.oneIn(4) {
		options.Ingress.Listeners = []model.IngressListener{
			{Port: 443, TLS: true, ProxyProtocol: g.oneIn(2)}, {Port: 8443, TLS: true, ClusterLocal: g.oneIn(2)}, {Port: 80, ClusterLocal: g.oneIn(4)},
		}[:1+g.IntN(3)]
	}
	if g.oneIn(3) {
		options.Listeners.HTTP.AccessLog = &listener.AccessLog{}
	}
	if g.oneIn(4) {
		options.Listeners.HTTP.TrustedRanges = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	}
}

func (g Generator) ingressCluster() string {
	if !g.ingresses.clusters {
		return ""
	}
	return pick(g, "", pick(g, Clusters()...))
}

func (g Generator) className() string { return mostly(g, g.ingresses.class, "other") }

// ingressNamespace is mostly the one that samples refer to.
func (g Generator) ingressNamespace() string { return pick(g, "a", g.namespaceName()) }

func (g Generator) ingressClass() model.Object {
	class := &networkingv1.IngressClass{ObjectMeta: g.meta(g.ingresses.class, "other")}
	class.Namespace, class.Spec.Controller = "", pick(g, model.DefaultControllerName, model.DefaultControllerName, "example.com/other")
	class.Annotations = map[string]string{"ingressclass.kubernetes.io/is-default-class": pick(g, "true", "false")}
	class.Spec.Parameters = mostly(g, nil, &networkingv1.IngressClassParametersReference{Kind: "Settings", Name: "one"})
	return class
}

func (g Generator) ingressState() model.Object {
	return model.IngressState{
		Class: g.className(), Addresses: several(g, 0, 2, g.address),
		PublicService: pick(g, "", "public.a.svc.cluster.local"), ClusterLocalService: "private.a.svc.cluster.local",
	}
}

// tlsSecret may hold an authority too.
func (g Generator) tlsSecret() model.Object {
	secret := g.secret().(*corev1.Secret)
	if !g.oneIn(6) {
		secret.Data["ca.crt"] = mostly(g, g.keyPair().Chain, []byte("no certificate"))
	}
	return secret
}

func (g Generator) usersSecret() model.Object {
	users := pick(g, "ann:{PLAIN}word", "ann:$apr1$salt$0123456789abcdefghijk.\nbob:{SHA}AAAAAAAAAAAAAAAAAAAAAAAAAAA=", "ann:{PLAIN}word\nbob:$2y$05$unchecked")
	return &corev1.Secret{ObjectMeta: g.meta("users"), Data: map[string][]byte{"auth": []byte(mostly(g, users, "", "ann")), "cat": []byte("{PLAIN}word")}}
}
