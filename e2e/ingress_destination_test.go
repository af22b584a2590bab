//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func destinationAnnotationTests() []annotationTest {
	return []annotationTest{
		{"destinations", []string{"destination"}, destinations},
		{"rpc", []string{"rpc-destination-name"}, rpcCalls},
	}
}

func bridge(registries ...string) string {
	return object("networking.higress.io/v1", "McpBridge", "default, namespace: higress-system", "registries: ["+strings.Join(registries, ", ")+"]")
}

func staticService(name string, address netip.AddrPort, more string) string {
	return fmt.Sprintf("{type: static, name: %s, domain: '%s', port: 80, %s}", name, address, more)
}

// toDestination returns an Ingress whose backend is the McpBridge.
func toDestination(in ingressOf, destination string) *networkingv1.Ingress {
	built := in.object()
	built.Annotations["higress.io/destination"] = destination
	for i := range built.Spec.Rules[0].HTTP.Paths {
		resource := &corev1.TypedLocalObjectReference{APIGroup: new("networking.higress.io"), Kind: "McpBridge", Name: "default"}
		built.Spec.Rules[0].HTTP.Paths[i].Backend = networkingv1.IngressBackend{Resource: resource}
	}
	return built
}

func destinations(t *testing.T, serve serveIngress) {
	one, two := envoytest.StartBackend(t, "one").Address, envoytest.StartBackend(t, "two").Address
	secure := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { w.Header().Set("X-Name", "to "+r.TLS.ServerName) }))
	t.Cleanup(secure.Close)
	secureAddress := netip.MustParseAddrPort(secure.Listener.Addr().String())
	p := serve(ingressScenario{
		dialect: model.Higress, backends: []string{"a"}, problems: []model.Reason{model.ServiceNotFound, model.RefNotPermitted},
		manifests: []string{bridge(
			staticService("one", one, ""), staticService("two", two, "protocol: HTTP2"), staticService("not-secure", one, "protocol: HTTPS"),
			staticService("secure", secureAddress, "protocol: HTTPS, sni: inner.test"),
			fmt.Sprintf("{type: dns, name: local, domain: localhost, port: %d}", secureAddress.Port()),
		)},
		objects: []model.Object{
			toDestination(ingressOf{name: "split"}, "50% one.static:80\n\n50% two.static\n0% a.default.svc.cluster.local"),
			toDestination(ingressOf{name: "split-canary", host: "split.test", higress: map[string]string{"canary": "true", "canary-weight": "30"}}, "a.default.svc.cluster.local:80"),
			toDestination(ingressOf{name: "two"}, "two.static"),
			toDestination(ingressOf{name: "secure"}, "secure.static"),
			toDestination(ingressOf{name: "scheme"}, "https://local.dns"),
			toDestination(ingressOf{name: "plain"}, "http://not-secure.static"),
			toDestination(ingressOf{name: "absent"}, "absent.static"),
			toDestination(ingressOf{name: "foreign"}, "db.other.svc.cluster.local"),
		},
	})
	equal(t, "backends of the split and its canary", len(p.tally(t, "split.test", 100)), 3)
	equal(t, "protocol", p.responseTo(t, exchange{url: "http://two.test/"}).Echo.Protocol, "HTTP/2.0")
	p.check(t, []exchange{
		{url: "http://secure.test/", responseHeaders: http.Header{"X-Name": {"to inner.test"}}},
		{url: "http://scheme.test/", responseHeaders: http.Header{"X-Name": {"to localhost"}}},
		{url: "http://plain.test/", backend: "one"},
		{url: "http://absent.test/", status: http.StatusServiceUnavailable},
		{url: "http://foreign.test/", status: http.StatusServiceUnavailable},
	})
}

// A received is a request as a backend got it, with its body.
type received struct {
	Method, Target, Host, Body string
	Header                     http.Header
}

func startRecorder(t *testing.T) netip.AddrPort {
	t.Helper()
	return envoytest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short one fails the test
		_ = json.NewEncoder(w).Encode(received{r.Method, r.RequestURI, r.Host, string(body), r.Header})
	}))
}

// post sends a request with a body, and returns it as a recorder got it.
func (p ingressProxy) post(t *testing.T, method, host, target, body string, header http.Header) (status int, got received) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, "http://"+p.address(80).String()+target, strings.NewReader(body))
	must(t, err)
	request.Host, request.Header = host, header
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusOK {
		must(t, json.NewDecoder(response.Body).Decode(&got))
	}
	return response.StatusCode, got
}

const greeterMapping = `dubbo:
  service: com.example.Greeter
  version: 1.0.0
  group: blue
  methods:
  - serviceMethod: find
    httpPath: /users/{id}/x.y
    httpMethods: [GET, DELETE]
    headersAttach: X-Wanted, tri-service-group
    params:
    - {paramSource: PATH, paramKey: id, paramType: java.lang.String}
    - {paramSource: QUERY, paramKey: a b, paramType: java.lang.String}
    - {paramSource: QUERY, paramKey: "n", paramType: long}
    - {paramSource: HEADER, paramKey: X-Flag, paramType: java.lang.Boolean}
    - {paramSource: QUERY, paramKey: list, paramType: java.util.List}
  - serviceMethod: rename
    httpPath: /rename
    httpMethods: [POST]
    params: [{paramSource: BODY, paramKey: user, paramType: com.example.User}, {paramSource: BODY, paramKey: to, paramType: java.lang.String}]
  - {serviceMethod: save, httpPath: /save, httpMethods: [PUT], headersAttach: "*", paramFromEntireBody: {paramType: com.example.User}}`

func rpcCalls(t *testing.T, serve serveIngress) {
	p := serve(ingressScenario{
		dialect: model.Higress, problems: []model.Reason{model.MappingNotFound},
		manifests: []string{
			bridge(staticService("greeter", startRecorder(t), "protocol: tri")),
			object("networking.higress.io/v1", "Http2Rpc", "greeter, namespace: higress-system", greeterMapping),
		},
		objects: []model.Object{
			toDestination(ingressOf{name: "rpc", higress: map[string]string{"rpc-destination-name": "greeter"}}, "greeter.static"),
			toDestination(ingressOf{name: "cors", higress: map[string]string{
				"rpc-destination-name": "greeter", "enable-cors": "true", "cors-allow-origin": "https://app.test",
			}}, "greeter.static"),
			toDestination(ingressOf{name: "absent", higress: map[string]string{"rpc-destination-name": "absent"}}, "greeter.static"),
		},
	})
	for _, c := range []struct {
		method, target, body, flag string
		// status is 200 if zero.
		status            int
		called, arguments string
	}{
		{method: "GET", target: "/users/7/x.y", called: "find", arguments: `["7",null,null,null,null]`},
		{method: "DELETE", target: `/users/a%2Fb+/x.y?a+b=%22,+%5C%0A%C3%A9&n=-12&list=[1,%22x%22]`, flag: "true",
			called: "find", arguments: `["a/b+","\u0022, \u005c\u000aé",-12,true,[1,"x"]]`},
		{method: "GET", target: "/users/7/x.y?list=1,2", called: "find", arguments: `["7",null,null,null,"1,2"]`},
		{method: "GET", target: "/users/7/x.y?n=1,2", status: 400},
		{method: "GET", target: "/users/7/x.y?n=1.5", status: 400},
		{method: "GET", target: "/users/7/x.y", flag: "yes", status: 400},
		{method: "POST", target: "/rename", body: ` {"x": {"to": 1}, "to" : "b\"}", "user": {"tags": [1e3, {}, null]}} `,
			called: "rename", arguments: `[{"tags": [1e3, {}, null]},"b\"}"]`},
		{method: "POST", target: "/rename", called: "rename", arguments: `[null,null]`},
		{method: "POST", target: "/rename", body: `[1]`, status: 400},
		{method: "PUT", target: "/save", body: `{"name": "a"}`, called: "save", arguments: `[{"name": "a"}]`},
		{method: "PUT", target: "/save", body: `{"name": "a"}, "more"`, status: 400},
		{method: "PUT", target: "/save", body: `{"name": "a",}`, status: 400},
		{method: "PUT", target: "/save", body: `"\x"`, status: 400},
		{method: "PUT", target: "/save", body: strings.Repeat("[", 5000) + strings.Repeat("]", 5000), status: 400},
		{method: "GET", target: "/save", status: 404},
		{method: "GET", target: "/users/7/xzy", status: 404},
		{method: "POST", target: "/com.example.Greeter/find", status: 404},
		{method: "PUT", target: "/save/../com.example.Greeter/deleteAll", status: 404},
	} {
		t.Run(c.method+" "+c.target, func(t *testing.T) {
			header := http.Header{"X-Wanted": {"1"}, "X-Other": {"1"}, "Accept": {"text/xml"}, "Tri-Service-Group": {"red"}, "Tri-Service-Timeout": {"1"}}
			if c.flag != "" {
				header.Set("X-Flag", c.flag)
			}
			status, got := p.post(t, c.method, "rpc.test", c.target, c.body, header)
			if equal(t, "status", status, cmp.Or(c.status, http.StatusOK)); c.called == "" {
				return
			}
			equal(t, "call", got.Method+" "+got.Target+" "+got.Body, "POST /com.example.Greeter/"+c.called+" "+c.arguments)
			attached := map[string][2][]string{"find": {{"1"}, nil}, "save": {{"1"}, {"1"}}}[c.called]
			hasHeaders(t, "request", got.Header, http.Header{
				"Content-Type": {"application/json"}, "Tri-Service-Version": {"1.0.0"}, "Tri-Service-Group": {"blue"},
				"Tri-Service-Timeout": nil, "Accept": nil, "X-Wanted": attached[0], "X-Other": attached[1],
			})
		})
	}
	p.check(t, []exchange{
		{method: "OPTIONS", url: "http://cors.test/save", headers: preflightFrom("https://app.test"), responseHeaders: http.Header{allowOrigin: {"https://app.test"}}},
		{method: "OPTIONS", url: "http://cors.test/save", status: http.StatusNotFound},
	})
	_, passedOn := p.post(t, "OPTIONS", "cors.test", "/com.example.Greeter/deleteAll", "", http.Header{"Origin": {"https://other.test"}, "Access-Control-Request-Method": {"POST"}})
	equal(t, "the path of another origin's preflight request", passedOn.Target, "/")
	p.check(t, []exchange{{url: "http://absent.test/com.example.Greeter/find", status: http.StatusServiceUnavailable}})
	p.check(t, []exchange{{url: "http://rpc.test/users/7/x.y", headers: []string{"Connection: Upgrade", "Upgrade: websocket"}, status: http.StatusBadRequest}})
}
