//go:build e2e

package e2e

import (
	"crypto/tls"
	"net/netip"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

// sidecarWithoutCapture returns one whose workload connects to each service's port on loopback.
func sidecarWithoutCapture(namespace string) model.Proxy {
	return model.Proxy{Kind: model.Sidecar, Namespace: namespace, Capture: model.CaptureNone}
}

func sidecarAddress(port uint16) netip.AddrPort {
	return netip.AddrPortFrom(envoytest.Loopback(), port)
}

// sidecarHTTPService starts a backend of each name, as its Pods.
func sidecarHTTPService(t *testing.T, id string, port uint16, pods ...string) sidecarService {
	t.Helper()
	service := sidecarService{id: id, port: port, protocol: "http"}
	for _, name := range pods {
		service.pods = append(service.pods, sidecarPod{name: name, address: envoytest.StartBackend(t, name).Address})
	}
	return service
}

// sidecarStreamService starts a greeter of each name, as its Pods. It is TCP if config is nil, and else TLS.
func sidecarStreamService(t *testing.T, id string, port uint16, config *tls.Config, pods ...string) sidecarService {
	t.Helper()
	service := sidecarService{id: id, port: port, protocol: "tcp"}
	if config != nil {
		service.protocol = "tls"
	}
	for _, name := range pods {
		service.pods = append(service.pods, sidecarPod{name: name, address: envoytest.StartGreeter(t, name, sidecarAddress(0), config)})
	}
	return service
}

func sidecarGet(t *testing.T, port uint16, host, path string) envoytest.Response {
	t.Helper()
	return envoytest.Send(t, sidecarAddress(port), envoytest.Request{Host: host, Target: path})
}

// sidecarGreeting returns who answers a stream, which is plain if config is nil.
func sidecarGreeting(t *testing.T, port uint16, config *tls.Config) string {
	t.Helper()
	return envoytest.DialFrom(t, envoytest.Loopback(), sidecarAddress(port), config).Greeting(t, "")
}
