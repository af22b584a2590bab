//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/listener"
)

func telemetryAnnotationTests() []annotationTest {
	return []annotationTest{
		{"nginx access log", []string{"enable-access-log"}, nginxAccessLog},
		{"nginx traces for all", []string{"enable-opentelemetry", "opentelemetry-operation-name"}, nginxTraces(true)},
		{"nginx traces for some", []string{"enable-opentelemetry", "opentelemetry-operation-name"}, nginxTraces(false)},
	}
}

func nginxAccessLog(t *testing.T, serve serveIngress) {
	quiet := func(name, annotation, value string) ingressOf {
		return ingressOf{name: name, nginx: map[string]string{"enable-access-log": "false", annotation: value}}
	}
	path := filepath.Join(t.TempDir(), "access.log")
	s := ingressScenario{backends: []string{"a"}, objects: ingresses(
		ingressOf{name: "quiet", nginx: map[string]string{"enable-access-log": "false"}},
		ingressOf{name: "neighbour", host: "quiet.test", paths: []string{"/logged a"}},
		quiet("guarded", "allowlist-source-range", "192.0.2.0/24"),
		quiet("moved", "permanent-redirect", "https://new.test/"),
		quiet("forced", "force-ssl-redirect", "true"),
		ingressOf{name: "last", nginx: map[string]string{"enable-access-log": "true"}},
	)}
	s.options.Listeners.HTTP.AccessLog = &listener.AccessLog{Path: path, Format: "%REQ(:AUTHORITY)%%PATH%"}
	p := serve(s)
	p.check(t, []exchange{
		{url: "http://quiet.test/", backend: "a"},
		{url: "http://guarded.test/", status: 403},
		{url: "http://moved.test/", status: 301, location: "https://new.test/"},
		{url: "http://forced.test/", status: 308, location: "https://forced.test/"},
		{url: "http://quiet.test/logged", backend: "a"},
		{url: "http://last.test/", backend: "a"},
	})
	var logged []byte
	envoytest.Eventually(t, "the last request is logged", func() bool {
		envoytest.Send(t, p.Admin, envoytest.Request{Method: "POST", Host: "admin", Target: "/reopen_logs"}) // that flushes them
		logged, _ = os.ReadFile(path)                                                                        // Envoy may not have made it yet
		return strings.HasSuffix(string(logged), "last.test/\n")
	})
	equal(t, "log", string(logged), "quiet.test/logged\nlast.test/\n")
}

func nginxTraces(byDefault bool) func(*testing.T, serveIngress) {
	return func(t *testing.T, serve serveIngress) {
		const operation = "100% checkout"
		collector, exported := startCollector(t, operation)
		p := serve(ingressScenario{
			backends: []string{"a"},
			config: map[string]string{
				"enable-opentelemetry": fmt.Sprint(byDefault), "otlp-collector-host": collector.Addr().String(), "otlp-collector-port": fmt.Sprint(collector.Port()),
			},
			objects: ingresses(
				ingressOf{name: "default"},
				ingressOf{name: "on", nginx: map[string]string{"enable-opentelemetry": "true", "opentelemetry-operation-name": operation}},
				ingressOf{name: "off", nginx: map[string]string{"enable-opentelemetry": "false"}},
			),
		})
		isTraced := func(host string) bool {
			echo := p.responseTo(t, exchange{url: "http://" + host}).Echo
			equal(t, "backend of "+host, echo.Backend, "a")
			return strings.HasSuffix(echo.Header.Get("Traceparent"), "-01")
		}
		for host, want := range map[string]bool{"default.test": byDefault, "on.test": true, "off.test": false} {
			equal(t, host+" is traced", isTraced(host), want)
		}
		// Envoy holds spans back until it has several.
		envoytest.Eventually(t, "the collector has a span of that name", func() bool { return isTraced("on.test") && exported() })
	}
}
