package generate

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

const networkLabel = "topology.istio.io/network"

func (g Generator) meshNamespace() model.Object {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: pick(g, "a", "b", model.DefaultRootNamespace), Labels: map[string]string{"tier": "open", networkLabel: g.network()},
	}}
}

func (g Generator) meshSecret() model.Object {
	secret := g.secret().(*corev1.Secret)
	secret.Name += mostly(g, "", "-cacert")
	if !g.oneIn(4) {
		secret.Data["ca.crt"] = g.keyPair().Chain
	}
	return secret
}

// servicePorts usually has the one that most references want. It seldom repeats a number.
func (g Generator) servicePorts() []corev1.ServicePort {
	ports := several(g, 1, 3, func() corev1.ServicePort {
		return corev1.ServicePort{
			Name: g.portName(), Port: mostly(g, g.port(), 0),
			Protocol:    mostly(g, corev1.ProtocolTCP, corev1.ProtocolUDP),
			AppProtocol: pick(g, nil, maybe(g, "http", "kubernetes.io/h2c", "https", "tcp", "example.com/own")),
			TargetPort:  pick(g, intstr.IntOrString{}, intstr.FromInt32(8080), intstr.FromString("http")),
		}
	})
	if g.oneIn(2) {
		ports[0].Name, ports[0].Port = "http", 80
	}
	if g.oneIn(16) {
		return ports
	}
	slices.SortStableFunc(ports, func(a, b corev1.ServicePort) int { return cmp.Compare(a.Port, b.Port) })
	return slices.CompactFunc(ports, func(a, b corev1.ServicePort) bool { return a.Port == b.Port })
}

func (g Generator) meshService() model.Object {
	service := &corev1.Service{ObjectMeta: g.meta(g.meshServiceName())}
	spec := &service.Spec
	spec.Ports, spec.Selector = g.servicePorts(), pick(g, nil, g.selector())
	spec.InternalTrafficPolicy = mostly(g, nil, new(corev1.ServiceInternalTrafficPolicyLocal))
	switch g.IntN(8) {
	case 0:
		spec.Type, spec.ExternalName = corev1.ServiceTypeExternalName, pick(g, g.serviceHost(), g.outsideHost(), "localhost")
		spec.Ports = pick(g, spec.Ports, nil)
	case 1, 2:
		spec.ClusterIP = corev1.ClusterIPNone
	case 3:
		spec.ClusterIPs = []string{g.clusterIP(), pick(g, "fd00::1", "fd00::2")}
		spec.ClusterIP = spec.ClusterIPs[0]
	default:
		spec.ClusterIP = mostly(g, g.clusterIP(), "", "127.96")
	}
	if g.oneIn(5) {
		service.Annotations = map[string]string{"networking.istio.io/exportTo": strings.Join(g.exportTo(), ",")}
	}
	if g.oneIn(4) {
		service.Labels = map[string]string{networkLabel: g.network(), "networking.istio.io/gatewayPort": mostly(g, pick(g, "", "443"), "0", "many")}
		spec.ExternalIPs = several(g, 0, 2, g.outerAddress)
		balancer := mostly(g, corev1.LoadBalancerIngress{IP: g.outerAddress()}, corev1.LoadBalancerIngress{Hostname: "localhost"})
		service.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{balancer}
	}
	return service
}

func (g Generator) serviceImport() model.Object {
	spec := pick(g, fields{"type": "Headless"}, fields{"type": "ClusterSetIP", "ips": several(g, 0, 2, g.clusterIP)})
	object := g.manifest(kind.ServiceImport, g.namespaceName(), g.meshServiceName(), spec.with(fields{"ports": g.servicePorts()}))
	object.SetGroupVersionKind(kind.ServiceImport.WithVersion("v1alpha1"))
	return object
}

func (g Generator) podRef() *corev1.ObjectReference {
	return maybe(g, corev1.ObjectReference{Kind: "Pod", Name: g.podName()})
}

func (g Generator) meshEndpointSlice() model.Object {
	slice := &discoveryv1.EndpointSlice{ObjectMeta: g.meta("s1", "s2", "s3", "s4"), AddressType: discoveryv1.AddressTypeIPv4}
	slice.Labels = map[string]string{mostly(g, discoveryv1.LabelServiceName, "multicluster.kubernetes.io/service-name"): g.meshServiceName()}
	slice.Ports = several(g, 2, 5, func() discoveryv1.EndpointPort {
		return discoveryv1.EndpointPort{Name: new(g.portName()), Port: new(pick[int32](g, 80, 8080, 8081))}
	})
	slice.Endpoints = several(g, 0, 4, func() discoveryv1.Endpoint {
		return discoveryv1.Endpoint{
			Addresses: []string{g.address()}, TargetRef: g.podRef(), Hostname: maybe(g, g.podName()),
			NodeName: maybe(g, g.nodeName()), Zone: maybe(g, "east", "west"),
			Conditions: discoveryv1.EndpointConditions{Ready: maybe(g, true, true, false), Terminating: maybe(g, true, false)},
		}
	})
	return slice
}

func (g Generator) endpoints() model.Object {
	address := func() corev1.EndpointAddress {
		return corev1.EndpointAddress{IP: g.address(), TargetRef: g.podRef(), Hostname: pick(g, "", g.podName()), NodeName: maybe(g, g.nodeName())}
	}
	port := func() corev1.EndpointPort {
		return corev1.EndpointPort{Name: g.portName(), Port: mostly[int32](g, 8080, 0)}
	}
	subset := func() corev1.EndpointSubset { //nolint:staticcheck // deprecated, but people still write it
		return corev1.EndpointSubset{ //nolint:staticcheck // as above
			Addresses:         several(g, 0, 3, address),
			NotReadyAddresses: several(g, 0, 1, address),
			Ports:             several(g, 1, 4, port),
		}
	}
	return &api.Endpoints{ObjectMeta: g.meta(g.meshServiceName()), Subsets: several(g, 1, 2, subset)}
}

func (g Generator) pod() model.Object {
	pod := &corev1.Pod{ObjectMeta: g.meta(g.podName())}
	if pod.Labels = g.workloadLabels(); g.oneIn(4) {
		pod.Labels["istio-locality"] = strings.ReplaceAll(g.locality(), "/", ".")
	}
	pod.Spec.NodeName, pod.Spec.ServiceAccountName = g.nodeName(), g.account()
	pod.Spec.Containers = []corev1.Container{{Ports: []corev1.ContainerPort{{Name: g.portName(), ContainerPort: 8080}}}}
	pod.Status.Phase, pod.Status.PodIP = mostly(g, corev1.PodRunning, corev1.PodSucceeded), g.address()
	pod.Status.PodIPs = several(g, 0, 1, func() corev1.PodIP { return corev1.PodIP{IP: g.address()} })
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: pick(g, corev1.ConditionTrue, corev1.ConditionTrue, corev1.ConditionFalse)}}
	return pod
}

func (g Generator) node() model.Object {
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: g.nodeName(), Labels: map[string]string{
		corev1.LabelTopologyRegion:  pick(g, "us", "us", "eu", ""),
		corev1.LabelTopologyZone:    pick(g, "east", "west", ""),
		"topology.istio.io/subzone": pick(g, "", "one"),
	}}}
}
