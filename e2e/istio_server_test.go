//go:build e2e

package e2e

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func TestIstioServerHosts(t *testing.T) {
	t.Parallel()
	toA := istioAllTo("a.default.svc.cluster.local")
	istioScenario{
		servers: `
- {port: {number: 80, protocol: HTTP}, hosts: [open.test, ./own.test, 'shop/*.shop.test', '*/*.any.test']}
- {port: {number: 8080, protocol: HTTP}, hosts: [narrow.wide.test]}`,
		backends: []string{"a"},
		manifests: []string{
			istioRoutes("own", "own.test, own.shop.test, unlisted.test, '*.wide.test'", toA),
			istioRoutes("shop, namespace: shop", "open.test, www.shop.test, shop.any.test", toA),
			istioRoutes("intruder, namespace: shop", "own.test", "http: [{match: [{uri: {prefix: /intruder}}], directResponse: {status: 418}}]"),
			istioRoutes("private, namespace: shop", "private.any.test", "exportTo: [.]\n"+toA),
			istioRoutes("exported, namespace: shop", "exported.any.test", "exportTo: [default]\n"+toA),
			service("hidden, namespace: shop, annotations: {networking.istio.io/exportTo: .}", "ports: [{port: 80}]"),
			istioRoutes("hidden", "hidden.any.test", istioAllTo("hidden.shop.svc.cluster.local")),
		},
		problems: []model.Reason{model.NotAttached, model.NotAttached, model.ServiceNotFound},
	}.serve(t).check(t, []exchange{
		{url: "http://open.test/", backend: "a"},
		{url: "http://own.test/intruder", backend: "a"},
		{url: "http://www.shop.test/", backend: "a"},
		{url: "http://own.shop.test/", status: 404},
		{url: "http://shop.any.test/", backend: "a"},
		{url: "http://unlisted.test/", status: 404},
		{url: "http://narrow.wide.test:8080/", backend: "a"},
		{url: "http://other.wide.test:8080/", status: 404},
		{url: "http://open.test:8080/", status: 404},
		{url: "http://private.any.test/", status: 404},
		{url: "http://exported.any.test/", backend: "a"},
		{url: "http://hidden.any.test/", status: 500},
	})
}

func TestIstioHTTPSServers(t *testing.T) {
	t.Parallel()
	authority := istioNewAuthority(t)
	files := authority.files("files.test")
	g := istioScenario{
		servers: fmt.Sprintf(`
- {port: {number: 80, protocol: HTTP}, hosts: [www.a.test, '*.secure.test', unrouted.test], tls: {httpsRedirect: true}}
- {port: {number: 80, protocol: HTTP}, hosts: [plain.test]}
- {port: &https {number: 443, protocol: HTTPS}, hosts: [www.a.test], tls: {mode: SIMPLE, credentialName: exact}}
- {port: *https, hosts: ['*.a.test'], tls: {mode: SIMPLE, credentialName: wild}}
- {port: *https, hosts: [www.a.test], tls: {mode: SIMPLE, credentialName: wild}}
- {port: *https, hosts: [broken.a.test], tls: {mode: SIMPLE, credentialName: missing}}
- {port: *https, hosts: [modern.a.test], tls: {mode: SIMPLE, credentialName: wild, minProtocolVersion: TLSV1_3}}
- {port: *https, hosts: [files.test], tls: {mode: SIMPLE, serverCertificate: %q, privateKey: %q}}`, files.Chain, files.Key),
		objects:   []model.Object{authority.secret("exact", "www.a.test", false), authority.secret("wild", "*.a.test", false)},
		backends:  []string{"a"},
		manifests: []string{istioRoutes("web", "'*.a.test', plain.test, files.test, www.secure.test", istioAllTo("a"))},
		problems:  []model.Reason{model.Conflict, model.SecretNotFound},
	}.serve(t)
	g.check(t, []exchange{
		{url: "http://www.a.test/x?q=1", status: 301, location: "https://www.a.test/x?q=1"},
		{name: "a claim to be secure", url: "http://www.a.test/", headers: []string{"X-Forwarded-Proto: https"}, status: 301, location: "https://www.a.test/"},
		{url: "http://www.secure.test/", status: 301, location: "https://www.secure.test/"},
		{url: "http://other.secure.test/", status: 301, location: "https://other.secure.test/"},
		{url: "http://unrouted.test/", status: 301, location: "https://unrouted.test/"},
		{url: "http://plain.test/", backend: "a"},
		{url: "https://www.a.test/", backend: "a", certificate: "www.a.test", backendHeaders: http.Header{"X-Forwarded-Proto": {"https"}}},
		{url: "https://x.a.test/", backend: "a", certificate: "*.a.test"},
		{url: "https://modern.a.test/", backend: "a"},
		{url: "https://files.test/", backend: "a", certificate: "files.test"},
		{name: "another server's host", url: "https://x.a.test/", host: "www.a.test", status: 421},
		{name: "a broken server's host", url: "https://x.a.test/", host: "broken.a.test", status: 421},
	})
	old := envoytest.SNI("modern.a.test")
	old.MaxVersion = tls.VersionTLS12
	for _, refused := range []*tls.Config{old, envoytest.SNI("broken.a.test"), envoytest.SNI("plain.test"), envoytest.SNI("")} {
		equal(t, "backend for the server name "+refused.ServerName, istioAnswerer(t, g.address(443), refused, refused.ServerName), "")
	}
}

func TestIstioMissingFileCostsOnlyItsServer(t *testing.T) {
	t.Parallel()
	authority := istioNewAuthority(t)
	files := authority.files("files.test")
	g := istioScenario{
		servers: fmt.Sprintf(`
- {port: &https {number: 443, protocol: HTTPS}, hosts: [secret.test], tls: {mode: SIMPLE, credentialName: web}}
- {port: *https, hosts: [files.test], tls: {mode: SIMPLE, serverCertificate: %q, privateKey: %q}}
- {port: *https, hosts: [no-key.test], tls: {mode: SIMPLE, serverCertificate: %[1]q, privateKey: %[3]q}}
- {port: *https, hosts: [no-authority.test], tls: {mode: MUTUAL, serverCertificate: %[1]q, privateKey: %[2]q, caCertificates: %[3]q}}`,
			files.Chain, files.Key, files.Key+".missing"),
		objects:   []model.Object{authority.secret("web", "secret.test", false)},
		backends:  []string{"a"},
		manifests: []string{istioRoutes("web", "'*'", istioAllTo("a"))},
		rejected:  true,
	}.serve(t)
	answerer := func(host string) string { return istioAnswerer(t, g.address(443), envoytest.SNI(host), host) }
	// Secrets that were rejected with the bad ones are sent again.
	envoytest.Eventually(t, "the sound servers answer", func() bool { return answerer("secret.test") == "a" && answerer("files.test") == "a" })
	for _, host := range []string{"no-key.test", "no-authority.test"} {
		equal(t, "backend of "+host, answerer(host), "")
	}
	for _, rejection := range g.server.rejected() {
		equal(t, "objects blamed", fmt.Sprint(rejection.Objects), "[Gateway/"+g.proxy.Namespace+"/"+g.proxy.Name+"]")
	}
}
