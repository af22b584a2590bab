package workload

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/selfsigned"
	"github.com/xdskit/xdskit/model"
)

// A Crowd is a shape that puts many things in one place, and so tempts quadratic work.
type Crowd struct {
	Name  string
	Proxy model.Proxy
	// Objects returns an input of the given size.
	Objects func(size int) ([]model.Object, error)
}

// Crowds returns all of them.
func Crowds() []Crowd {
	return []Crowd{
		{"tls-ingresses", Ingresses.Proxy(), tlsIngresses},
		{"tls-listeners", Proxy(), tlsListeners},
		{"one-service", Proxy(), routesOnOneService},
		{"endpoints", Proxy(), oneLargeService},
		{"wildcards", Proxy(), hostsBesideWildcards},
		{"one-path", Ingresses.Proxy(), ingressesOnOnePath},
		{"one-ingress", Ingresses.Proxy(), oneLargeIngress},
	}
}

func withoutApps(shape Shape) []model.Object { return Objects(shape, 0) }

// certificate returns a Secret for app n's host.
func certificate(n int) (*corev1.Secret, error) {
	pair, err := selfsigned.New(hostname(n))
	return &corev1.Secret{
		ObjectMeta: meta(namespace(n), name(n)),
		Type:       corev1.SecretTypeTLS,
		Data:       map[string][]byte{corev1.TLSCertKey: pair.Chain, corev1.TLSPrivateKeyKey: pair.Key},
	}, err
}

func tlsIngresses(apps int) ([]model.Object, error) {
	objects := withoutApps(Ingresses)
	for n := range apps {
		secret, err := certificate(n)
		if err != nil {
			return nil, err
		}
		ingress := Ingress(n)
		ingress.Spec.TLS = []networkingv1.IngressTLS{{Hosts: []string{hostname(n)}, SecretName: secret.Name}}
		objects = append(objects, Service(n), EndpointSlice(n), secret, ingress)
	}
	return objects, nil
}

// tlsListeners gives each app a ListenerSet, since a Gateway has at most 64 listeners.
func tlsListeners(apps int) ([]model.Object, error) {
	gateway := Gateway()
	gateway.Spec.AllowedListeners = &gatewayv1.AllowedListeners{Namespaces: &gatewayv1.ListenerNamespaces{From: new(gatewayv1.NamespacesFromAll)}}
	objects := append(withoutApps(Hosts), gateway)
	for n := range apps {
		secret, err := certificate(n)
		if err != nil {
			return nil, err
		}
		listeners := &gatewayv1.ListenerSet{ObjectMeta: meta(namespace(n), name(n)), Spec: gatewayv1.ListenerSetSpec{
			ParentRef: gatewayv1.ParentGatewayReference{Name: gatewayv1.ObjectName(gateway.Name), Namespace: new(gatewayv1.Namespace(gateway.Namespace))},
			Listeners: []gatewayv1.ListenerEntry{{
				Name: "https", Port: 8443, Protocol: gatewayv1.HTTPSProtocolType, Hostname: new(gatewayv1.Hostname(hostname(n))),
				TLS: &gatewayv1.ListenerTLSConfig{CertificateRefs: []gatewayv1.SecretObjectReference{{Name: gatewayv1.ObjectName(secret.Name)}}},
			}},
		}}
		route := Route(Hosts, n)
		route.Spec.ParentRefs = []gatewayv1.ParentReference{{Kind: new(gatewayv1.Kind("ListenerSet")), Name: gatewayv1.ObjectName(listeners.Name)}}
		objects = append(objects, Service(n), EndpointSlice(n), secret, listeners, route)
	}
	return objects, nil
}

func routesOnOneService(routes int) ([]model.Object, error) {
	objects := Objects(Hosts, 1)
	for n := range routes {
		route := Route(Hosts, 0)
		route.Name, route.Spec.Hostnames = name(n), []gatewayv1.Hostname{gatewayv1.Hostname(hostname(n))}
		objects = append(objects, route)
	}
	return objects, nil
}

func oneLargeService(endpoints int) ([]model.Object, error) {
	const perSlice = 100 // as Kubernetes cuts them
	objects := append(withoutApps(Hosts), Service(0), Route(Hosts, 0))
	for first := 0; first < endpoints; first += perSlice {
		slice := EndpointSlice(0)
		slice.Name, slice.Endpoints = fmt.Sprint(slice.Name, "-", first), nil
		for n := first; n < min(first+perSlice, endpoints); n++ {
			slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{Addresses: []string{address(16, n)}})
		}
		objects = append(objects, slice)
	}
	return objects, nil
}

// hostsBesideWildcards has a wildcard route for every fifty hosts. Each host falls through to them
// all, so the output itself is quadratic.
func hostsBesideWildcards(hosts int) ([]model.Object, error) {
	objects := withoutApps(Hosts)
	for n := range hosts {
		route := Route(Hosts, n)
		route.Spec.Rules = route.Spec.Rules[:1]
		objects = append(objects, Service(n), EndpointSlice(n), route)
		if n%50 == 0 {
			wildcard := Route(OneHost, n)
			wildcard.Name, wildcard.Spec.Hostnames = "wildcard-"+name(n), []gatewayv1.Hostname{"*.example.com"}
			objects = append(objects, wildcard)
		}
	}
	return objects, nil
}

func ingressesOnOnePath(apps int) ([]model.Object, error) {
	objects := withoutApps(Ingresses)
	for n := range apps {
		ingress := Ingress(n)
		ingress.Spec.Rules[0].Host = hostname(0)
		objects = append(objects, Service(n), EndpointSlice(n), ingress)
	}
	return objects, nil
}

// oneLargeIngress has every app's host, with its certificate.
func oneLargeIngress(apps int) ([]model.Object, error) {
	ingress := Ingress(0)
	rule := ingress.Spec.Rules[0]
	ingress.Spec.Rules = nil
	objects := append(withoutApps(Ingresses), Service(0), EndpointSlice(0), ingress)
	for n := range apps {
		secret, err := certificate(n)
		if err != nil {
			return nil, err
		}
		secret.Namespace, rule.Host = ingress.Namespace, hostname(n)
		ingress.Spec.Rules = append(ingress.Spec.Rules, rule)
		ingress.Spec.TLS = append(ingress.Spec.TLS, networkingv1.IngressTLS{Hosts: []string{rule.Host}, SecretName: secret.Name})
		objects = append(objects, secret)
	}
	return objects, nil
}
