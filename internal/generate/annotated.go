package generate

import (
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/selfsigned"
	"github.com/xdskit/xdskit/internal/source/ingress"
	"github.com/xdskit/xdskit/model"
)

// Annotated returns an Ingress on the host NAME.test with one value of an annotation, and the others
// that this needs. A canary comes after its main Ingress.
func Annotated(a ingress.Annotation, name, value string) []model.Object {
	prefix, sample := ingress.NginxPrefix, samples()[a.Name]
	if a.Of >= ingress.Higress {
		prefix = ingress.HigressPrefix
	}
	annotations := map[string]string{}
	for _, needed := range sample.Needs {
		annotations[prefix+needed] = samples()[needed].Valid[0]
	}
	annotations[prefix+a.Name+sample.Subject] = value
	annotated := IngressOn(name+".test", name, annotations)
	if !IsAboutTLS(a) {
		annotated.Spec.TLS = nil
	}
	if annotations[prefix+"canary"] == "" {
		return []model.Object{annotated}
	}
	main := IngressOn(name+".test", name+"-main", nil)
	main.Spec.TLS = nil
	return []model.Object{main, annotated}
}

// IsAboutTLS says for which annotations [Annotated] gives the host a certificate.
func IsAboutTLS(a ingress.Annotation) bool {
	return strings.HasPrefix(a.Name, "ssl-") || strings.Contains(a.Name, "tls-")
}

// NginxKeys returns a sample for each key of ingress-nginx's ConfigMap, the defaults of annotations too.
func NginxKeys() map[string]Sample {
	all := KeySamples()
	for _, a := range allAnnotations() {
		if a.Key != "" {
			all[a.Key] = samples()[a.Name]
		}
	}
	return all
}

// NginxConfigMap returns one with some keys, and with every feature on that they may tune.
func NginxConfigMap(keys map[string]string) model.Object {
	data := map[string]string{
		"global-allowed-response-headers": "x-a", "use-gzip": "true", "enable-brotli": "true", "use-forwarded-headers": "true",
		"enable-opentelemetry": "true", "otlp-collector-host": "localhost", "global-auth-url": "http://web.a.svc", "global-auth-signin": "/start",
	}
	maps.Copy(data, keys)
	return configMap(model.DefaultNginxConfigMap, data)
}

// IngressOn returns one of the class "edge" that has all of a host, with TLS.
func IngressOn(host, name string, annotations map[string]string) *networkingv1.Ingress {
	backend := networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{Name: "web", Port: networkingv1.ServiceBackendPort{Number: 80}}}
	if annotations[ingress.HigressPrefix+"destination"] != "" {
		backend = networkingv1.IngressBackend{Resource: &corev1.TypedLocalObjectReference{APIGroup: &kind.McpBridge.Group, Kind: kind.McpBridge.Kind}}
	}
	paths := &networkingv1.HTTPIngressRuleValue{Paths: []networkingv1.HTTPIngressPath{{Path: "/", PathType: new(networkingv1.PathTypePrefix), Backend: backend}}}
	return &networkingv1.Ingress{
		ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: name, Annotations: annotations},
		Spec: networkingv1.IngressSpec{
			IngressClassName: new("edge"),
			TLS:              []networkingv1.IngressTLS{{Hosts: []string{host}, SecretName: "one"}},
			Rules:            []networkingv1.IngressRule{{Host: host, IngressRuleValue: networkingv1.IngressRuleValue{HTTP: paths}}},
		},
	}
}

// IngressSurroundings returns the plain Ingress "shop" on shop.test, and all that samples refer to.
func IngressSurroundings() (model.Set, error) {
	named := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "a", Name: name} }
	pair, err := selfsigned.New("shop.test", "www.shop.test")
	if err != nil {
		return model.Set{}, err
	}
	bridge, mapping := &api.McpBridge{}, &api.HTTP2RPC{}
	bridge.SetGroupVersionKind(kind.McpBridge.WithVersion("v1"))
	bridge.Namespace, bridge.Name = "higress-system", api.BridgeName
	for _, name := range []string{"web", "api"} {
		bridge.Spec.Registries = append(bridge.Spec.Registries,
			api.Registry{Type: "static", Name: name, Domain: "127.0.1.1:80", Port: 80}, api.Registry{Type: "dns", Name: name, Domain: "localhost", Port: 80})
	}
	mapping.SetGroupVersionKind(kind.HTTP2RPC.WithVersion("v1"))
	mapping.Namespace, mapping.Name = "higress-system", "web"
	mapping.Spec.Dubbo = &api.DubboService{
		Service: "a.B",
		Version: "1",
		Methods: []api.DubboMethod{{ServiceMethod: "c", HTTPPath: "/c", HTTPMethods: []string{"GET"}}},
	}
	return model.NewSet(
		bridge, mapping,
		IngressOn("shop.test", "shop", nil),
		&corev1.Service{ObjectMeta: named("web"), Spec: corev1.ServiceSpec{ClusterIP: "127.96.0.1", Ports: []corev1.ServicePort{{Port: 80}}}},
		&corev1.Secret{ObjectMeta: named("one"), Data: map[string][]byte{corev1.TLSCertKey: pair.Chain, corev1.TLSPrivateKeyKey: pair.Key, "ca.crt": pair.Chain}},
		&corev1.Secret{ObjectMeta: named("users"), Data: map[string][]byte{"auth": []byte("ann:{PLAIN}word")}},
		&corev1.ConfigMap{ObjectMeta: named("headers"), Data: map[string]string{"x-a": "1"}},
		&corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: "ingress-nginx", Name: "ingress-nginx-controller"},
			Data:       map[string]string{"global-allowed-response-headers": "x-a", "otlp-collector-host": "localhost"},
		},
	)
}
