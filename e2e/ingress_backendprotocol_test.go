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

func backendProtocolTests() []annotationTest {
	return []annotationTest{
		{"backend protocols", []string{"backend-protocol"}, testBackendProtocols},
		{"service upstream", []string{"service-upstream"}, testServiceUpstream},
	}
}

// describeConnection answers with what a backend knows of its connection, in headers.
func describeConnection(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Protocol", r.Proto)
	if r.TLS == nil {
		return
	}
	w.Header().Set("X-Version", tls.VersionName(r.TLS.Version))
	w.Header().Set("X-Cipher", tls.CipherSuiteName(r.TLS.CipherSuite))
	if r.TLS.ServerName != "" {
		w.Header().Set("X-Server-Name", r.TLS.ServerName)
	}
	if len(r.TLS.PeerCertificates) > 0 {
		w.Header().Set("X-Client", r.TLS.PeerCertificates[0].Subject.CommonName)
	}
}

func testBackendProtocols(t *testing.T, serve serveIngress) {
	root, handler := newChainAuthority(t, "root"), http.HandlerFunc(describeConnection)
	plain := envoytest.Serve(t, handler)
	speaking := func(name, protocol, service string) ingressOf {
		return ingressOf{name: name, paths: []string{"/ " + service}, secret: "server", nginx: map[string]string{"backend-protocol": protocol, "ssl-redirect": "false"}}
	}
	p := serve(ingressScenario{
		manifests: []string{
			serviceFor("plain", plain), serviceFor("secure", startTLSServer(t, handler, root.serverConfig("backend.test"))),
			service("h2c", "ports: [{port: 80, appProtocol: kubernetes.io/h2c}]"), endpointSlice("h2c", plain),
		},
		objects: append(ingresses(
			speaking("unset", "", "plain"), speaking("by-port", "", "h2c"), speaking("http", "HTTP", "h2c"),
			speaking("https", "https", "secure"), speaking("grpc", "GRPC", "plain"), speaking("grpcs", "GRPCS", "secure"), speaking("http2", "HTTP2", "plain"),
			speaking("auto-plain", "AUTO_HTTP", "plain"), speaking("auto-secure", "AUTO_HTTP", "secure"),
			speaking("never-plain", "HTTPS", "plain"), speaking("fcgi", "FCGI", "plain"), speaking("invalid", "HTPS", "plain"),
		), root.secret("server", "*.test")),
		problems: []model.Reason{model.Unsupported, model.InvalidValue},
	})
	http1, http2 := http.Header{"X-Protocol": {"HTTP/1.1"}}, http.Header{"X-Protocol": {"HTTP/2.0"}}
	p.check(t, []exchange{
		{url: "http://unset.test/", responseHeaders: http1},
		{url: "http://by-port.test/", responseHeaders: http2},
		{url: "http://http.test/", responseHeaders: http1},
		{url: "http://https.test/", responseHeaders: http1},
		{url: "http://grpc.test/", responseHeaders: http2},
		{url: "http://grpcs.test/", responseHeaders: http2},
		{url: "http://http2.test/", responseHeaders: http2},
		{url: "http://auto-plain.test/", responseHeaders: http1},
		{url: "https://auto-plain.test/", status: 503},
		{url: "https://auto-secure.test/", responseHeaders: http1},
		{url: "http://never-plain.test/", status: 503},
		{url: "http://fcgi.test/", status: 503},
		{url: "http://invalid.test/", status: 503},
	})
}

func testServiceUpstream(t *testing.T, serve serveIngress) {
	// The cluster IP is loopback, so the Service's port must be a free one.
	virtual := envoytest.StartBackend(t, "virtual").Address
	manifests := []string{
		service("web", fmt.Sprintf("clusterIP: %s\nports: [{port: %d}]", virtual.Addr(), virtual.Port())), endpointSlice("web", envoytest.StartBackend(t, "pod").Address),
	}
	toWeb := func(name, setting string) model.Object {
		built := ingressOf{name: name, paths: []string{"/ web"}, nginx: map[string]string{"service-upstream": setting}}.object()
		built.Spec.Rules[0].HTTP.Paths[0].Backend.Service.Port.Number = int32(virtual.Port())
		return built
	}
	s := ingressScenario{manifests: manifests, objects: []model.Object{toWeb("on", "true"), toWeb("off", "false"), toWeb("unset", "")}}
	p := serve(s)
	p.check(t, []exchange{{url: "http://on.test/", backend: "virtual"}, {url: "http://unset.test/", backend: "pod"}})

	s.config = map[string]string{"service-upstream": "true"}
	p.apply(t, s.configMap())
	p.check(t, []exchange{{url: "http://off.test/", backend: "pod"}, {url: "http://unset.test/", backend: "virtual"}})
}
