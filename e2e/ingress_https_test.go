//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

func httpsAnnotationTests() []annotationTest {
	return []annotationTest{
		{"nginx redirects to HTTPS", []string{"ssl-redirect", "force-ssl-redirect", "preserve-trailing-slash", "use-port-in-redirects"}, nginxRedirectsToHTTPS},
		{"nginx behind a TLS offloader", []string{"force-ssl-redirect"}, nginxBehindOffloader},
		{"higress redirects to HTTPS", []string{"ssl-redirect", "force-ssl-redirect"}, higressRedirectsToHTTPS},
	}
}

func nginxRedirectsToHTTPS(t *testing.T, serve serveIngress) {
	p := serve(ingressScenario{backends: []string{"a", "solver"}, objects: append(ingresses(
		ingressOf{name: "secure", secret: "all"},
		ingressOf{name: "solver", host: "secure.test", paths: []string{"ImplementationSpecific /.well-known/acme-challenge/token solver"}},
		ingressOf{name: "neighbour", host: "secure.test", paths: []string{"/open a"}, nginx: map[string]string{"ssl-redirect": "false"}},
		ingressOf{name: "wild", host: "*.wild.test", secret: "all"},
		ingressOf{name: "plain", nginx: map[string]string{"ssl-redirect": "true"}},
		ingressOf{name: "forced", nginx: map[string]string{"force-ssl-redirect": "true", "ssl-redirect": "false"}},
		ingressOf{name: "slash", nginx: map[string]string{"force-ssl-redirect": "true", "preserve-trailing-slash": "true"}},
		ingressOf{name: "port", nginx: map[string]string{"force-ssl-redirect": "true", "use-port-in-redirects": "true"}},
	), xdstest.TLSSecret(t, "default", "all", "secure.test", "*.wild.test"))})
	p.check(t, []exchange{
		{url: "http://secure.test/a%20b?q=%2F", status: 308, location: "https://secure.test/a%20b?q=%2F"},
		{url: "http://secure.test/", status: 308, location: "https://secure.test/"},
		{url: "http://secure.test/dir/", status: 308, location: "https://secure.test/dir"},
		{name: "unlike in nginx, the slash goes before a query too", url: "http://secure.test/dir/?q=1", status: 308, location: "https://secure.test/dir?q=1"},
		{name: "the port of plain HTTP is dropped", url: "http://secure.test/x", host: "secure.test:8080", status: 308, location: "https://secure.test/x"},
		{name: "a client's word is not taken", url: "http://secure.test/x", headers: []string{"X-Forwarded-Proto: https"}, status: 308, location: "https://secure.test/x"},
		{url: "https://secure.test/x", backend: "a"},
		{url: "http://secure.test/.well-known/acme-challenge/token", backend: "solver"},
		{url: "http://secure.test/open", backend: "a"},
		{url: "http://x.wild.test/x", status: 308, location: "https://x.wild.test/x"},
		{name: "without a certificate", url: "http://plain.test/", backend: "a"},
		{url: "http://forced.test/x", status: 308, location: "https://forced.test/x"},
		{url: "http://slash.test/dir/", status: 308, location: "https://slash.test/dir/"},
		{url: "http://port.test/x", host: "port.test:8080", status: 308, location: fmt.Sprintf("https://port.test:%d/x", p.ports[443])},
	})
}

func nginxBehindOffloader(t *testing.T, serve serveIngress) {
	secure := []string{"X-Forwarded-For: 192.0.2.1", "X-Forwarded-Proto: https"}
	serve(ingressScenario{
		backends: []string{"a", "canary"},
		config:   map[string]string{"use-forwarded-headers": "true", "http-redirect-code": "301"},
		objects: ingresses(
			ingressOf{name: "forced", nginx: map[string]string{"force-ssl-redirect": "true"}},
			ingressOf{name: "canary", host: "forced.test", paths: []string{"/ canary"}, nginx: map[string]string{"canary": "true", "canary-by-header": "X-Canary"}},
			ingressOf{name: "root", nginx: map[string]string{"app-root": "/app", "from-to-www-redirect": "true"}},
		),
	}).check(t, []exchange{
		{name: "it ended TLS", url: "http://forced.test/x", headers: secure, backend: "a"},
		{name: "it did not", url: "http://forced.test/x", headers: []string{"X-Forwarded-For: 192.0.2.1", "X-Forwarded-Proto: http"}, status: 301, location: "https://forced.test/x"},
		{name: "it does not say", url: "http://forced.test/x", status: 301, location: "https://forced.test/x"},
		{name: "a canary is no way round", url: "http://forced.test/x", headers: []string{"X-Canary: always"}, status: 301, location: "https://forced.test/x"},
		{name: "a canary is reached", url: "http://forced.test/x", headers: append([]string{"X-Canary: always"}, secure...), backend: "canary"},
		{name: "app-root keeps its scheme", url: "http://root.test/", headers: secure, status: 302, location: "https://root.test/app"},
		{name: "a twin keeps its scheme", url: "http://www.root.test/x", headers: secure, status: 301, location: "https://root.test/x"},
	})
}

func higressRedirectsToHTTPS(t *testing.T, serve serveIngress) {
	serve(ingressScenario{dialect: model.Higress, backends: []string{"a"}, objects: append(ingresses(
		ingressOf{name: "secure", secret: "all"},
		ingressOf{name: "asked", secret: "all", nginx: map[string]string{"ssl-redirect": "true"}},
		ingressOf{name: "plain", higress: map[string]string{"ssl-redirect": "true"}},
		ingressOf{name: "forced", higress: map[string]string{"force-ssl-redirect": "true"}},
	), xdstest.TLSSecret(t, "default", "all", "secure.test", "asked.test"))}).check(t, []exchange{
		{name: "it is off unless set", url: "http://secure.test/", backend: "a"},
		{url: "http://asked.test/dir/", status: 308, location: "https://asked.test/dir/"},
		{url: "https://asked.test/dir/", backend: "a"},
		{name: "it needs no certificate", url: "http://plain.test/x", status: 308, location: "https://plain.test/x"},
		{url: "http://forced.test/x?q=1", status: 308, location: "https://forced.test/x?q=1"},
	})
}
