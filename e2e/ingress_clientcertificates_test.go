//go:build e2e

package e2e

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func clientCertificateTests() []annotationTest {
	return []annotationTest{
		{"client certificates", []string{"auth-tls-secret", "auth-tls-verify-client", "auth-tls-verify-depth", "auth-tls-match-cn", "auth-tls-error-page"}, testClientCertificates},
		{"client certificate headers", []string{"auth-tls-pass-certificate-to-upstream"}, testClientCertificateHeaders},
		{"client certificates hold", []string{"auth-tls-secret"}, func(t *testing.T, serve serveIngress) { testClientCertificatesHold(t, serve, model.Nginx) }},
		{"client certificates hold in Higress", []string{"auth-tls-secret"}, func(t *testing.T, serve serveIngress) { testClientCertificatesHold(t, serve, model.Higress) }},
	}
}

// presenting returns a client's configuration. Left to itself, Go withholds a certificate whose
// authority the server does not list.
func presenting(serverName string, certificate *tls.Certificate) *tls.Config {
	config := envoytest.SNI(serverName)
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return certificate, nil }
	return config
}

// tryTLS returns a zero response if the handshake fails. In TLS 1.3, only a request shows that.
func (p ingressProxy) tryTLS(t *testing.T, config *tls.Config, request envoytest.Request) envoytest.Response {
	t.Helper()
	conn, err := envoytest.Dial(t, p.address(443), config)
	if err != nil {
		return envoytest.Response{}
	}
	response, _ := conn.Do(request)
	return response
}

// checkingClients returns an Ingress with the Secrets "server" and "clients", and pairs of more names and values.
func checkingClients(name string, more ...string) ingressOf {
	annotations := map[string]string{"auth-tls-secret": "default/clients"}
	for i := 0; i < len(more); i += 2 {
		annotations[more[i]] = more[i+1]
	}
	return ingressOf{name: name, secret: "server", nginx: annotations}
}

func testClientCertificates(t *testing.T, serve serveIngress) {
	root := newChainAuthority(t, "root")
	below := root.intermediate("below")
	none, ann, bob := &tls.Certificate{}, root.leaf("ann"), root.leaf("bob")
	stranger := newChainAuthority(t, "other").leaf("ann")
	const errorPage = "https://help.test/certificates"
	p := serve(ingressScenario{
		backends: []string{"a"},
		objects: append(ingresses(
			checkingClients("on"),
			checkingClients("off", "auth-tls-verify-client", "off"),
			checkingClients("optional", "auth-tls-verify-client", "optional"),
			checkingClients("no-ca", "auth-tls-verify-client", "optional_no_ca"),
			checkingClients("shallow", "auth-tls-verify-depth", "0"),
			checkingClients("deep", "auth-tls-verify-depth", "2"),
			checkingClients("subject", "auth-tls-match-cn", "CN=(ann|cyd),"),
			checkingClients("optional-subject", "auth-tls-match-cn", "^CN=ann,", "auth-tls-verify-client", "optional"),
			checkingClients("revoking", "auth-tls-secret", "revoking"),
			checkingClients("page", "auth-tls-error-page", errorPage),
			checkingClients("optional-page", "auth-tls-error-page", errorPage, "auth-tls-verify-client", "optional"),
		), root.secret("server", "*.test"), root.secret("clients", ""), root.revoking("revoking", bob)),
	})
	clients := []*tls.Certificate{none, ann, bob, below.leaf("cyd"), below.intermediate("lowest").leaf("dee"), stranger}
	for host, want := range map[string]string{
		// The statuses with no certificate, ann's, bob's, one and two intermediates, and another authority's. 0 is a failed handshake.
		"on.test":               "[0 200 200 200 0 0]",
		"off.test":              "[200 200 200 200 200 200]",
		"optional.test":         "[200 200 200 200 0 0]",
		"no-ca.test":            "[200 200 200 200 200 200]",
		"shallow.test":          "[0 200 200 0 0 0]",
		"deep.test":             "[0 200 200 200 200 0]",
		"subject.test":          "[0 200 403 200 0 0]",
		"optional-subject.test": "[403 200 403 403 0 0]",
		"page.test":             "[302 200 200 200 302 302]",
		"optional-page.test":    "[200 200 200 200 302 302]",
	} {
		var statuses []int
		for _, client := range clients {
			// The forged subject must count for nothing.
			statuses = append(statuses, p.tryTLS(t, presenting(host, client), envoytest.Request{Host: host, Headers: []string{"ssl-client-subject-dn: CN=ann,O=shop"}}).Status)
		}
		equal(t, "statuses of "+host, fmt.Sprint(statuses), want)
	}
	for client, want := range map[*tls.Certificate]int{ann: 200, bob: 0} {
		equal(t, "status with a revocation list", p.tryTLS(t, presenting("revoking.test", client), envoytest.Request{Host: "revoking.test"}).Status, want)
	}
	p.check(t, []exchange{{url: "https://page.test/cart?a=1", status: 302, location: errorPage}})

	// Envoy does not know of a resumed session whether its certificate was valid.
	for _, host := range []string{"page.test", "optional.test", "on.test"} {
		returning := presenting(host, ann)
		returning.ClientSessionCache = tls.NewLRUClientSessionCache(1)
		for range 2 {
			got := p.tryTLS(t, returning, envoytest.Request{Host: host})
			equal(t, "verdict on a returning client of "+host, got.Echo.Header.Get("Ssl-Client-Verify"), "SUCCESS")
		}
	}
}

func testClientCertificateHeaders(t *testing.T, serve serveIngress) {
	root := newChainAuthority(t, "root")
	ann := root.leaf("ann")
	p := serve(ingressScenario{
		backends: []string{"a"},
		objects: append(ingresses(
			checkingClients("on"),
			checkingClients("passed", "auth-tls-pass-certificate-to-upstream", "true", "auth-tls-verify-client", "optional_no_ca", "ssl-redirect", "false"),
		), root.secret("server", "*.test"), root.secret("clients", "")),
	})
	forged := []string{"ssl-client-verify: SUCCESS", "ssl-client-subject-dn: CN=root", "ssl-client-issuer-dn: CN=forged", "ssl-client-cert: forged", "ssl-client-cert: twice"}
	told := func(host string, client *tls.Certificate) http.Header {
		return p.tryTLS(t, presenting(host, client), envoytest.Request{Host: host, Headers: forged}).Echo.Header
	}
	hasHeaders(t, "valid client's", told("on.test", ann), http.Header{
		"Ssl-Client-Verify": {"SUCCESS"}, "Ssl-Client-Subject-Dn": {"CN=ann,O=shop"}, "Ssl-Client-Issuer-Dn": {"CN=root"}, "Ssl-Client-Cert": nil,
	})
	hasHeaders(t, "anonymous client's", told("passed.test", &tls.Certificate{}), http.Header{
		"Ssl-Client-Verify": {"NONE"}, "Ssl-Client-Subject-Dn": nil, "Ssl-Client-Issuer-Dn": nil, "Ssl-Client-Cert": nil,
	})
	hasHeaders(t, "stranger's", told("passed.test", newChainAuthority(t, "other").leaf("eve")), http.Header{
		"Ssl-Client-Verify": {"FAILED"}, "Ssl-Client-Subject-Dn": {"CN=eve,O=shop"}, "Ssl-Client-Issuer-Dn": {"CN=other"},
	})
	passed := told("passed.test", ann)
	certificate, err := url.PathUnescape(strings.Join(passed.Values("Ssl-Client-Cert"), ","))
	must(t, err)
	equal(t, "certificate at the backend", certificate, string(pemBlock("CERTIFICATE", ann.Leaf.Raw)))
	equal(t, "verdict on it", passed.Get("Ssl-Client-Verify"), "SUCCESS")
	p.check(t, []exchange{{url: "http://passed.test/", headers: forged, backend: "a", backendHeaders: http.Header{
		"Ssl-Client-Verify": nil, "Ssl-Client-Subject-Dn": nil, "Ssl-Client-Issuer-Dn": nil, "Ssl-Client-Cert": nil,
	}}})
}

// The check is part of one server name's handshake, so there must be no other way to the host's paths.
func testClientCertificatesHold(t *testing.T, serve serveIngress, dialect model.Dialect) {
	root, other := newChainAuthority(t, "root"), newChainAuthority(t, "other")
	onHost := func(in ingressOf, host, path string) ingressOf {
		in.host, in.paths, in.created = host, []string{path + " a"}, 2021
		return in
	}
	bank := checkingClients("bank", "ssl-redirect", "false")
	bank.created = 2020
	p := serve(ingressScenario{
		dialect:  dialect,
		backends: []string{"a"},
		options:  model.Options{Ingress: model.IngressOptions{DefaultCertificate: "default/server"}},
		objects: append(ingresses(
			bank,
			onHost(ingressOf{name: "neighbour", nginx: map[string]string{"ssl-redirect": "false"}}, "bank.test", "/neighbour"),
			onHost(checkingClients("rival", "auth-tls-secret", "others"), "bank.test", "/rival"),
			onHost(checkingClients("wildcard"), "*.wild.test", "/"),
			checkingClients("other", "auth-tls-secret", "others"),
			ingressOf{name: "open", secret: "server"},
			checkingClients("missing", "auth-tls-secret", "missing"),
			onHost(ingressOf{name: "beside-missing"}, "missing.test", "/beside"),
			checkingClients("foreign", "auth-tls-secret", "other/clients"),
		), root.secret("server", "*.test"), root.secret("clients", ""), other.secret("others", "")),
		problems: []model.Reason{model.Conflict, model.SecretNotFound, model.RefNotPermitted},
	})
	none, ann, eve := &tls.Certificate{}, root.leaf("ann"), other.leaf("eve")
	for _, c := range []struct {
		serverName   string
		client       *tls.Certificate
		host, target string
		status       int
	}{
		{"bank.test", ann, "bank.test", "/", 200},
		{"bank.test", ann, "bank.test", "/neighbour", 200},
		{"bank.test", none, "bank.test", "/neighbour", 0},
		{"bank.test", ann, "bank.test", "/rival", 503},
		{"bank.test", eve, "bank.test", "/rival", 0},
		{"bank.test", ann, "other.test", "/", 421},
		{"other.test", eve, "other.test", "/", 200},
		{"other.test", eve, "bank.test", "/", 421},
		{"open.test", none, "bank.test", "/", 421},
		{"open.test", none, "BANK.test.:443", "/neighbour", 421},
		{"unknown.test", none, "bank.test", "/", 421},
		{"", none, "bank.test", "/", 421},
		{"x.wild.test", ann, "x.wild.test", "/", 200},
		{"x.wild.test", none, "x.wild.test", "/", 0},
		{"open.test", none, "x.wild.test", "/", 421},
		{"missing.test", ann, "missing.test", "/", 503},
		{"open.test", none, "missing.test", "/beside", 503},
		{"foreign.test", ann, "foreign.test", "/", 503},
	} {
		got := p.tryTLS(t, presenting(c.serverName, c.client), envoytest.Request{Host: c.host, Target: c.target})
		equal(t, fmt.Sprintf("status of %s%s by the server name %q", c.host, c.target, c.serverName), got.Status, c.status)
	}
	equal(t, "status of a websocket", p.tryTLS(t, presenting("bank.test", ann), envoytest.Request{Host: "bank.test", Headers: asWebsocket()}).Status, 101)
	p.check(t, []exchange{
		{url: "http://bank.test/", status: 403},
		{url: "http://bank.test/neighbour", status: 403},
		{name: "a claim of HTTPS", url: "http://bank.test/", headers: []string{"X-Forwarded-Proto: https", "ssl-client-verify: SUCCESS"}, status: 403},
		{name: "a plain websocket", url: "http://bank.test/", headers: asWebsocket(), status: 403},
		{url: "http://missing.test/beside", status: 503},
	})
}
