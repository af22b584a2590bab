//go:build e2e && linux

package e2e

import (
	"crypto/tls"
	"net/netip"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

const (
	captureWorkloadIP = "10.1.0.1"
	// capturePeerIP is that of a client with no sidecar.
	capturePeerIP = "10.1.0.2"
	// captureOpening is enough for a sidecar to see that a connection is not HTTP.
	captureOpening = "\x00binary\n"
)

// A capturedPod is a workload with its sidecar. Pods are in 10.1/16 and 10.2/16, cluster
// IPs in 10.96/16, and what lies outside the mesh in 10.200/16.
type capturedPod struct {
	*envoytest.Envoy
	mesh      *sidecarMesh
	proxy     model.Proxy
	manifests []string
}

// It is not parallel: while its namespace is made, the child keeps open the ports that
// other tests have just freed.
func TestRedirectCapture(t *testing.T) {
	captureInNamespace(t, func(t *testing.T) {
		captureTraffic(t, netip.MustParseAddr(captureWorkloadIP))
		authority := newSidecarAuthority(t)
		identity := &model.Identity{Files: authority.files(t, sidecarSPIFFE("shop", "default"))}
		p := capturedPod{
			proxy:     model.Proxy{Kind: model.Sidecar, Namespace: "shop", Inbound: "8080/http,8081,8082/tcp"},
			manifests: append(captureDestinations(t, authority), captureWorkload(t)...),
		}
		p.mesh = startSidecarMesh(t, model.Options{Mesh: model.MeshOptions{Identity: identity}}, p.manifests...)
		p.Envoy = p.mesh.startEnvoy(t, p.proxy)

		t.Run("HTTP", p.routesHTTP)
		t.Run("detected protocol", p.detectsProtocol)
		t.Run("TCP", p.routesTCPByAddress)
		t.Run("TLS", p.routesTLSByServerName)
		t.Run("headless", p.keepsChosenPod)
		t.Run("passthrough", p.passesUnknownThrough)
		t.Run("inbound", p.servesInbound)
		t.Run("inbound mutual TLS", p.servesInboundMutualTLS)
		t.Run("own ports", p.closesOwnPorts)
		t.Run("registry only", p.refusesUnknown) // last, as it changes the sidecar
	})
}

// captureDial connects from a source, which says whether and how the connection is captured.
func captureDial(t *testing.T, source, address string, config *tls.Config) *envoytest.Conn {
	t.Helper()
	return envoytest.DialFrom(t, netip.MustParseAddr(source), netip.MustParseAddrPort(address), config)
}

// captureGet makes a request as the workload.
func captureGet(t *testing.T, address, host string) envoytest.Response {
	t.Helper()
	return captureDial(t, captureWorkloadIP, address, nil).Send(t, envoytest.Request{Host: host})
}

// captureGreeting opens a stream as the workload, and returns who answers.
func captureGreeting(t *testing.T, address, opening string) string {
	t.Helper()
	return captureDial(t, captureWorkloadIP, address, nil).Greeting(t, opening)
}

// captureTLSGreeting is captureGreeting inside TLS.
func captureTLSGreeting(t *testing.T, address, serverName string) string {
	t.Helper()
	return captureDial(t, captureWorkloadIP, address, envoytest.SNI(serverName)).Greeting(t, "")
}

func captureHTTPPod(t *testing.T, name, address string) []sidecarPod {
	t.Helper()
	return []sidecarPod{{name: name, address: envoytest.StartBackendAt(t, name, netip.MustParseAddrPort(address)).Address}}
}

func captureTCPPod(t *testing.T, name, address string) []sidecarPod {
	t.Helper()
	return []sidecarPod{{name: name, address: envoytest.StartGreeter(t, name, netip.MustParseAddrPort(address), nil)}}
}
