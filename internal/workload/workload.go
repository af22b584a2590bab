// Package workload makes large, regular inputs for benchmarks and for tests that
// count rebuilds. Every app is a Service with three endpoints on loopback and an
// HTTPRoute or Ingress with two rules, and apps come a hundred to a namespace.
package workload

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/model"
)

const appsPerNamespace = 100

// Shape says how apps are told apart.
type Shape string

const (
	// Hosts gives each app its own host name.
	Hosts Shape = "hosts"
	// OneHost gives each app its own path on one host.
	OneHost Shape = "onehost"
	// Ingresses gives each app an Ingress, with its own host name.
	Ingresses Shape = "ingress"
)

// Proxy returns the one that serves every app of the shape.
func (s Shape) Proxy() model.Proxy {
	if s == Ingresses {
		return model.Proxy{Kind: model.Ingress, Name: "xdskit"}
	}
	return Proxy()
}

// Proxy returns the one that serves every HTTPRoute.
func Proxy() model.Proxy {
	return model.Proxy{Kind: model.Gateway, Namespace: "gateways", Name: "edge"}
}

// Objects returns a Gateway with its class, or an IngressClass, and the given number of apps.
func Objects(shape Shape, apps int) []model.Object {
	objects := []model.Object{
		&corev1.Namespace{ObjectMeta: meta("", "gateways")},
		&gatewayv1.GatewayClass{ObjectMeta: meta("", "xdskit"), Spec: gatewayv1.GatewayClassSpec{ControllerName: model.DefaultControllerName}},
		Gateway(),
	}
	if shape == Ingresses {
		objects = []model.Object{
			&networkingv1.IngressClass{ObjectMeta: meta("", "xdskit"), Spec: networkingv1.IngressClassSpec{Controller: model.DefaultControllerName}},
		}
	}
	for n := range apps {
		if n%appsPerNamespace == 0 {
			objects = append(objects, &corev1.Namespace{ObjectMeta: meta("", namespace(n))})
		}
		objects = append(objects, Service(n), EndpointSlice(n))
		if shape == Ingresses {
			objects = append(objects, Ingress(n))
		} else {
			objects = append(objects, Route(shape, n))
		}
	}
	return objects
}

// Gateway returns that of [Proxy].
func Gateway() *gatewayv1.Gateway {
	return &gatewayv1.Gateway{ObjectMeta: meta("gateways", "edge"), Spec: gatewayv1.GatewaySpec{
		GatewayClassName: "xdskit",
		Listeners: []gatewayv1.Listener{{
			Name: "http", Port: 8080, Protocol: gatewayv1.HTTPProtocolType,
			AllowedRoutes: &gatewayv1.AllowedRoutes{Namespaces: &gatewayv1.RouteNamespaces{From: new(gatewayv1.NamespacesFromAll)}},
		}},
	}}
}

// Service returns that of app n.
func Service(n int) *corev1.Service {
	return &corev1.Service{ObjectMeta: meta(namespace(n), name(n)), Spec: corev1.ServiceSpec{
		Type:      corev1.ServiceTypeClusterIP,
		ClusterIP: address(96, n),
		Ports:     []corev1.ServicePort{{Name: "http", Port: 80, TargetPort: intstr.FromInt32(8080), Protocol: corev1.ProtocolTCP}},
	}}
}

// EndpointSlice returns that of app n.
func EndpointSlice(n int) *discoveryv1.EndpointSlice {
	slice := &discoveryv1.EndpointSlice{
		ObjectMeta:  meta(namespace(n), name(n)+"-1"),
		AddressType: discoveryv1.AddressTypeIPv4,
		Ports:       []discoveryv1.EndpointPort{{Name: new("http"), Port: new(int32(8080)), Protocol: new(corev1.ProtocolTCP)}},
	}
	slice.Labels = map[string]string{discoveryv1.LabelServiceName: name(n)}
	for i := range 3 {
		slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{
			Addresses:  []string{address(16, 3*n+i)},
			Conditions: discoveryv1.EndpointConditions{Ready: new(true)},
		})
	}
	return slice
}

// Route returns that of app n.
func Route(shape Shape, n int) *gatewayv1.HTTPRoute {
	host, base, root := hostname(n), "", "/"
	if shape == OneHost {
		host, base, root = "shop.example.com", "/"+name(n), "/"+name(n)
	}
	api := rule(base+"/api", n)
	api.Filters = []gatewayv1.HTTPRouteFilter{{
		Type:                  gatewayv1.HTTPRouteFilterRequestHeaderModifier,
		RequestHeaderModifier: &gatewayv1.HTTPHeaderFilter{Set: []gatewayv1.HTTPHeader{{Name: "x-app", Value: name(n)}}},
	}}
	route := &gatewayv1.HTTPRoute{ObjectMeta: meta(namespace(n), name(n))}
	route.Spec.ParentRefs = []gatewayv1.ParentReference{{Name: "edge", Namespace: new(gatewayv1.Namespace("gateways"))}}
	route.Spec.Hostnames = []gatewayv1.Hostname{gatewayv1.Hostname(host)}
	route.Spec.Rules = []gatewayv1.HTTPRouteRule{api, rule(root, n)}
	return route
}

// Ingress returns that of app n.
func Ingress(n int) *networkingv1.Ingress {
	rule := networkingv1.IngressRule{Host: hostname(n)}
	rule.HTTP = &networkingv1.HTTPIngressRuleValue{}
	for _, prefix := range []string{"/api", "/"} {
		backend := networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{Name: name(n), Port: networkingv1.ServiceBackendPort{Number: 80}}}
		rule.HTTP.Paths = append(rule.HTTP.Paths, networkingv1.HTTPIngressPath{Path: prefix, PathType: new(networkingv1.PathTypePrefix), Backend: backend})
	}
	spec := networkingv1.IngressSpec{IngressClassName: new("xdskit"), Rules: []networkingv1.IngressRule{rule}}
	return &networkingv1.Ingress{ObjectMeta: meta(namespace(n), name(n)), Spec: spec}
}

func rule(prefix string, n int) gatewayv1.HTTPRouteRule {
	backend := gatewayv1.BackendObjectReference{Name: gatewayv1.ObjectName(name(n)), Port: new(int32(80))}
	return gatewayv1.HTTPRouteRule{
		Matches:     []gatewayv1.HTTPRouteMatch{{Path: &gatewayv1.HTTPPathMatch{Type: new(gatewayv1.PathMatchPathPrefix), Value: &prefix}}},
		BackendRefs: []gatewayv1.HTTPBackendRef{{BackendRef: gatewayv1.BackendRef{BackendObjectReference: backend}}},
	}
}

func meta(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name, CreationTimestamp: metav1.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)}
}

func name(n int) string      { return fmt.Sprint("app-", n) }
func hostname(n int) string  { return name(n) + ".example.com" }
func namespace(n int) string { return fmt.Sprint("team-", n/appsPerNamespace) }

func address(block, n int) string {
	return fmt.Sprintf("127.%d.%d.%d", block+n/62500, n/250%250, n%250+1)
}
