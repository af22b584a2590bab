//go:build e2e

package e2e

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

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
- {port: *https, hosts: [mesh.test], tls: {mode: ISTIO_MUTUAL}}`, files.Chain, files.Key, files.CA, account),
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

	config := envoytest.SNI("whole.test")
	config.Certificates = []tls.Certificate{*authority.certificate(account)}
	conn, err := envoytest.Dial(t, g.address(443), config)
	must(t, err)
	told := conn.Send(t, envoytest.Request{Host: "whole.test"}).Echo.Header.Get("X-Forwarded-Client-Cert")
	equal(t, "the backend is told who called, in "+told, strings.Contains(told, "URI="+account), true)
	g.check(t, []exchange{
		{name: "a guarded host by an open server", url: "https://simple.test/", host: "whole.test", status: 421},
		{name: "a closed host by an open server", url: "https://simple.test/", host: "no-authority.test", status: 421},
		{name: "a claimed certificate", url: "https://optional.test/", headers: []string{"X-Forwarded-Client-Cert: URI=" + account},
			backend: "a", backendHeaders: http.Header{"X-Forwarded-Client-Cert": nil}},
	})
}
