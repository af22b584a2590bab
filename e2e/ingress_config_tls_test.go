//go:build e2e

package e2e

import (
	"net/http"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func serveWithTLS(t *testing.T, dialect model.Dialect, config map[string]string, more ...ingressOf) ingressProxy {
	t.Helper()
	root := newChainAuthority(t, "root")
	web := ingressOf{name: "web", paths: []string{"/ a", "/health a"}, secret: "server"}
	return ingressScenario{
		dialect:  dialect,
		backends: []string{"a"},
		config:   config,
		options:  model.Options{Ingress: model.IngressOptions{DefaultCertificate: "default/fallback"}},
		objects:  append(ingresses(append(more, web, ingressOf{name: "plain"})...), root.secret("server", "*.test"), root.secret("fallback", "fallback")),
	}.serve(t)
}

func (p ingressProxy) agreedProtocol(t *testing.T, host string) string {
	t.Helper()
	config := envoytest.SNI(host)
	config.NextProtos = []string{"h2", "http/1.1"}
	conn, err := envoytest.Dial(t, p.address(443), config)
	must(t, err)
	return conn.TLS.NegotiatedProtocol
}

func withHSTS(policy ...string) http.Header { return http.Header{"Strict-Transport-Security": policy} }

func TestIngressConfigTLSDefaults(t *testing.T) {
	t.Parallel()
	p := serveWithTLS(t, model.Nginx, nil)
	p.check(t, []exchange{
		{url: "https://web.test/", backend: "a", responseHeaders: withHSTS("max-age=31536000; includeSubDomains")},
		{url: "http://plain.test/", backend: "a", responseHeaders: withHSTS()},
		{url: "http://web.test/health", status: 308, location: "https://web.test/health"},
		{url: "https://unknown.test/", status: 404, certificate: "fallback"},
	})
	equal(t, "versions", p.versionsOf(t, "web.test"), "1.2 1.3")
	equal(t, "protocol", p.agreedProtocol(t, "web.test"), "h2")
}

func TestIngressConfigTLS(t *testing.T) {
	t.Parallel()
	p := serveWithTLS(t, model.Nginx, map[string]string{
		"hsts-max-age": "600", "hsts-include-subdomains": "false", "hsts-preload": "true", "http-redirect-code": "301", "no-tls-redirect-locations": "/health",
		"ssl-protocols": "TLSv1.2", "ssl-ciphers": "ECDHE-ECDSA-AES256-GCM-SHA384", "ssl-reject-handshake": "true", "use-http2": "false",
	}, ingressOf{name: "own", secret: "server", nginx: map[string]string{"ssl-ciphers": "ECDHE-ECDSA-CHACHA20-POLY1305"}})
	p.check(t, []exchange{
		{url: "https://web.test/", backend: "a", responseHeaders: withHSTS("max-age=600; preload")},
		{url: "http://web.test/", status: 301, location: "https://web.test/"},
		{url: "http://web.test/health", backend: "a"},
	})
	// A host with ciphers of its own keeps the rest.
	for host, ciphers := range map[string]string{"web.test": "AES256", "own.test": "ChaCha"} {
		equal(t, "ciphers of "+host, p.ciphersOf(t, host), ciphers)
		equal(t, "versions of "+host, p.versionsOf(t, host), "1.2")
		equal(t, "protocol of "+host, p.agreedProtocol(t, host), "http/1.1")
	}
	equal(t, "versions of an unknown name", p.versionsOf(t, "unknown.test"), "")
}

func TestIngressConfigWithoutHSTS(t *testing.T) {
	t.Parallel()
	for dialect, config := range map[model.Dialect]map[string]string{model.Nginx: {"hsts": "false", "ssl-redirect": "false"}, model.Higress: nil} {
		serveWithTLS(t, dialect, config).check(t, []exchange{
			{url: "https://web.test/", backend: "a", responseHeaders: withHSTS()},
			{url: "http://web.test/", backend: "a"},
		})
	}
}

func TestIngressConfigForcedRedirect(t *testing.T) {
	t.Parallel()
	serveWithTLS(t, model.Nginx, map[string]string{"force-ssl-redirect": "true", "preserve-trailing-slash": "true"},
		ingressOf{name: "exempt", nginx: map[string]string{"force-ssl-redirect": "false"}},
	).check(t, []exchange{
		{url: "http://plain.test/docs/", status: 308, location: "https://plain.test/docs/"},
		{url: "http://exempt.test/", backend: "a"},
	})
}
