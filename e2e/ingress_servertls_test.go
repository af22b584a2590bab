//go:build e2e

package e2e

import (
	"crypto/tls"
	"net/http"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

const (
	suiteAES128 = tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256
	suiteAES256 = tls.TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384
	suiteChaCha = tls.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256
	suiteCBC    = tls.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA
)

func serverTLSTests() []annotationTest {
	return []annotationTest{
		{"ciphers", []string{"ssl-ciphers", "ssl-prefer-server-ciphers"}, testCiphers},
		{"TLS in Higress", []string{"ssl-cipher", "tls-min-protocol-version", "tls-max-protocol-version"}, testHigressTLS},
		{"passthrough", []string{"ssl-passthrough"}, testPassthrough},
	}
}

// agreedCipher returns the one that a host picks in TLS 1.2, or 0.
func (p ingressProxy) agreedCipher(t *testing.T, host string, offered ...uint16) uint16 {
	t.Helper()
	config := envoytest.SNI(host)
	config.MaxVersion, config.CipherSuites = tls.VersionTLS12, offered
	conn, err := envoytest.Dial(t, p.address(443), config)
	if err != nil {
		return 0
	}
	return conn.TLS.CipherSuite
}

// ciphersOf returns those of four that a host takes.
func (p ingressProxy) ciphersOf(t *testing.T, host string) string {
	t.Helper()
	var taken []string
	for i, suite := range []uint16{suiteAES128, suiteAES256, suiteChaCha, suiteCBC} {
		if p.agreedCipher(t, host, suite) == suite {
			taken = append(taken, []string{"AES128", "AES256", "ChaCha", "CBC"}[i])
		}
	}
	return strings.Join(taken, " ")
}

// versionsOf returns those that a host takes, such as "1.2 1.3".
func (p ingressProxy) versionsOf(t *testing.T, host string) string {
	t.Helper()
	var taken []string
	for version := uint16(tls.VersionTLS10); version <= tls.VersionTLS13; version++ {
		config := envoytest.SNI(host)
		config.MinVersion, config.MaxVersion = version, version
		if _, err := envoytest.Dial(t, p.address(443), config); err == nil {
			taken = append(taken, strings.TrimPrefix(tls.VersionName(version), "TLS "))
		}
	}
	return strings.Join(taken, " ")
}

func testCiphers(t *testing.T, serve serveIngress) {
	const strongestFirst = "ECDHE-ECDSA-AES256-GCM-SHA384:ECDHE-ECDSA-AES128-GCM-SHA256"
	p := serve(ingressScenario{
		backends: []string{"a"},
		objects: append(ingresses(
			ingressOf{name: "plain", secret: "server"},
			ingressOf{name: "listed", secret: "server", nginx: map[string]string{"ssl-ciphers": strongestFirst}},
			ingressOf{name: "lacking", secret: "server", nginx: map[string]string{"ssl-ciphers": "DHE-RSA-AES128-GCM-SHA256:ECDHE-ECDSA-AES128-SHA"}},
			ingressOf{name: "words", secret: "server", nginx: map[string]string{"ssl-ciphers": "HIGH:!aNULL:!AES128"}},
			ingressOf{name: "kinds", secret: "server", nginx: map[string]string{"ssl-ciphers": "EECDH+AESGCM"}},
			ingressOf{name: "clients", secret: "server", nginx: map[string]string{"ssl-ciphers": strongestFirst, "ssl-prefer-server-ciphers": "false"}},
			ingressOf{name: "invalid", secret: "server", nginx: map[string]string{"ssl-ciphers": "RC4-MD5"}},
			ingressOf{name: "beside-invalid", host: "invalid.test", paths: []string{"/beside a"}},
		), newChainAuthority(t, "root").secret("server", "*.test")),
		problems: []model.Reason{model.Unsupported, model.InvalidValue},
	})
	for host, want := range map[string]string{
		"plain.test": "AES128 AES256 ChaCha", "listed.test": "AES128 AES256", "lacking.test": "CBC", "words.test": "AES256 ChaCha", "kinds.test": "AES128 AES256",
	} {
		equal(t, "ciphers of "+host, p.ciphersOf(t, host), want)
	}
	// Go's client always puts AES-128 first.
	equal(t, "the server's choice", p.agreedCipher(t, "listed.test", suiteAES128, suiteAES256), suiteAES256)
	equal(t, "the client's choice", p.agreedCipher(t, "clients.test", suiteAES128, suiteAES256), suiteAES128)
	equal(t, "versions", p.versionsOf(t, "listed.test"), "1.2 1.3")
	p.check(t, []exchange{
		{url: "https://listed.test/", backend: "a"},
		{url: "https://invalid.test/", status: 503},
		{url: "https://invalid.test/beside", status: 503},
	})
}

func testHigressTLS(t *testing.T, serve serveIngress) {
	p := serve(ingressScenario{
		dialect:  model.Higress,
		backends: []string{"a"},
		objects: append(ingresses(
			ingressOf{name: "plain", secret: "server"},
			ingressOf{name: "cipher", secret: "server", higress: map[string]string{"ssl-cipher": "ECDHE-ECDSA-CHACHA20-POLY1305"}},
			ingressOf{name: "newest", secret: "server", higress: map[string]string{"tls-min-protocol-version": "TLSv1.3"}},
			ingressOf{name: "capped", secret: "server", nginx: map[string]string{"tls-max-protocol-version": "TLSv1.2"}},
			ingressOf{name: "old", secret: "server", higress: map[string]string{"tls-min-protocol-version": "TLSv1.1", "ssl-cipher": "ECDHE-ECDSA-AES128-SHA"}},
			ingressOf{name: "oldest", secret: "server", higress: map[string]string{"tls-max-protocol-version": "TLSv1.1", "ssl-cipher": "ECDHE-ECDSA-AES128-SHA"}},
			ingressOf{name: "crossed", secret: "server", higress: map[string]string{"tls-min-protocol-version": "TLSv1.3", "tls-max-protocol-version": "TLSv1.2"}},
			ingressOf{name: "invalid", secret: "server", higress: map[string]string{"tls-min-protocol-version": "1.3"}},
		), newChainAuthority(t, "root").secret("server", "*.test")),
		problems: []model.Reason{model.InvalidValue, model.InvalidValue},
	})
	equal(t, "ciphers", p.ciphersOf(t, "cipher.test"), "ChaCha")
	for host, want := range map[string]string{"plain.test": "1.2 1.3", "newest.test": "1.3", "capped.test": "1.2", "old.test": "1.1 1.2 1.3", "oldest.test": "1.0 1.1"} {
		equal(t, "versions of "+host, p.versionsOf(t, host), want)
	}
	p.check(t, []exchange{
		{url: "https://newest.test/", backend: "a"},
		{url: "https://crossed.test/", status: 503},
		{url: "https://invalid.test/", status: 503},
	})
}

func testPassthrough(t *testing.T, serve serveIngress) {
	backend := istioNewAuthority(t).tlsPod("secure", "backend.test", tls.NoClientCert)
	passed := map[string]string{"ssl-passthrough": "true"}
	p := serve(ingressScenario{
		backends:  []string{"a"},
		manifests: []string{serviceFor("secure", backend.address)},
		objects: append(ingresses(
			ingressOf{name: "passed", paths: []string{"/other a", "/ secure"}, nginx: passed},
			ingressOf{name: "plain", paths: []string{"/ secure"}, nginx: map[string]string{"ssl-passthrough": "true", "ssl-redirect": "false"}},
			ingressOf{name: "ended", secret: "server", nginx: map[string]string{"ssl-passthrough": "false"}},
			ingressOf{name: "guarded", paths: []string{"/ secure"}, nginx: map[string]string{"ssl-passthrough": "true", "allowlist-source-range": "127.0.0.2"}},
			ingressOf{name: "rootless", paths: []string{"/app secure"}, nginx: passed},
		), newChainAuthority(t, "root").secret("server", "*.test")),
		problems: []model.Reason{model.Conflict, model.InvalidValue},
	})
	p.check(t, []exchange{
		{url: "https://passed.test/other", backend: "secure", certificate: "backend.test", backendHeaders: http.Header{"X-Server-Name": {"passed.test"}, "X-Real-Ip": nil}},
		{url: "https://ended.test/", backend: "a", certificate: "*.test"},
		{name: "by another server name", url: "https://ended.test/", host: "passed.test", status: 421},
		{url: "http://passed.test/", status: 308, location: "https://passed.test/"},
		{url: "http://plain.test/", backend: "secure"},
		{url: "http://guarded.test/", status: 503},
		{url: "http://rootless.test/app", status: 503},
	})
	for _, host := range []string{"guarded.test", "rootless.test"} {
		equal(t, "backend of "+host, p.tryTLS(t, envoytest.SNI(host), envoytest.Request{Host: host, Target: "/app"}).Echo.Backend, "")
	}
}
