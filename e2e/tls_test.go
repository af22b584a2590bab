//go:build e2e

package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

const httpsListener = "[{name: https, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: ecdsa}, {name: rsa}]}}]"

// bothSecrets returns those that httpsListener names.
func bothSecrets(t *testing.T) []model.Object {
	t.Helper()
	rsaSecret, pair := xdstest.TLSSecret(t, "default", "rsa"), issue(t, rsaKey(t, 2048), nil)
	rsaSecret.Data[corev1.TLSCertKey], rsaSecret.Data[corev1.TLSPrivateKeyKey] = pair.Chain, pair.Key
	return []model.Object{xdstest.TLSSecret(t, "default", "ecdsa", leafName), rsaSecret}
}

func TestServerNames(t *testing.T) {
	t.Parallel()
	mismatched := xdstest.TLSSecret(t, "default", "bad", "bad.a.test")
	wild := xdstest.TLSSecret(t, "default", "wild", "*.a.test")
	mismatched.Data[corev1.TLSPrivateKeyKey] = wild.Data[corev1.TLSPrivateKeyKey]
	g := scenario{
		listeners: `
- {name: exact, port: 443, protocol: HTTPS, hostname: www.a.test, tls: {certificateRefs: [{name: exact}]}}
- {name: wild, port: 443, protocol: HTTPS, hostname: '*.a.test', tls: {certificateRefs: [{name: wild}]}}
- {name: bad, port: 443, protocol: HTTPS, hostname: bad.a.test, tls: {certificateRefs: [{name: bad}]}}
- {name: bare, port: 443, protocol: HTTPS, hostname: bare.a.test, tls: {certificateRefs: [{name: wild}]}}
- {name: any, port: 8443, protocol: HTTPS, tls: {certificateRefs: [{name: wild}]}}
- {name: beside-any, port: 8443, protocol: HTTPS, hostname: www.a.test, tls: {certificateRefs: [{name: exact}]}}`,
		objects:  []model.Object{xdstest.TLSSecret(t, "default", "exact", "www.a.test"), wild, mismatched},
		backends: []string{"exact", "wild", "any"},
		manifests: []string{
			sectionRoute("exact", "exact", "", allTo("exact")),
			sectionRoute("wild", "wild", "", allTo("wild")),
			sectionRoute("any", "any", "", allTo("any")),
		},
		problems: []model.Reason{model.InvalidCertificate},
	}.serve(t)
	g.check(t, []exchange{
		{url: "https://www.a.test/", backend: "exact", certificate: "www.a.test", backendHeaders: http.Header{"X-Forwarded-Proto": {"https"}}},
		{url: "https://WWW.A.test/", backend: "exact", certificate: "www.a.test"},
		{url: "https://x.y.a.test/", backend: "wild", certificate: "*.a.test"},
		{name: "a listener with no route", url: "https://bare.a.test/", status: 404},
		{name: "another host of the listener", url: "https://x.a.test/", host: "y.a.test", backend: "wild"},
		{name: "a narrower listener's host", url: "https://x.a.test/", host: "www.a.test", status: 421},
		{name: "the same with case, dot and port", url: "https://x.a.test/", host: "WWW.a.test.:443", status: 421},
		{name: "a wider listener's host", url: "https://www.a.test/", host: "x.a.test", status: 421},
		{name: "a broken listener's host", url: "https://x.a.test/", host: "bad.a.test", status: 421},
		{name: "nobody's host", url: "https://www.a.test/", host: "b.test", status: 404},
		{name: "no SNI", url: "https://127.0.0.1:8443/", backend: "any"},
		{name: "the catch-all's host", url: "https://www.a.test:8443/", host: "b.test", status: 421},
		{name: "a narrower host on the catch-all", url: "https://b.test:8443/", host: "www.a.test", status: 421},
	})
	for _, serverName := range []string{"bad.a.test", "b.test", ""} {
		if _, err := envoytest.Dial(t, g.address(443), envoytest.SNI(serverName)); err == nil {
			t.Errorf("the server name %q is served", serverName)
		}
	}
}

func TestNegotiation(t *testing.T) {
	t.Parallel()
	g := scenario{listeners: httpsListener, objects: bothSecrets(t), backends: []string{"a"}, manifests: []string{httpRoute("web", "", allTo("a"))}}.serve(t)
	g.checkVersions(t, tls.VersionTLS12, tls.VersionTLS13)

	transport := &http.Transport{TLSClientConfig: envoytest.SNI(leafName), ForceAttemptHTTP2: true}
	defer transport.CloseIdleConnections()
	response, err := (&http.Client{Transport: transport}).Get(fmt.Sprintf("https://%s/", g.address(443)))
	must(t, err)
	must(t, response.Body.Close())
	equal(t, "protocol by ALPN", response.Proto, "HTTP/2.0")
	equal(t, "backend", response.Header.Get(envoytest.BackendHeader), "a")
}

func TestRSABesideECDSA(t *testing.T) {
	t.Parallel()
	s := scenario{listeners: httpsListener, objects: bothSecrets(t)}
	// With TLS 1.3 on, Envoy goes by signature algorithms, which a Go client cannot limit.
	s.options.Listeners.TLS.MaxVersion = "1.2"
	g := s.serve(t)
	for suite, want := range map[uint16]x509.PublicKeyAlgorithm{
		tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256:   x509.RSA,
		tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256: x509.ECDSA,
	} {
		conn, err := g.handshake(t, tls.VersionTLS12, suite)
		must(t, err)
		equal(t, "key for "+tls.CipherSuiteName(suite), conn.TLS.PeerCertificates[0].PublicKeyAlgorithm, want)
	}
}

func TestTLSOptions(t *testing.T) {
	t.Parallel()
	s := scenario{listeners: httpsListener, objects: bothSecrets(t)}
	settings := &s.options.Listeners.TLS
	settings.MinVersion, settings.MaxVersion = "1.1", "1.2"
	settings.Ciphers = []string{"ECDHE-ECDSA-AES256-SHA", "ECDHE-ECDSA-AES128-SHA"}
	g := s.serve(t)
	g.checkVersions(t, tls.VersionTLS11, tls.VersionTLS12)

	conn, err := g.handshake(t, tls.VersionTLS12)
	must(t, err)
	equal(t, "cipher", tls.CipherSuiteName(conn.TLS.CipherSuite), "TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA")
	if _, err := g.handshake(t, tls.VersionTLS12, tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256); err == nil {
		t.Error("a cipher that is not listed is served")
	}
}

func (g gateway) handshake(t *testing.T, version uint16, suites ...uint16) (*envoytest.Conn, error) {
	config := envoytest.SNI(leafName)
	config.MinVersion, config.MaxVersion, config.CipherSuites = version, version, suites
	return envoytest.Dial(t, g.address(443), config)
}

func (g gateway) checkVersions(t *testing.T, lowest, highest uint16) {
	t.Helper()
	for version := uint16(tls.VersionTLS10); version <= tls.VersionTLS13; version++ {
		_, err := g.handshake(t, version)
		equal(t, tls.VersionName(version)+" is served", err == nil, lowest <= version && version <= highest)
	}
}
