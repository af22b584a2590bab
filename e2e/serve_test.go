//go:build e2e

package e2e

import (
	"crypto/elliptic"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
)

// An identity is a self-signed certificate, which is so its own authority.
type identity struct {
	certificate       []byte
	certFile, keyFile string
}

func newIdentity(t *testing.T, account string) identity {
	t.Helper()
	pair := issue(t, ecdsaKey(t, elliptic.P256()), func(c *x509.Certificate) {
		c.Subject.CommonName = account
		c.URIs = []*url.URL{{Scheme: "spiffe", Host: "cluster.test", Path: "/ns/default/sa/" + account}}
	})
	return identity{pair.Chain, tempFile(t, "tls.crt", pair.Chain), tempFile(t, "tls.key", pair.Key)}
}

// A serveProcess is a running "xdskit serve".
type serveProcess struct {
	*exec.Cmd
	xds, monitor netip.AddrPort
	logPath      string
}

func startServe(t *testing.T, binary string, flags ...string) serveProcess {
	t.Helper()
	p := serveProcess{xds: freeAddress(t), monitor: freeAddress(t), logPath: tempFile(t, "log", nil)}
	log, err := os.Create(p.logPath)
	must(t, err)
	defer func() { must(t, log.Close()) }()
	p.Cmd = exec.CommandContext(t.Context(), binary, append([]string{"serve", "--listen", p.xds.String(), "--metrics-listen", p.monitor.String()}, flags...)...)
	p.Stderr = log
	must(t, p.Start())
	t.Cleanup(func() {
		_ = p.Wait() // it has been killed, or waited for
		if t.Failed() {
			t.Logf("the server's log:\n%s", p.log(t))
		}
	})
	p.awaitLog(t, "loaded the manifests")
	return p
}

func (p serveProcess) log(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile(p.logPath)
	must(t, err)
	return string(text)
}

func (p serveProcess) awaitLog(t *testing.T, text string) {
	t.Helper()
	envoytest.Eventually(t, "the server logs "+text, func() bool { return strings.Contains(p.log(t), text) })
}

func (p serveProcess) get(t *testing.T, path string) envoytest.Response {
	t.Helper()
	return envoytest.Send(t, p.monitor, envoytest.Request{Host: "monitor", Target: path})
}

func (p serveProcess) awaitMetric(t *testing.T, line string) {
	t.Helper()
	envoytest.Eventually(t, "the metrics have "+line, func() bool { return strings.Contains(p.get(t, "/metrics").Body, "\n"+line+"\n") })
}

// replaceFile renames, so that the server never reads half a file.
func replaceFile(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.Rename(tempFile(t, "next", []byte(content)), path))
}

func TestServeCommand(t *testing.T) {
	t.Parallel()
	binary, g := buildCommand(t), newGateway(t)
	server, edge, stranger := newIdentity(t, "server"), newIdentity(t, "edge"), newIdentity(t, "stranger")
	manifests := tempFile(t, "edge.yaml", []byte(g.place(t, routing("old")).yaml()))
	serve := startServe(t, binary, "-f", manifests, "--removal-grace", removalGrace.String(),
		"--config", tempFile(t, "options.yaml", fmt.Appendf(nil, "listeners: {address: 127.0.0.1, portMap: {80: %d}}", g.ports[80])),
		"--tls-cert", server.certFile, "--tls-key", server.keyFile,
		"--client-ca", tempFile(t, "ca.crt", slices.Concat(edge.certificate, stranger.certificate)),
		"--client-identity", "spiffe://cluster.test/ns/{namespace}/sa/{name}")
	bootstrapAs := func(client identity) []byte {
		return run(t, binary, "bootstrap", "--gateway", "default/edge", "--server", serve.xds.String(),
			"--server-ca", server.certFile, "--server-name", leafName, "--tls-cert", client.certFile, "--tls-key", client.keyFile)
	}
	equal(t, "status of /healthz", serve.get(t, "/healthz").Status, http.StatusOK)
	equal(t, "status of /readyz", serve.get(t, "/readyz").Status, http.StatusOK)

	refused := envoytest.StartUnready(t, bootstrapAs(stranger))
	serve.awaitLog(t, "sa/stranger")
	g.Envoy = envoytest.StartJSON(t, bootstrapAs(edge))
	serve.awaitMetric(t, "xdskit_proxies 1")
	serve.awaitMetric(t, `xdskit_responses_total{type="Listener"} 1`)

	g.underLoad(t, "app.test", func() {
		replaceFile(t, manifests, "kind: [")
		serve.awaitMetric(t, "xdskit_unreadable_files 1")
		serve.awaitLog(t, "keeping the last good content")
		equal(t, "status of /readyz with a broken file", serve.get(t, "/readyz").Status, http.StatusOK)
		g.reaches(t, "app.test", "old")

		replaceFile(t, manifests, g.place(t, routing("new")).yaml())
		serve.awaitMetric(t, "xdskit_unreadable_files 0")
		g.awaitClusters(t, "new")

		must(t, serve.Process.Signal(syscall.SIGTERM))
		must(t, serve.Wait())
		envoytest.Eventually(t, "Envoy has lost its server", func() bool { return g.Stat(t, "control_plane.connected_state") == 0 })
		g.reaches(t, "app.test", "new")
	})
	equal(t, "updates that the wrong identity got", refused.Stat(t, ".update_success"), 0)
	equal(t, "its listeners", refused.Stat(t, "listener_manager.listener_added"), 0)
}
