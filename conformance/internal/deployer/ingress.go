package deployer

import (
	"context"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/xdskit/xdskit/conformance/internal/network"
	"github.com/xdskit/xdskit/conformance/internal/process"
)

const (
	classLabel       = "xdskit.dev/ingress-class"
	visibilityLabel  = "xdskit.dev/visibility"
	clusterLocalPort = 8090
)

// StartIngress starts the Envoy of an ingress class, with a public and a cluster-local Service
// in the controller's namespace. They last as long as the cluster.
func (d *Deployer) StartIngress(ctx context.Context, namespace, class string) (*process.Process, error) {
	services := d.Cluster.Kubernetes.CoreV1().Services(namespace)
	public, err := services.Create(ctx, publicService(class), metav1.CreateOptions{})
	if err != nil {
		return nil, err
	}
	private, err := services.Create(ctx, privateService(class), metav1.CreateOptions{})
	if err != nil {
		return nil, err
	}
	privateIP, err := netip.ParseAddr(private.Spec.ClusterIP)
	if err != nil {
		return nil, err
	}
	// This comes before the Envoy's sandbox, since a rewritten host leads the Envoy back to itself.
	d.Network.AddHost(private.Name+"."+namespace+".svc.cluster.local", privateIP)

	sandbox, err := d.Network.NewSandbox()
	if err != nil {
		return nil, err
	}
	err = network.Forward(ctx, netip.AddrPortFrom(privateIP, 80), netip.AddrPortFrom(sandbox.Address, clusterLocalPort))
	if err != nil {
		return nil, err
	}
	if _, err := d.publish(ctx, public, sandbox.Address); err != nil {
		return nil, err
	}
	return d.startEnvoy(sandbox, class, "--ingress-class", class)
}

func publicService(class string) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Name: "ingress", Labels: map[string]string{classLabel: class}},
		Spec: corev1.ServiceSpec{
			Type:  corev1.ServiceTypeLoadBalancer,
			Ports: []corev1.ServicePort{{Name: "http", Port: 80}, {Name: "https", Port: 443}},
		},
	}
}

func privateService(class string) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{
			Name:   "ingress-internal",
			Labels: map[string]string{classLabel: class, visibilityLabel: "cluster-local"},
		},
		Spec: corev1.ServiceSpec{
			Ports: []corev1.ServicePort{{Name: "http", Port: 80, TargetPort: intstr.FromInt32(clusterLocalPort)}},
		},
	}
}
