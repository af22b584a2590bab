//go:build e2e

package e2e

import (
	"io"
	"net/http"
	"slices"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
)

const (
	// balancerAddress is the one proxy in front that a test trusts.
	balancerAddress = "127.0.0.2"
	// officeAddress is only ever named in headers. The host office.test admits it alone.
	officeAddress = "192.0.2.1"
)

func serveBehindBalancer(t *testing.T, config map[string]string) ingressProxy {
	t.Helper()
	return ingressScenario{
		backends: []string{"a"},
		config:   config,
		objects: append(ingresses(
			ingressOf{name: "web"},
			ingressOf{name: "secure", secret: "server"},
			ingressOf{name: "office", nginx: map[string]string{"allowlist-source-range": officeAddress}},
		), newChainAuthority(t, "root").secret("server", "*.test")),
	}.serve(t)
}

func forwardedClaims() []string {
	return []string{"X-Forwarded-For: " + officeAddress, "X-Forwarded-Proto: https", "X-Forwarded-Host: shop.test", "X-Forwarded-Port: 8443", "X-Real-IP: 192.0.2.9"}
}

// checkClient checks who the backend and the address lists take a request's client for.
func (p ingressProxy) checkClient(t *testing.T, from, want string, headers ...string) http.Header {
	t.Helper()
	told := p.visit(t, visit{host: "web.test", from: from, headers: headers}).Echo.Header
	if got := told.Values("X-Real-Ip"); !slices.Equal(got, []string{want}) {
		t.Errorf("from %s with %q: X-Real-IP = %q, want %s", from, headers, got, want)
	}
	office := visit{host: "office.test", from: from, headers: headers}
	if want != officeAddress {
		office.status = http.StatusForbidden
	}
	p.visit(t, office)
	return told
}

func TestIngressConfigTrustsNoProxyByDefault(t *testing.T) {
	t.Parallel()
	p := serveBehindBalancer(t, nil)
	hasHeaders(t, "request", p.checkClient(t, "127.0.0.3", "127.0.0.3", append(forwardedClaims(), "Proxy: http://proxy.test", "X-Request-ID: own")...), http.Header{
		"X-Forwarded-For": {"127.0.0.3"}, "X-Original-Forwarded-For": {officeAddress}, "X-Forwarded-Host": {"web.test"}, "X-Forwarded-Port": {"80"},
		"X-Forwarded-Proto": {"http"}, "X-Forwarded-Scheme": {"http"}, "X-Scheme": {"http"}, "Proxy": nil, "X-Request-Id": {"own"},
	})
	p.check(t, []exchange{
		{url: "https://secure.test/", backend: "a", backendHeaders: http.Header{"X-Forwarded-Proto": {"https"}, "X-Forwarded-Port": {"443"}, "X-Original-Forwarded-For": nil}},
		{url: "http://secure.test/", headers: forwardedClaims(), status: 308, location: "https://secure.test/"},
	})
}

func TestIngressConfigForwardedHeaders(t *testing.T) {
	t.Parallel()
	p := serveBehindBalancer(t, map[string]string{"use-forwarded-headers": "true"})
	hasHeaders(t, "request", p.checkClient(t, balancerAddress, officeAddress, forwardedClaims()...), http.Header{
		"X-Forwarded-For": {officeAddress}, "X-Forwarded-Host": {"shop.test"}, "X-Forwarded-Port": {"8443"}, "X-Forwarded-Proto": {"https"}, "X-Scheme": {"https"},
	})
	hasHeaders(t, "direct request", p.checkClient(t, "127.0.0.3", "127.0.0.3"), http.Header{
		"X-Forwarded-For": {"127.0.0.3"}, "X-Forwarded-Host": {"web.test"}, "X-Forwarded-Port": {"80"}, "X-Forwarded-Proto": {"http"},
	})
	// All of IPv4 is trusted, so the first address is the client.
	p.checkClient(t, balancerAddress, officeAddress, "X-Forwarded-For: "+officeAddress+", 192.0.2.2")
	p.checkClient(t, balancerAddress, "2001:db8::1", "X-Forwarded-For: 2001:db8::1")
	p.checkClient(t, balancerAddress, balancerAddress, "X-Forwarded-For: unknown")
	p.checkVisits(t, []visit{{host: "secure.test", headers: forwardedClaims()}, {host: "secure.test", status: 308}})
}

func TestIngressConfigTrustedProxies(t *testing.T) {
	t.Parallel()
	p := serveBehindBalancer(t, map[string]string{
		"use-forwarded-headers": "true", "proxy-real-ip-cidr": balancerAddress + ",198.51.100.0/24", "compute-full-forwarded-for": "true",
	})
	chain := "192.0.2.9, " + officeAddress + ", 198.51.100.7"
	hasHeaders(t, "request", p.checkClient(t, balancerAddress, officeAddress, "X-Forwarded-For: "+chain), http.Header{"X-Forwarded-For": {chain + "," + balancerAddress}})
	hasHeaders(t, "direct request", p.checkClient(t, balancerAddress, balancerAddress), http.Header{"X-Forwarded-For": {balancerAddress}})
	p.checkClient(t, balancerAddress, "192.0.2.9", "X-Forwarded-For: "+officeAddress+", 192.0.2.9")
	p.checkClient(t, balancerAddress, "192.0.2.9", "X-Forwarded-For: "+officeAddress, "X-Forwarded-For: 192.0.2.9")
	p.checkClient(t, "127.0.0.3", "127.0.0.3", forwardedClaims()...)
}

func TestIngressConfigRealIP(t *testing.T) {
	t.Parallel()
	p := serveBehindBalancer(t, map[string]string{"enable-real-ip": "true", "proxy-real-ip-cidr": balancerAddress})
	hasHeaders(t, "request", p.checkClient(t, balancerAddress, officeAddress, forwardedClaims()...), http.Header{
		"X-Forwarded-For": {officeAddress}, "X-Forwarded-Host": {"web.test"}, "X-Forwarded-Port": {"80"}, "X-Forwarded-Proto": {"http"},
	})
	p.checkClient(t, "127.0.0.3", "127.0.0.3", forwardedClaims()...)
	p.visit(t, visit{host: "secure.test", from: balancerAddress, headers: forwardedClaims(), status: 308})
}

func TestIngressConfigOtherClientHeader(t *testing.T) {
	t.Parallel()
	p := serveBehindBalancer(t, map[string]string{"use-forwarded-headers": "true", "proxy-real-ip-cidr": balancerAddress, "forwarded-for-header": "CF-Connecting-IP"})
	p.checkClient(t, balancerAddress, officeAddress, "CF-Connecting-IP: "+officeAddress, "X-Forwarded-For: 192.0.2.9")
	p.checkClient(t, balancerAddress, balancerAddress, "X-Forwarded-For: "+officeAddress)
	p.checkClient(t, "127.0.0.3", "127.0.0.3", "CF-Connecting-IP: "+officeAddress)
}

func TestIngressConfigProxyProtocol(t *testing.T) {
	t.Parallel()
	p := serveBehindBalancer(t, map[string]string{"use-proxy-protocol": "true"})
	sendAs := func(client, host string) envoytest.Response {
		conn := p.dialFrom(t, balancerAddress)
		_, err := io.WriteString(conn, "PROXY TCP4 "+client+" 127.0.0.1 40000 80\r\n")
		must(t, err)
		return conn.Send(t, envoytest.Request{Host: host, Headers: forwardedClaims()})
	}
	hasHeaders(t, "request", sendAs("192.0.2.7", "web.test").Echo.Header, http.Header{"X-Real-Ip": {"192.0.2.7"}, "X-Forwarded-For": {"192.0.2.7"}})
	equal(t, "status for the office", sendAs(officeAddress, "office.test").Status, http.StatusOK)
	equal(t, "status for another client", sendAs("192.0.2.7", "office.test").Status, http.StatusForbidden)
	if _, err := p.dialFrom(t, "").Do(envoytest.Request{Host: "web.test"}); err == nil {
		t.Error("a connection without the header is served")
	}
	equal(t, "status over TLS without the header", p.tryTLS(t, envoytest.SNI("secure.test"), envoytest.Request{Host: "secure.test"}).Status, 0)
}
