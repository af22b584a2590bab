//go:build e2e

package e2e

import (
	"crypto/tls"
	"net/http"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/model"
)

func backendTLSTests() []annotationTest {
	shared := []string{"proxy-ssl-secret", "proxy-ssl-verify", "proxy-ssl-name", "proxy-ssl-server-name"}
	return []annotationTest{
		{"backend TLS", append([]string{"proxy-ssl-protocols", "proxy-ssl-ciphers"}, shared...), testBackendTLS},
		{"backend TLS in Higress", shared, testHigressBackendTLS},
	}
}

// A backendHandshake is an Ingress whose backend speaks TLS.
type backendHandshake struct {
	name, service string
	// settings are words such as "verify=on", for the annotations that start with "proxy-ssl-".
	settings string
	// seen is what the backend learns. Without it, the request must get 503.
	seen http.Header
}

// checkBackendHandshakes adds Services whose certificates are for backend.test, and Secrets with their authority.
func checkBackendHandshakes(t *testing.T, serve serveIngress, s ingressScenario, handshakes []backendHandshake) {
	t.Helper()
	const name = "backend.test"
	root := newChainAuthority(t, "root")
	trusted, old := root.serverConfig(name), root.serverConfig(name)
	trusted.ClientAuth, old.MaxVersion = tls.RequestClientCert, tls.VersionTLS12
	for service, config := range map[string]*tls.Config{
		"trusted": trusted, "old": old, "stranger": newChainAuthority(t, "other").serverConfig(name),
		"chained": root.intermediate("below").serverConfig(name),
	} {
		s.manifests = append(s.manifests, serviceFor(service, startTLSServer(t, http.HandlerFunc(describeConnection), config)))
	}
	trust := root.secret("trust", "")
	s.objects = []model.Object{trust, root.secret("client", "proxy.test")}
	s.options.Backends.SystemCAFile = tempFile(t, "ca.crt", trust.Data["ca.crt"])
	var exchanges []exchange
	for _, h := range handshakes {
		annotations := map[string]string{"backend-protocol": "HTTPS"}
		for setting := range strings.FieldsSeq(h.settings) {
			key, text, _ := strings.Cut(setting, "=")
			annotations["proxy-ssl-"+key] = text
		}
		s.objects = append(s.objects, ingressOf{name: h.name, paths: []string{"/ " + h.service}, nginx: annotations}.object())
		e := exchange{name: h.name, url: "http://" + h.name + ".test/", responseHeaders: h.seen}
		if h.seen == nil {
			e.status = http.StatusServiceUnavailable
		}
		exchanges = append(exchanges, e)
	}
	serve(s).check(t, exchanges)
}

func testBackendTLS(t *testing.T, serve serveIngress) {
	s := ingressScenario{problems: []model.Reason{model.SecretNotFound, model.RefNotPermitted, model.InvalidValue, model.InvalidValue}}
	checkBackendHandshakes(t, serve, s, []backendHandshake{
		{"unchecked", "stranger", "", http.Header{"X-Server-Name": nil, "X-Version": {"TLS 1.3"}}},
		{"secret-alone", "stranger", "secret=default/client", http.Header{}},
		{"client", "trusted", "secret=default/client", http.Header{"X-Client": {"proxy.test"}}},
		{"checked", "trusted", "secret=trust verify=on", http.Header{"X-Client": nil}},
		{"chained", "chained", "secret=trust verify=on", http.Header{}},
		{"wrong-authority", "stranger", "secret=trust verify=on", nil},
		{"system", "trusted", "verify=on", http.Header{}},
		{"not-system", "stranger", "verify=on", nil},
		{"name", "trusted", "secret=client verify=on name=backend.test", http.Header{"X-Server-Name": nil}},
		{"wrong-name", "trusted", "secret=client verify=on name=other.test", nil},
		{"sent-name", "trusted", "name=other.test server-name=on", http.Header{"X-Server-Name": {"other.test"}}},
		{"old", "old", "", http.Header{"X-Version": {"TLS 1.2"}}},
		{"capped", "trusted", "protocols=TLSv1.2", http.Header{"X-Version": {"TLS 1.2"}}},
		{"newest", "old", "protocols=TLSv1.3", nil},
		{"cipher", "old", "ciphers=ECDHE-ECDSA-AES256-GCM-SHA384", http.Header{"X-Cipher": {tls.CipherSuiteName(suiteAES256)}}},
		// These would be answered if they fell back to no check.
		{"missing", "trusted", "secret=missing verify=on", nil},
		{"foreign", "trusted", "secret=other/trust verify=on", nil},
		{"invalid-verify", "trusted", "secret=trust verify=yes", nil},
		{"invalid-protocols", "trusted", "protocols=TLSv2", nil},
	})
}

func testHigressBackendTLS(t *testing.T, serve serveIngress) {
	checkBackendHandshakes(t, serve, ingressScenario{dialect: model.Higress}, []backendHandshake{
		{"unchecked", "stranger", "", http.Header{}},
		{"client", "trusted", "secret=default/client", http.Header{"X-Client": {"proxy.test"}}},
		{"secret-alone", "stranger", "secret=client", nil},
		{"never-off", "stranger", "secret=client verify=off", nil},
		{"sent-name", "trusted", "secret=client name=backend.test server-name=on", http.Header{"X-Server-Name": {"backend.test"}}},
		{"wrong-name", "trusted", "secret=client name=other.test", nil},
	})
}
