//go:build e2e

package e2e

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"testing"

	"github.com/xdskit/xdskit/model"
)

func TestIstioTLSOrigination(t *testing.T) {
	t.Parallel()
	authority := istioNewAuthority(t)
	files := authority.files("file-client.test")
	open, guarded := authority.tlsPod("open", "backend.test", tls.NoClientCert), authority.tlsPod("guarded", "backend.test", tls.RequireAndVerifyClientCert)
	stranger, plain := istioNewAuthority(t).tlsPod("stranger", "backend.test", tls.NoClientCert), istioEchoPod(t, "plain", "")
	s := istioScenario{
		objects:  []model.Object{authority.secret("trust", "", true), authority.secret("client", "client.test", true)},
		problems: []model.Reason{model.SecretNotFound, model.InvalidValue, model.NoIdentity, model.UnreadableField},
	}
	s.options.Backends.SystemCAFile = files.CA
	var exchanges []exchange
	for _, c := range []struct {
		name string
		pod  istioPod
		tls  string
		// seen is what the backend learns from the handshake. Without it the request must fail.
		seen http.Header
	}{
		{"simple", open, "mode: SIMPLE, credentialName: trust, sni: backend.test", http.Header{"X-Server-Name": {"backend.test"}}},
		{"system", open, "mode: SIMPLE, sni: backend.test", http.Header{}},
		{"wrong-sni", open, "mode: SIMPLE, credentialName: trust, sni: other.test", nil},
		{"backend", open, "mode: SIMPLE, credentialName: trust", http.Header{"X-Server-Name": {"backend.test"}}},
		{"wrong-request-host", open, "mode: SIMPLE, credentialName: trust", nil},
		{"names", open, "mode: SIMPLE, credentialName: trust, sni: other.test, subjectAltNames: [backend.test]", http.Header{"X-Server-Name": {"other.test"}}},
		{"names-alone", open, "mode: SIMPLE, credentialName: trust, subjectAltNames: [backend.test]", http.Header{"X-Server-Name": {"names-alone.test"}}},
		{"wrong-names", open, "mode: SIMPLE, credentialName: trust, sni: backend.test, subjectAltNames: [other.test]", nil},
		{"wrong-authority", stranger, "mode: SIMPLE, credentialName: trust, sni: backend.test", nil},
		{"unchecked", stranger, "mode: SIMPLE, insecureSkipVerify: true", http.Header{}},
		{"mutual", guarded, "mode: MUTUAL, credentialName: client, sni: backend.test", http.Header{"X-Client": {"client.test"}}},
		{"mutual-files", guarded, fmt.Sprintf("mode: MUTUAL, sni: backend.test, clientCertificate: %q, privateKey: %q, caCertificates: %q", files.Chain, files.Key, files.CA),
			http.Header{"X-Client": {"file-client.test"}}},
		{"simple-shows-none", guarded, "mode: SIMPLE, credentialName: client, sni: backend.test", nil},
		{"disabled", plain, "mode: DISABLE", http.Header{}},
		// These would be answered if they fell back to plain text.
		{"missing-secret", plain, "mode: SIMPLE, credentialName: missing", nil},
		{"missing-key", plain, "mode: MUTUAL", nil},
		{"missing-identity", plain, "mode: ISTIO_MUTUAL", nil},
		{"misspelt", plain, "mod: SIMPLE", nil},
	} {
		s.manifests = append(s.manifests, istioHost(c.name), istioPolicy(c.name, "tls: {"+c.tls+"}"), service(c.name, "ports: [{port: 80}]"), endpointSlice(c.name, c.pod.address))
		e := exchange{name: c.name, url: "http://" + c.name + ".test/", backend: c.pod.name, backendHeaders: c.seen}
		if c.seen == nil {
			e.backend, e.status = "", http.StatusServiceUnavailable
		}
		exchanges = append(exchanges, e)
	}
	s.serve(t).check(t, exchanges)
}

func TestIstioTLSToServiceEntry(t *testing.T) {
	t.Parallel()
	authority := istioNewAuthority(t)
	outside := authority.tlsPod("outside", "api.test", tls.NoClientCert).address
	named := http.Header{"X-Server-Name": {"api.test"}}
	istioScenario{
		objects: []model.Object{authority.secret("trust", "", true)},
		manifests: []string{
			istioObject("ServiceEntry", "api", fmt.Sprintf(`hosts: [api.test]
resolution: STATIC
ports: [{number: 80, name: http, protocol: HTTP, targetPort: %d}]
endpoints: [{address: %s}]`, outside.Port(), outside.Addr())),
			istioObject("DestinationRule", "api", "host: api.test\ntrafficPolicy: {portLevelSettings: [{port: {number: 80}, tls: {mode: SIMPLE, credentialName: trust}}]}"),
			istioRoutes("api", "api.test", istioAllTo("api.test")),
			istioRoutes("alias", "alias.test", "http: [{rewrite: {authority: api.test}, route: [{destination: {host: api.test}}]}]"),
		},
	}.serve(t).check(t, []exchange{
		{url: "http://api.test/", backend: "outside", backendHeaders: named},
		{url: "http://api.test:80/", backend: "outside", backendHeaders: named},
		{url: "http://alias.test/", backend: "outside", backendHeaders: named},
	})
}

func TestIstioRuleOnGatewayAPIGateway(t *testing.T) {
	t.Parallel()
	authority := istioNewAuthority(t)
	scenario{
		objects: []model.Object{authority.secret("client", "client.test", true)},
		manifests: []string{
			httpRoute("web", "", allTo("web")),
			istioService("web", authority.tlsPod("web", "web.test", tls.RequireAndVerifyClientCert)),
			istioPolicy("web", "tls: {mode: MUTUAL, credentialName: client, sni: web.test}"),
		},
	}.serve(t).check(t, []exchange{{url: "http://h/", backend: "web", backendHeaders: http.Header{"X-Client": {"client.test"}}}})
}
