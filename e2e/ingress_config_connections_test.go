//go:build e2e

package e2e

import (
	"encoding/binary"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

func serveConfigured(t *testing.T, dialect model.Dialect, config map[string]string, more ...model.Object) ingressProxy {
	t.Helper()
	return ingressScenario{dialect: dialect, backends: []string{"a"}, config: config, objects: append(more, ingressOf{name: "web"}.object())}.serve(t)
}

func headerOfKiB(size int) []string { return []string{"X-Padding: " + strings.Repeat("x", size<<10)} }

// awaitTimeout reads a counter, since Envoy drains an idle connection for seconds before it closes.
// The default timeouts are longer than a test waits.
func (p ingressProxy) awaitTimeout(t *testing.T, counter string) {
	t.Helper()
	envoytest.Eventually(t, "Envoy counts "+counter, func() bool { return p.Stat(t, "."+counter) > 0 })
}

func TestIngressConfigHeaderDefaults(t *testing.T) {
	t.Parallel()
	for dialect, c := range map[model.Dialect]struct {
		mostKiB    int
		underscore []string
	}{model.Nginx: {32, nil}, model.Higress: {60, []string{"1"}}} {
		p := serveConfigured(t, dialect, nil)
		p.check(t, []exchange{
			{name: "within the limit", url: "http://web.test/", headers: append(headerOfKiB(c.mostKiB-1), "X_Old: 1"), backend: "a", backendHeaders: http.Header{"X_old": c.underscore}},
			{name: "over the limit", url: "http://web.test/", headers: headerOfKiB(c.mostKiB), status: 431},
		})
	}
}

func TestIngressConfigHeaders(t *testing.T) {
	t.Parallel()
	serveConfigured(t, model.Nginx, map[string]string{
		"large-client-header-buffers": "4 16k", "enable-underscores-in-headers": "true", "proxy-set-headers": "default/request", "add-headers": "default/response",
	},
		configMapWith("request", map[string]string{"X-Share": "100%", "X-Client": "$remote_addr at $host", "X-Debug": "", "X-Forwarded-Port": "8443"}),
		configMapWith("response", map[string]string{"X-Frame-Options": "DENY", envoytest.BackendHeader: ""}),
	).check(t, []exchange{
		{name: "edited", url: "http://web.test/", headers: []string{"X-Share: forged", "X-Debug: 1", "X_Old: 1"}, backend: "a",
			backendHeaders:  http.Header{"X-Share": {"100%"}, "X-Client": {"127.0.0.1 at web.test"}, "X-Debug": nil, "X_old": {"1"}, "X-Forwarded-Port": {"8443"}},
			responseHeaders: http.Header{"X-Frame-Options": {"DENY"}, envoytest.BackendHeader: nil}},
		{name: "within the limit", url: "http://web.test/", headers: headerOfKiB(63), backend: "a"},
		{name: "over the limit", url: "http://web.test/", headers: headerOfKiB(64), status: 431},
	})
}

func TestIngressConfigRequestsPerConnection(t *testing.T) {
	t.Parallel()
	p := serveConfigured(t, model.Nginx, map[string]string{"keep-alive-requests": "4", "upstream-keepalive-requests": "2"})
	conn, peers := p.dialFrom(t, ""), map[string]bool{}
	for range 4 {
		peers[conn.Send(t, envoytest.Request{Host: "web.test"}).Echo.Peer] = true
	}
	equal(t, "connections to the backend", len(peers), 2)
	if _, err := conn.Do(envoytest.Request{Host: "web.test"}); err == nil {
		t.Error("a fifth request is served")
	}
}

func TestIngressConfigNginxTimeouts(t *testing.T) {
	t.Parallel()
	p := serveConfigured(t, model.Nginx, map[string]string{"keep-alive": "1", "client-header-timeout": "1", "upstream-keepalive-timeout": "1"})
	p.dialFrom(t, "").Send(t, envoytest.Request{Host: "web.test"})
	_, err := io.WriteString(p.dialFrom(t, ""), "GET / HTTP/1.1\r\n")
	must(t, err)
	p.awaitTimeout(t, "downstream_rq_header_timeout")
	p.awaitTimeout(t, "downstream_cx_idle_timeout")
	p.awaitTimeout(t, "upstream_cx_idle_timeout")
}

func TestIngressConfigHigressTimeouts(t *testing.T) {
	t.Parallel()
	p := serveConfigured(t, model.Higress, map[string]string{"higress": "downstream: {idleTimeout: 1}"})
	p.dialFrom(t, "")
	p.visit(t, visit{host: "web.test", headers: delay("20s"), status: 504})
	p.awaitTimeout(t, "downstream_cx_idle_timeout")
}

func TestIngressConfigHigressConnections(t *testing.T) {
	t.Parallel()
	p := serveConfigured(t, model.Higress, map[string]string{"higress": `
addXRealIpHeader: true
disableXEnvoyHeaders: true
upstream: {idleTimeout: 3600}
downstream: {maxRequestHeadersKb: 8, http2: {maxConcurrentStreams: 7, initialStreamWindowSize: 100000}}`})
	p.check(t, []exchange{
		{name: "within the limit", url: "http://web.test/", headers: append(headerOfKiB(7), "X-Real-IP: 192.0.2.1"), backend: "a",
			backendHeaders: http.Header{"X-Real-Ip": {"127.0.0.1"}}, responseHeaders: http.Header{"X-Envoy-Upstream-Service-Time": nil}},
		{name: "over the limit", url: "http://web.test/", headers: headerOfKiB(8), status: 431},
	})
	const maxStreams, streamWindow = 3, 4
	settings := p.http2Settings(t)
	equal(t, "most streams", settings[maxStreams], 7)
	equal(t, "window of a stream", settings[streamWindow], 100000)

	// A test could not tell a short timeout from the default of ten seconds on a slow machine.
	clusters := envoytest.Send(t, p.Admin, envoytest.Request{Host: "admin", Target: "/config_dump?resource=dynamic_active_clusters"}).Body
	equal(t, "backends have the idle timeout", strings.Contains(clusters, `"idle_timeout": "3600s"`), true)
}

// http2Settings returns those in Envoy's first frame, by their numbers in RFC 9113.
func (p ingressProxy) http2Settings(t *testing.T) map[uint16]uint32 {
	t.Helper()
	conn, err := envoytest.Dial(t, p.address(80), nil)
	must(t, err)
	const preface, noSettings = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", "\x00\x00\x00\x04\x00\x00\x00\x00\x00"
	_, err = io.WriteString(conn, preface+noSettings)
	must(t, err)
	var header [9]byte
	must(t, binary.Read(conn, binary.BigEndian, &header))
	pairs := make([]struct {
		ID    uint16
		Value uint32
	}, header[2]/6)
	must(t, binary.Read(conn, binary.BigEndian, pairs))
	settings := map[uint16]uint32{}
	for _, pair := range pairs {
		settings[pair.ID] = pair.Value
	}
	return settings
}

func TestIngressConfigRetries(t *testing.T) {
	t.Parallel()
	pod := startScriptedPod(t, "a")
	ingressScenario{
		manifests: []string{istioService("a", pod.istioPod)},
		config:    map[string]string{"retry-non-idempotent": "true", "proxy-next-upstream": "http_502", "proxy-next-upstream-tries": "4"},
		objects:   ingresses(ingressOf{name: "web"}),
	}.serve(t).check(t, []exchange{{method: "POST", url: "http://web.test/", headers: answerStatus(502), status: 502, backend: "a"}})
	equal(t, "tries", len(pod.echo.Requests()), 4)
}

func TestIngressConfigAccessLog(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "access.log")
	s := ingressScenario{
		backends: []string{"a"},
		config:   map[string]string{"disable-access-log": "true"},
		objects:  ingresses(ingressOf{name: "quiet"}, ingressOf{name: "logged", nginx: map[string]string{"enable-access-log": "true"}}),
	}
	s.options.Listeners.HTTP.AccessLog = &listener.AccessLog{Path: path, Format: "%REQ(:AUTHORITY)%"}
	p := s.serve(t)
	p.checkVisits(t, []visit{{host: "quiet.test"}, {host: "logged.test"}})
	var logged []byte
	envoytest.Eventually(t, "the last request is logged", func() bool {
		// To reopen the logs flushes them.
		envoytest.Send(t, p.Admin, envoytest.Request{Method: "POST", Host: "admin", Target: "/reopen_logs"})
		logged, _ = os.ReadFile(path) // Envoy may not have made it yet
		return strings.HasSuffix(string(logged), "logged.test\n")
	})
	equal(t, "log", string(logged), "logged.test\n")
}
