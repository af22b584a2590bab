package cache_test

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/selfsigned"
	"github.com/xdskit/xdskit/internal/source/ingress"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// hostWideTLS are the annotations that shape a handshake, or give a host more server names.
var hostWideTLS = []string{
	"ssl-ciphers", "ssl-prefer-server-ciphers", "ssl-cipher", "tls-min-protocol-version", "tls-max-protocol-version", "ssl-passthrough",
	"auth-tls-secret", "auth-tls-verify-client", "auth-tls-verify-depth", "auth-tls-match-cn", "auth-tls-pass-certificate-to-upstream", "auth-tls-error-page",
	"server-alias", "from-to-www-redirect",
}

// Envoy drains the connections of a filter chain that changes, those of other hosts too.
func TestPerRouteAnnotationsLeaveListenersAlone(t *testing.T) {
	samples, surroundings := generate.Samples(), ingressSurroundings()
	for _, family := range ingress.Families() {
		for _, a := range family.Annotations {
			t.Run(a.Name, func(t *testing.T) {
				sample, s := samples[a.Name], newAnnotating(a, surroundings)
				for _, name := range sample.Needs {
					s.needed[s.prefix+name] = samples[name].Valid[0]
				}
				changesListeners := false
				for _, value := range slices.Concat(sample.Valid, sample.Invalid) {
					delta, problems := s.annotate(s.prefix+a.Name+sample.Subject, value)
					isValid := slices.Contains(sample.Valid, value)
					if isValid != (len(problems) == 0) {
						t.Errorf("%q is valid: %t, but has the problems %v", value, isValid, problems)
					}
					changes := delta[translate.ListenerType]
					changesListeners = changesListeners || len(changes.Changed)+len(changes.Removed) > 0
				}
				mustEqual(t, "it changes a listener", slices.Contains(hostWideTLS, a.Name), changesListeners)
			})
		}
	}
}

// An annotating tries the values of one annotation on an Ingress that has a host with TLS.
type annotating struct {
	surroundings model.Set
	proxy        model.Proxy
	prefix       string
	needed       map[string]string
	cache        *cache.Cache
}

func newAnnotating(a ingress.Annotation, surroundings model.Set) annotating {
	options := model.Options{Listeners: model.ListenerOptions{HTTP: listener.HTTPSettings{AccessLog: &listener.AccessLog{}}}}
	s := annotating{surroundings, model.Proxy{Kind: model.Ingress, Name: "edge"}, ingress.NginxPrefix, map[string]string{}, must(cache.New(options))}
	if a.Of >= ingress.Higress {
		s.proxy.Dialect, s.prefix = model.Higress, ingress.HigressPrefix
	}
	return s
}

// annotate returns what changes when the Ingress gains an annotation, and those that it needs.
func (s annotating) annotate(key, value string) (translate.Delta, []model.Problem) {
	resultWith := func(objects ...model.Object) *translate.Result {
		s.cache.Store(must(s.surroundings.With(objects...)))
		return must(s.cache.Get(s.proxy))
	}
	annotations, name := maps.Clone(s.needed), "shop"
	if annotations[key] = value; cmp.Or(annotations[s.prefix+"canary"], "false") != "false" {
		name = "canary" // it needs the plain one beside it
	}
	before, after := resultWith(), resultWith(shopIngress(name, annotations))
	return translate.Diff(before, after), after.Problems()
}

func shopIngress(name string, annotations map[string]string) *networkingv1.Ingress {
	backend := networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{Name: "web", Port: networkingv1.ServiceBackendPort{Number: 80}}}
	if annotations[ingress.HigressPrefix+"destination"] != "" {
		backend = networkingv1.IngressBackend{Resource: &corev1.TypedLocalObjectReference{APIGroup: &kind.McpBridge.Group, Kind: kind.McpBridge.Kind}}
	}
	paths := &networkingv1.HTTPIngressRuleValue{Paths: []networkingv1.HTTPIngressPath{{Path: "/", PathType: new(networkingv1.PathTypePrefix), Backend: backend}}}
	return &networkingv1.Ingress{
		ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: name, Annotations: annotations},
		Spec: networkingv1.IngressSpec{
			IngressClassName: new("edge"),
			TLS:              []networkingv1.IngressTLS{{Hosts: []string{"shop.test"}, SecretName: "one"}},
			Rules:            []networkingv1.IngressRule{{Host: "shop.test", IngressRuleValue: networkingv1.IngressRuleValue{HTTP: paths}}},
		},
	}
}

// ingressSurroundings returns the plain Ingress, and all that samples refer to.
func ingressSurroundings() model.Set {
	named := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "a", Name: name} }
	pair := must(selfsigned.New("shop.test", "www.shop.test"))
	bridge, mapping := &api.McpBridge{}, &api.HTTP2RPC{}
	bridge.SetGroupVersionKind(kind.McpBridge.WithVersion("v1"))
	bridge.Namespace, bridge.Name = "higress-system", api.BridgeName
	for _, name := range []string{"web", "api"} {
		bridge.Spec.Registries = append(bridge.Spec.Registries,
			api.Registry{Type: "static", Name: name, Domain: "127.0.1.1:80", Port: 80}, api.Registry{Type: "dns", Name: name, Domain: "localhost", Port: 80})
	}
	mapping.SetGroupVersionKind(kind.HTTP2RPC.WithVersion("v1"))
	mapping.Namespace, mapping.Name = "higress-system", "web"
	mapping.Spec.Dubbo = &api.DubboService{Service: "a.B", Version: "1", Methods: []api.DubboMethod{{ServiceMethod: "c", HTTPPath: "/c", HTTPMethods: []string{"GET"}}}}
	return must(model.NewSet(
		bridge, mapping,
		shopIngress("shop", nil),
		&corev1.Service{ObjectMeta: named("web"), Spec: corev1.ServiceSpec{ClusterIP: "127.96.0.1", Ports: []corev1.ServicePort{{Port: 80}}}},
		&corev1.Secret{ObjectMeta: named("one"), Data: map[string][]byte{corev1.TLSCertKey: pair.Chain, corev1.TLSPrivateKeyKey: pair.Key, "ca.crt": pair.Chain}},
		&corev1.Secret{ObjectMeta: named("users"), Data: map[string][]byte{"auth": []byte("ann:{PLAIN}word")}},
		&corev1.ConfigMap{ObjectMeta: named("headers"), Data: map[string]string{"x-a": "1"}},
		&corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: "ingress-nginx", Name: "ingress-nginx-controller"},
			Data:       map[string]string{"global-allowed-response-headers": "x-a", "otlp-collector-host": "localhost"},
		},
	))
}
