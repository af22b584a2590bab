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

func TestIstioClientCertificates(t *testing.T) {
	t.Parallel()
	const account = "spiffe://cluster.local/ns/default/sa/client"
	authority := istioNewAuthority(t)
	files := authority.files("files.test")
	g := istioScenario{
		servers: fmt.Sprintf(`
- {port: &https {number: 443, protocol: HTTPS}, hosts: ['*.test'], tls: {mode: SIMPLE, credentialName: whole}}
- {port: *https, hosts: [whole.test], tls: {mode: MUTUAL, credentialName: whole}}
- {port: *https, hosts: [split.test], tls: {mode: MUTUAL, credentialName: split}}
- {port: *https, hosts: [files.test], tls: {mode: MUTUAL, serverCertificate: %q, privateKey: %q, caCertificates: %q}}
- {port: *https, hosts: [no-file.test], tls: {mode: MUTUAL, serverCertificate: %[1]q, privateKey: %[2]q}}
- {port: *https, hosts: [no-authority.test], tls: {mode: MUTUAL, credentialName: bare}}
- {port: *https, hosts: [by-host.test], tls: {mode: MUTUAL, credentialName: whole, subjectAltNames: [client.test]}}
- {port: *https, hosts: [by-uri.test], tls: {mode: MUTUAL, credentialName: whole, subjectAltNames: [%[4]q]}}
- {port: *https, hosts: [optional.test], tls: {mode: OPTIONAL_MUTUAL, credentialName: whole}}
- {port: *https, hosts: [mesh.test], tls: {mode: ISTIO_MUTUAL}}`, files.Chain, files.Key, files.Authority, account),
		objects: []model.Object{
			authority.secret("whole", "*.test", true), authority.secret("bare", "*.test", false),
			authority.secret("split", "*.test", false), authority.secret("split-cacert", "", true),
		},
		options:   model.Options{Mesh: model.MeshOptions{Identity: &model.Identity{Files: &files}}},
		backends:  []string{"a"},
		manifests: []string{istioRoutes("web", "'*'", istioAllTo("a"))},
		problems:  []model.Reason{model.InvalidValue, model.InvalidCertificate},
	}.serve(t)

	clients := []struct {
		name        string
		certificate *tls.Certificate
	}{
		{"none", &tls.Certificate{}},
		{"host", authority.certificate("client.test")},
		{"account", authority.certificate(account)},
		{"stranger", istioNewAuthority(t).certificate("client.test")},
	}
	for host, want := range map[string]string{
		"simple.test":       "[none host account stranger]",
		"whole.test":        "[host account]",
		"split.test":        "[host account]",
		"files.test":        "[host account]",
		"no-file.test":      "[]",
		"no-authority.test": "[]",
		"by-host.test":      "[host]",
		"by-uri.test":       "[account]",
		"optional.test":     "[none host account]",
		"mesh.test":         "[account]",
	} {
		var admitted []string
		for _, client := range clients {
			config := envoytest.SNI(host)
			// Left to itself, Go withholds a certificate whose authority the server does not list.
			config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return client.certificate, nil }
			if istioAnswerer(t, g.address(443), config, host) == "a" {
				admitted = append(admitted, client.name)
			}
		}
		equal(t, "clients that "+host+" admits", fmt.Sprint(admitted), want)
	}
	g.check(t, []exchange{
		{name: "a guarded host by an open server", url: "https://simple.test/", host: "whole.test", status: 421},
		{name: "a closed host by an open server", url: "https://simple.test/", host: "no-authority.test", status: 421},
		{name: "a claimed certificate", url: "https://optional.test/", headers: []string{"X-Forwarded-Client-Cert: URI=" + account},
			backend: "a", backendHeaders: http.Header{"X-Forwarded-Client-Cert": nil}},
	})
}
