//go:build e2e

package e2e

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func backendTLSPolicy(service, validation string) string {
	return object(gatewayAPI, "BackendTLSPolicy", service, "targetRefs: [{group: '', kind: Service, name: "+service+"}]\nvalidation: {"+validation+"}")
}

func (a istioAuthority) configMap(name string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}, Data: map[string]string{"ca.crt": string(a.Certificate)}}
}

func authorityRefs(names ...string) string {
	var refs []string
	for _, name := range names {
		refs = append(refs, "{group: '', kind: ConfigMap, name: "+name+"}")
	}
	return "caCertificateRefs: [" + strings.Join(refs, ", ") + "]"
}

func TestBackendTLSPolicyChecksBackendsAndShowsTheGatewaysCertificate(t *testing.T) {
	t.Parallel()
	ours, other := istioNewAuthority(t), istioNewAuthority(t)
	named, identified := ours.tlsPod("pod", "db.test", tls.RequireAndVerifyClientCert), ours.tlsPod("pod", "spiffe://shop/db", tls.RequireAndVerifyClientCert)
	s := scenario{
		listeners: "[{name: http, port: 80, protocol: HTTP}]\ntls: {backend: {clientCertificateRef: {name: client}}}",
		objects:   []model.Object{ours.configMap("ours"), other.configMap("other"), ours.secret("client", "edge.test", false)},
		problems:  []model.Reason{model.ConfigMapNotFound},
	}
	add := func(name string, address netip.AddrPort, validation string) {
		s.manifests = append(s.manifests, serviceAt(name, address), backendTLSPolicy(name, validation), httpRoute(name, name+".test", allTo(name)))
	}
	add("sound", named.address, "hostname: db.test, "+authorityRefs("other", "ours"))
	add("uri", identified.address, "hostname: db.test, subjectAltNames: [{type: URI, uri: 'spiffe://shop/db'}], "+authorityRefs("ours"))
	add("other-name", named.address, "hostname: web.test, "+authorityRefs("ours"))
	add("other-alt-name", named.address, "hostname: db.test, subjectAltNames: [{type: Hostname, hostname: web.test}], "+authorityRefs("ours"))
	add("other-authority", named.address, "hostname: db.test, "+authorityRefs("other"))
	add("no-authority", envoytest.StartBackend(t, "plain").Address, "hostname: db.test, "+authorityRefs("absent"))
	s.serve(t).check(t, []exchange{
		{url: "http://sound.test/", backend: "pod", backendHeaders: http.Header{"X-Server-Name": {"db.test"}, "X-Client": {"edge.test"}}},
		{url: "http://uri.test/", backend: "pod"},
		{url: "http://other-name.test/", status: 503},
		{url: "http://other-alt-name.test/", status: 503},
		{url: "http://other-authority.test/", status: 503},
		{url: "http://no-authority.test/", status: 503},
	})
}

func TestClientCertificatesAreCheckedByPort(t *testing.T) {
	t.Parallel()
	ours, other := istioNewAuthority(t), istioNewAuthority(t)
	https := func(port string) string {
		return "{name: p" + port + ", port: " + port + ", protocol: HTTPS, hostname: app.test, tls: {certificateRefs: [{name: cert}]}}"
	}
	g := scenario{
		listeners: "[" + https("443") + ", " + https("8443") + ", " + https("8080") + `]
allowedListeners: {namespaces: {from: Same}}
tls:
  frontend:
    default: {validation: {` + authorityRefs("ours") + `}}
    perPort:
    - {port: 8443, tls: {validation: {mode: AllowInsecureFallback, ` + authorityRefs("ours") + `}}}
    - {port: 8080, tls: {validation: {` + authorityRefs("absent") + `}}}`,
		backends: []string{"app"},
		objects:  []model.Object{ours.configMap("ours"), ours.secret("cert", "app.test", false)},
		manifests: []string{
			object(gatewayAPI, "ListenerSet", "team", "parentRef: {name: edge}\nlisteners: ["+strings.Replace(https("443"), "app.test", "team.test", 1)+"]"),
			object(gatewayAPI, "HTTPRoute", "app", "parentRefs: [{name: edge}, {kind: ListenerSet, name: team}]\nrules: "+allTo("app")),
		},
		problems: []model.Reason{model.ConfigMapNotFound},
	}.serve(t)
	for _, c := range []struct {
		port                    uint16
		host                    string
		trusted, foreign, empty string
	}{{443, "app.test", "app", "", ""}, {443, "team.test", "app", "", ""}, {8443, "app.test", "app", "app", "app"}, {8080, "app.test", "", "", ""}} {
		answerer := func(certificate *tls.Certificate) string {
			config := envoytest.SNI(c.host)
			config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return certificate, nil }
			return istioAnswerer(t, g.address(c.port), config, c.host)
		}
		got := [...]string{answerer(ours.certificate("client")), answerer(other.certificate("client")), answerer(&tls.Certificate{})}
		equal(t, fmt.Sprint("answers at ", c.host, ":", c.port), got, [...]string{c.trusted, c.foreign, c.empty})
	}
}
