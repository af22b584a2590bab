// Package deployer does what xdskit leaves to its embedder: it starts Envoys, and publishes their addresses
// in Services. It writes no status but theirs. Begin with Deployer.RunGateways or Deployer.StartIngress.
package deployer

import (
	"context"
	"net/netip"
	"os/exec"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/conformance/internal/cluster"
	"github.com/xdskit/xdskit/conformance/internal/network"
	"github.com/xdskit/xdskit/conformance/internal/process"
)

// A Deployer runs each Envoy in a sandbox of its own.
type Deployer struct {
	Cluster *cluster.Cluster
	Network *network.Network
	// Xdskit and Envoy are the programs' paths.
	Xdskit, Envoy string
	// Server is the address of xdskit's xDS server.
	Server string
	// Logs is the folder for the Envoys' logs.
	Logs string
}

// startEnvoy starts the proxy that the flags of `xdskit bootstrap` describe.
func (d *Deployer) startEnvoy(sandbox *network.Sandbox, name string, proxyFlags ...string) (*process.Process, error) {
	admin := netip.AddrPortFrom(sandbox.Address, 19000)
	args := append([]string{"bootstrap", "--server", d.Server, "--node-id", name, "--admin", admin.String()}, proxyFlags...)
	bootstrap, err := process.Output(exec.Command(d.Xdskit, args...))
	if err != nil {
		return nil, err
	}
	const path = "/etc/envoy/bootstrap.json"
	if err := sandbox.WriteFile(path, bootstrap); err != nil {
		return nil, err
	}
	cmd := sandbox.Command(d.Envoy, "--config-path", path,
		"--concurrency", "1", "--drain-time-s", "1", "--disable-hot-restart", "--log-format", "[%l][%n] %v")
	return process.Start(cmd, filepath.Join(d.Logs, name+".log"))
}

// publish gives a Service's load balancer its addresses.
func (d *Deployer) publish(ctx context.Context, service *corev1.Service, addresses ...netip.Addr) (*corev1.Service, error) {
	service.Status.LoadBalancer.Ingress = nil
	for _, address := range addresses {
		service.Status.LoadBalancer.Ingress = append(service.Status.LoadBalancer.Ingress, corev1.LoadBalancerIngress{IP: address.String()})
	}
	return d.Cluster.Kubernetes.CoreV1().Services(service.Namespace).UpdateStatus(ctx, service, metav1.UpdateOptions{})
}
