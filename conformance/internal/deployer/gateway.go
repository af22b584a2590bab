package deployer

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/conformance/internal/follow"
	"github.com/xdskit/xdskit/conformance/internal/network"
)

// RunGateways keeps an Envoy and a Service for each Gateway of a class, until ctx ends or an Envoy does.
func (d *Deployer) RunGateways(ctx context.Context, class gatewayv1.ObjectName) error {
	return follow.Each(ctx, d.Cluster.GatewayAPI.RESTClient(), "gateways", &gatewayv1.Gateway{},
		func(life context.Context, gateway *gatewayv1.Gateway, changes <-chan *gatewayv1.Gateway) error {
			if gateway.Spec.GatewayClassName != class {
				return nil
			}
			services := d.Cluster.Kubernetes.CoreV1().Services(gateway.Namespace)
			service, err := services.Create(ctx, gatewayService(gateway), metav1.CreateOptions{})
			if apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
				return nil
			} else if err != nil {
				return err
			}
			if err := d.runGateway(life, gateway, changes, service); life.Err() == nil && !apierrors.IsNotFound(err) {
				return err
			}
			// The garbage collector would be late: it learns of new kinds only every 30 seconds.
			if err := services.Delete(ctx, service.Name, metav1.DeleteOptions{}); !apierrors.IsNotFound(err) {
				return err
			}
			return nil
		})
}

func (d *Deployer) runGateway(ctx context.Context, gateway *gatewayv1.Gateway, changes <-chan *gatewayv1.Gateway, service *corev1.Service) (err error) {
	sandbox, err := d.Network.NewSandbox()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sandbox.Close()) }()
	envoy, err := d.startEnvoy(sandbox, gateway.Namespace+"."+gateway.Name, "--gateway", gateway.Namespace+"/"+gateway.Name)
	if err != nil {
		return err
	}
	defer envoy.Stop(0)

	var published []netip.Addr
	for {
		if addresses := addressesFor(gateway, sandbox.Address); !slices.Equal(addresses, published) {
			for _, address := range addresses {
				if err := sandbox.AddAddress(address); err != nil {
					return err
				}
			}
			if service, err = d.publish(ctx, service, addresses...); err != nil {
				return err
			}
			published = addresses
		}
		select {
		case gateway = <-changes:
		case <-envoy.Exited():
			return fmt.Errorf("its Envoy %w", envoy.Err())
		case <-ctx.Done():
			return nil
		}
	}
}

// addressesFor returns the usable addresses that a Gateway asks for, or else the automatic one.
func addressesFor(gateway *gatewayv1.Gateway, automatic netip.Addr) []netip.Addr {
	var usable []netip.Addr
	for _, requested := range gateway.Spec.Addresses {
		address, err := netip.ParseAddr(requested.Value)
		if err == nil && netip.MustParsePrefix(network.StaticRange).Contains(address) {
			usable = append(usable, address)
		}
	}
	if len(usable) == 0 {
		return []netip.Addr{automatic}
	}
	return usable
}

// gatewayService only carries an address. Traffic goes straight to the Envoy, on any port,
// so the Service need not follow the listeners as they change.
func gatewayService(gateway *gatewayv1.Gateway) *corev1.Service {
	var ports []corev1.ServicePort
	for _, listener := range gateway.Spec.Listeners {
		port := corev1.ServicePort{Port: listener.Port, Protocol: corev1.ProtocolTCP}
		if listener.Protocol == gatewayv1.UDPProtocolType {
			port.Protocol = corev1.ProtocolUDP
		}
		port.Name = strings.ToLower(fmt.Sprintf("%s-%d", port.Protocol, port.Port))
		if !slices.Contains(ports, port) {
			ports = append(ports, port)
		}
	}
	return &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{
			GenerateName: "envoy-",
			Labels:       map[string]string{gatewayv1.GatewayNameLabelKey: gateway.Name},
		},
		Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: ports},
	}
}
