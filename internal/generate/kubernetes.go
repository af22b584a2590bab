package generate

import (
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/model"
)

func (g Generator) namespace() model.Object {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: g.namespaceName(), Labels: map[string]string{"tier": pick(g, "open", "shut")}}}
}

func (g Generator) secret() model.Object {
	pair := g.keyPair()
	return &corev1.Secret{
		ObjectMeta: g.meta("one", "two"),
		Data:       map[string][]byte{corev1.TLSCertKey: pair.Chain, corev1.TLSPrivateKeyKey: pair.Key},
	}
}

func (g Generator) service() model.Object {
	service := &corev1.Service{ObjectMeta: g.meta(g.serviceName())}
	service.Spec.ClusterIP = pick(g, "127.96.0.1", "127.96.0.2", corev1.ClusterIPNone)
	service.Spec.Ports = []corev1.ServicePort{{Name: "http", Port: 80, AppProtocol: maybe(g, "http", "kubernetes.io/h2c")}}
	if g.oneIn(2) {
		service.Spec.Ports = append(service.Spec.Ports, corev1.ServicePort{Name: "admin", Port: 81, Protocol: pick(g, corev1.ProtocolTCP, corev1.ProtocolUDP)})
	}
	if g.oneIn(8) {
		service.Spec.Type, service.Spec.ExternalName = corev1.ServiceTypeExternalName, "localhost"
	}
	return service
}

func (g Generator) endpointSlice() model.Object {
	slice := &discoveryv1.EndpointSlice{ObjectMeta: g.meta("s1", "s2", "s3"), AddressType: discoveryv1.AddressTypeIPv4}
	slice.Labels = map[string]string{discoveryv1.LabelServiceName: g.serviceName()}
	slice.Ports = several(g, 1, 2, func() discoveryv1.EndpointPort {
		return discoveryv1.EndpointPort{Name: new(pick(g, "http", "http", "admin")), Port: new(pick[int32](g, 8080, 8081))}
	})
	slice.Endpoints = several(g, 0, 3, func() discoveryv1.Endpoint {
		return discoveryv1.Endpoint{
			Addresses:  []string{g.address()},
			Zone:       maybe(g, "east", "west"),
			Conditions: discoveryv1.EndpointConditions{Ready: maybe(g, true, false), Terminating: maybe(g, true, false)},
		}
	})
	return slice
}

func (g Generator) brokenEndpointSlice() model.Object {
	slice := g.endpointSlice().(*discoveryv1.EndpointSlice)
	slice.Name = "broken"
	slice.Endpoints = []discoveryv1.Endpoint{{Addresses: []string{pick(g, "None", "fe80::1%eth0", "300.1.1.1", "")}}}
	return slice
}
