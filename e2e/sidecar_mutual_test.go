//go:build e2e

package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

const sidecarIstioMutual = "{tls: {mode: ISTIO_MUTUAL}}"

// sidecarWithIdentity gives each sidecar a control plane, since the options name its files.
func sidecarWithIdentity(t *testing.T, files *model.IdentityFiles, proxy model.Proxy, manifests ...string) *envoytest.Envoy {
	t.Helper()
	options := model.Options{Mesh: model.MeshOptions{Identity: &model.Identity{Files: files}}}
	options.Listeners.Address = envoytest.Loopback()
	return startSidecarMesh(t, options, manifests...).startEnvoy(t, proxy)
}

func TestSidecarToSidecar(t *testing.T) {
	t.Parallel()
	authority := newSidecarAuthority(t)
	workload := envoytest.StartBackend(t, "stock")
	inHTTP := model.InboundPort{Port: envoytest.FreePort(t), Target: workload.Address.Port(), Protocol: "http"}
	inDetected := model.InboundPort{Port: envoytest.FreePort(t), Target: workload.Address.Port()}
	inTCP := model.InboundPort{Port: envoytest.FreePort(t), Target: envoytest.StartGreeter(t, "db", sidecarAddress(0), nil).Port(), Protocol: "tcp"}
	serverProxy := sidecarWithoutCapture("depot")
	serverProxy.Inbound = model.InboundPortsOf(inHTTP, inDetected, inTCP)
	server := sidecarWithIdentity(t, authority.files(t, sidecarSPIFFE("depot", "stock")), serverProxy)

	httpPort, tcpPort, guessedPort := envoytest.FreePort(t), envoytest.FreePort(t), envoytest.FreePort(t)
	behind := func(in model.InboundPort, account string, meshed bool) []sidecarPod {
		return []sidecarPod{{name: "v1", address: sidecarAddress(in.Port), account: account, meshed: meshed}}
	}
	asked := sidecarService{id: "depot/asked", port: httpPort, protocol: "http", pods: behind(inHTTP, "stock", false)}
	disabled := sidecarService{id: "depot/disabled", port: httpPort, protocol: "http", pods: behind(inHTTP, "stock", true)}
	manifests := []string{asked.policy(sidecarIstioMutual), disabled.policy("{tls: {mode: DISABLE}}")}
	for _, service := range []sidecarService{
		asked, disabled,
		{id: "depot/labelled", port: httpPort, protocol: "http", pods: behind(inHTTP, "stock", true)},
		{id: "depot/unlabelled", port: httpPort, protocol: "http", pods: behind(inHTTP, "stock", false)},
		{id: "depot/impostor", port: httpPort, protocol: "http", pods: behind(inHTTP, "billing", true)},
		{id: "depot/http2", port: httpPort, protocol: "http2", pods: behind(inDetected, "stock", true)},
		{id: "depot/guessed", port: guessedPort, pods: behind(inDetected, "stock", true)},
		{id: "depot/db", port: tcpPort, protocol: "tcp", pods: behind(inTCP, "stock", true)},
	} {
		manifests = append(manifests, service.yaml())
	}
	clientName := sidecarSPIFFE("shop", "web")
	client := sidecarWithIdentity(t, authority.files(t, clientName), sidecarWithoutCapture("shop"), manifests...)

	for _, c := range []struct {
		name, host string
		port       uint16
		mutual     bool
	}{
		{"inbound from a client with no sidecar", "any.test", inHTTP.Port, false},
		{"inbound with a detected protocol", "any.test", inDetected.Port, false},
		{"ISTIO_MUTUAL", "asked.depot", httpPort, true},
		{"upgrade for a labelled Pod", "labelled.depot", httpPort, true},
		{"upgrade of HTTP2", "http2.depot", httpPort, true},
		{"upgrade with a detected protocol", "guessed.depot", guessedPort, true},
		{"no upgrade for another Pod", "unlabelled.depot", httpPort, false},
		{"no upgrade with DISABLE", "disabled.depot", httpPort, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := server.Stat(t, "ssl.handshake")
			got := sidecarGet(t, c.port, c.host, "/").Echo
			equal(t, "backend", got.Backend, "stock")
			equal(t, "whether there was a handshake", server.Stat(t, "ssl.handshake") > before, c.mutual)
			isRead := c.mutual && c.port != guessedPort // else it crosses as TCP
			equal(t, "whether the workload is told its client", strings.Contains(got.Header.Get("X-Forwarded-Client-Cert"), "URI="+clientName), isRead)
		})
	}
	t.Run("upgrade of TCP", func(t *testing.T) {
		before := server.Stat(t, "ssl.handshake")
		equal(t, "backend", sidecarGreeting(t, tcpPort, nil), "db")
		equal(t, "handshakes", server.Stat(t, "ssl.handshake")-before, 1)
	})
	t.Run("client's claim to a certificate is dropped", func(t *testing.T) {
		got := envoytest.Send(t, sidecarAddress(inHTTP.Port), envoytest.Request{Host: "any.test", Headers: []string{"X-Forwarded-Client-Cert: URI=" + clientName}})
		equal(t, "backend", got.Echo.Backend, "stock")
		hasHeaders(t, "request", got.Echo.Header, http.Header{"X-Forwarded-Client-Cert": nil})
	})
	t.Run("server with another service account is refused", func(t *testing.T) {
		equal(t, "status", sidecarGet(t, httpPort, "impostor.depot", "/").Status, http.StatusServiceUnavailable)
		if client.Stat(t, "ssl.fail_verify_san") == 0 {
			t.Error("the request failed, but not for the name in the certificate")
		}
	})
}

func TestSidecarWithoutIdentityStartsAndFailsClosed(t *testing.T) {
	t.Parallel()
	port := envoytest.FreePort(t)
	secure := sidecarHTTPService(t, "shop/secure", port, "secure")
	m := startSidecarMesh(t, model.Options{}, secure.yaml(), secure.policy(sidecarIstioMutual), sidecarHTTPService(t, "shop/plain", port, "plain").yaml())
	start := time.Now()
	m.startEnvoy(t, sidecarWithoutCapture("shop"), model.NoIdentity)
	if waited := time.Since(start); waited >= 15*time.Second {
		t.Errorf("Envoy took %s to start, which is its whole wait for a secret", waited)
	}
	equal(t, "backend", sidecarGet(t, port, "plain", "/").Echo.Backend, "plain")
	equal(t, "status with ISTIO_MUTUAL", sidecarGet(t, port, "secure", "/").Status, http.StatusServiceUnavailable)
}
