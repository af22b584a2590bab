//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func authServiceTests() []annotationTest {
	return []annotationTest{
		{"auth verdicts", []string{"auth-url", "auth-response-headers", "auth-signin", "auth-signin-redirect-param", "auth-always-set-cookie"}, testAuthVerdicts},
		{"auth questions", []string{"auth-url", "auth-method", "auth-proxy-set-headers", "auth-request-redirect"}, testAuthQuestions},
		{"auth connections", []string{"auth-keepalive", "auth-keepalive-requests", "auth-keepalive-timeout"}, testAuthConnections},
		{"global auth", []string{"enable-global-auth"}, testGlobalAuth},
	}
}

// authURL is that of the Service of an authService.
const authURL = "http://auth.default.svc.cluster.local/check"

// An authService answers with the status in a request's X-Verdict, and by default with 401.
// It sets two cookies, and gives the user that X-Token names.
type authService struct {
	address netip.AddrPort
	last    atomic.Pointer[authQuestion]
}

type authQuestion struct {
	envoytest.Echo
	body string
}

func startAuthService(t *testing.T) *authService {
	t.Helper()
	a := &authService{}
	a.address = envoytest.Serve(t, a)
	return a
}

func (a *authService) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a part of one is as wrong as all
	a.last.Store(&authQuestion{envoytest.Echo{Method: r.Method, Host: r.Host, Target: r.RequestURI, Header: r.Header.Clone(), Peer: r.RemoteAddr}, string(body)})
	status, err := strconv.Atoi(cmp.Or(r.Header.Get("X-Verdict"), "401"))
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	if user := r.Header.Get("X-Token"); user != "" {
		w.Header()["X-User"], w.Header()["X-Groups"], w.Header()["X-Unlisted"] = []string{user}, []string{"staff", "ops"}, []string{"1"}
	}
	w.Header()["Set-Cookie"] = authCookies()
	w.Header().Set("WWW-Authenticate", "Bearer")
	w.WriteHeader(status)
}

func authCookies() []string { return []string{"session=1", "theme=2"} }

func (a *authService) manifest() string { return serviceFor("auth", a.address) }

// askedFor returns what the service is asked about a request, which it admits.
func (a *authService) askedFor(t *testing.T, p ingressProxy, request envoytest.Request) authQuestion {
	t.Helper()
	a.last.Store(&authQuestion{})
	request.Headers = verdict(200, request.Headers...)
	equal(t, "status of "+request.Host, p.dialFrom(t, "127.0.0.2").Send(t, request).Status, http.StatusOK)
	return *a.last.Load()
}

func verdict(status int, headers ...string) []string {
	return append([]string{fmt.Sprint("X-Verdict: ", status)}, headers...)
}

func testAuthVerdicts(t *testing.T, serve serveIngress) {
	auth := startAuthService(t)
	refusing := envoytest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	paths := []string{"/ a", "/refusing refusing"}
	p := serve(ingressScenario{
		backends:  []string{"a"},
		manifests: []string{auth.manifest(), serviceFor("refusing", refusing), service("empty", "ports: [{port: 80}]")},
		objects: ingresses(
			ingressOf{name: "web", paths: paths, nginx: map[string]string{"auth-url": authURL, "auth-response-headers": "X-User, x-groups"}},
			ingressOf{name: "cookies", paths: paths, nginx: map[string]string{"auth-url": authURL, "auth-always-set-cookie": "true"}},
			ingressOf{name: "signin", paths: paths, nginx: map[string]string{"auth-url": authURL, "auth-signin": "https://login.test/start"}},
			ingressOf{name: "param", nginx: map[string]string{"auth-url": authURL, "auth-signin": "https://login.test/start?app=1", "auth-signin-redirect-param": "next"}},
			ingressOf{name: "written", nginx: map[string]string{"auth-url": authURL, "auth-signin": "https://$host/oauth2/start?rd=$escaped_request_uri"}},
			ingressOf{name: "dead", nginx: map[string]string{"auth-url": "http://" + freeAddress(t).String(), "auth-signin": "https://login.test/"}},
			ingressOf{name: "empty", nginx: map[string]string{"auth-url": "http://empty.default.svc/"}},
			ingressOf{name: "missing", nginx: map[string]string{"auth-url": "http://missing.default.svc.cluster.local/"}},
			ingressOf{name: "invalid", nginx: map[string]string{"auth-url": "auth/check"}},
			ingressOf{name: "variable", nginx: map[string]string{"auth-url": "http://$http_x_auth/check"}},
			ingressOf{name: "wildcard", host: "*.wild.test", nginx: map[string]string{"auth-url": "http://$host/check"}},
		),
		problems: []model.Reason{model.ServiceNotFound, model.InvalidValue, model.InvalidValue, model.Unsupported},
	})
	p.checkVisits(t, []visit{
		{host: "web.test", headers: verdict(202)},
		{host: "web.test", headers: verdict(204)},
		{host: "web.test", headers: verdict(302), status: 500},
		{host: "web.test", headers: verdict(404), status: 500},
		{host: "web.test", headers: verdict(503), status: 500},
		{host: "web.test", headers: []string{"X-Verdict: hang up"}, status: 500},
		{host: "web.test", headers: asWebsocket(), status: 401},
		{host: "web.test", headers: asWebsocket(verdict(200)...), status: 101},
		{host: "dead.test", headers: verdict(200), status: 500},
		{host: "dead.test", headers: asWebsocket(), status: 500},
		{host: "empty.test", headers: verdict(200), status: 500},
		{host: "missing.test", headers: verdict(200), status: 503},
		{host: "invalid.test", headers: verdict(200), status: 503},
		{host: "variable.test", headers: verdict(200), status: 503},
		{host: "x.wild.test", headers: verdict(200), status: 503},
	})
	cookies, noCookies := http.Header{"Set-Cookie": authCookies()}, http.Header{"Set-Cookie": nil}
	p.check(t, []exchange{
		{name: "vouched for", url: "http://web.test/", headers: verdict(200, "X-Token: ann", "X-User: root"), backend: "a",
			backendHeaders: http.Header{"X-User": {"ann"}, "X-Groups": {"staff", "ops"}, "X-Unlisted": nil}, responseHeaders: cookies},
		{name: "not vouched for", url: "http://web.test/", headers: verdict(200, "X-User: root", "X-User: admin", "X_User: root"), backend: "a",
			backendHeaders: http.Header{"X-User": nil, "X_user": nil}},
		{name: "unknown", url: "http://web.test/", status: 401, responseHeaders: http.Header{"Www-Authenticate": {"Bearer"}, "Set-Cookie": nil}},
		{name: "forbidden", url: "http://web.test/", headers: verdict(403), status: 403, responseHeaders: noCookies},
		{name: "a backend's error", url: "http://web.test/refusing", headers: verdict(200), status: 401, responseHeaders: noCookies},
		{name: "cookies with a refusal", url: "http://cookies.test/", headers: verdict(403), status: 403, responseHeaders: cookies},
		{name: "cookies with a backend's error", url: "http://cookies.test/refusing", headers: verdict(200), status: 401, responseHeaders: cookies},
		{url: "http://signin.test/cart?a=1&b=%20", status: 302, location: "https://login.test/start?rd=http://signin.test%2Fcart%3Fa%3D1%26b%3D%2520", responseHeaders: cookies},
		{name: "forbidden, with a sign-in page", url: "http://signin.test/", headers: verdict(403), status: 403},
		{name: "a backend's own 401", url: "http://signin.test/refusing", headers: verdict(200), status: 401},
		{url: "http://param.test/cart", status: 302, location: "https://login.test/start?app=1&next=http://param.test%2Fcart"},
		{url: "http://written.test/cart", status: 302, location: "https://written.test/oauth2/start?rd=%2Fcart"},
	})
}

func testAuthQuestions(t *testing.T, serve serveIngress) {
	auth := startAuthService(t)
	secure := startTLSServer(t, auth, newChainAuthority(t, "auth").serverConfig("auth.test"))
	p := serve(ingressScenario{
		backends:  []string{"a"},
		manifests: []string{auth.manifest()},
		objects: append(ingresses(
			ingressOf{name: "web", nginx: map[string]string{"auth-url": authURL + "?app=1"}},
			ingressOf{name: "tuned", nginx: map[string]string{
				"auth-url": "http://auth.default.svc/check$request_uri", "auth-method": "POST", "auth-request-redirect": "https://$host/back", "auth-proxy-set-headers": "asked",
			}},
			ingressOf{name: "own-host", host: "localhost", nginx: map[string]string{"auth-url": fmt.Sprintf("http://$host:%d/check", auth.address.Port())}},
			ingressOf{name: "secure", nginx: map[string]string{"auth-url": "https://" + secure.String() + "/secure"}},
			ingressOf{name: "missing", nginx: map[string]string{"auth-url": authURL, "auth-proxy-set-headers": "missing"}},
		), configMapWith("asked", map[string]string{
			"Host": "auth.test", "X-Fixed": "100%", "X-Line": "$request_method $scheme $host $uri$is_args$args",
			"X-Parts": "$remote_addr $arg_b $cookie_id $http_x_token $namespace/$ingress_name", "X-Absent": "$http_x_nothing",
		})),
		problems: []model.Reason{model.ConfigMapNotFound},
	})

	got := auth.askedFor(t, p, envoytest.Request{Method: "DELETE", Host: "web.test", Target: "/cart?a=1", Headers: []string{
		"Cookie: id=7", "Authorization: Bearer x", "X-Original-URL: http://forged/", "X-Original-Method: GET", "X-Real-IP: 127.0.0.9", "X-Forwarded-For: 127.0.0.9",
	}})
	equal(t, "question", got.Method+" "+got.Host+got.Target, "GET auth.default.svc.cluster.local/check?app=1")
	hasHeaders(t, "question", got.Header, http.Header{
		"Cookie": {"id=7"}, "Authorization": {"Bearer x"}, "X-Original-Url": {"http://web.test/cart?a=1"}, "X-Original-Method": {"DELETE"},
		"X-Real-Ip": {"127.0.0.2"}, "X-Forwarded-For": {"127.0.0.2"}, "X-Auth-Request-Redirect": {"/cart?a=1"},
	})

	got = auth.askedFor(t, p, envoytest.Request{Host: "tuned.test", Target: "/cart?ab=1&b=2", Headers: []string{"Cookie: uid=6; id=7", "X-Token: ann", "X-Absent: forged"}})
	equal(t, "tuned question", got.Method+" "+got.Host+got.Target, "POST auth.test/check/cart?ab=1&b=2")
	hasHeaders(t, "tuned question", got.Header, http.Header{
		"X-Auth-Request-Redirect": {"https://tuned.test/back"}, "X-Fixed": {"100%"}, "X-Line": {"GET http tuned.test /cart?ab=1&b=2"},
		"X-Parts": {"127.0.0.2 2 7 ann default/tuned"}, "X-Absent": nil,
	})

	equal(t, "question at the rule's own host", auth.askedFor(t, p, envoytest.Request{Host: "localhost"}).Host, "localhost")
	equal(t, "question over TLS", auth.askedFor(t, p, envoytest.Request{Host: "secure.test"}).Target, "/secure")
	p.visit(t, visit{host: "missing.test", headers: verdict(200), status: 503})

	// A body that comes while the service is asked must wait, whatever its size.
	upload, err := http.NewRequestWithContext(t.Context(), http.MethodPut, "http://"+p.address(80).String(), strings.NewReader(strings.Repeat("x", 100_000)))
	must(t, err)
	upload.Host, upload.Header["X-Verdict"], upload.Close = "tuned.test", []string{"200"}, true
	response, err := (&http.Transport{}).RoundTrip(upload)
	must(t, err)
	must(t, response.Body.Close())
	equal(t, "status of an upload", response.StatusCode, http.StatusOK)
	equal(t, "bytes of it in the question", len(auth.last.Load().body), 0)
}

func testAuthConnections(t *testing.T, serve serveIngress) {
	auth := startAuthService(t)
	p := serve(ingressScenario{
		backends:  []string{"a"},
		manifests: []string{auth.manifest()},
		objects: ingresses(
			ingressOf{name: "kept", nginx: map[string]string{"auth-url": authURL, "auth-keepalive": "0"}},
			ingressOf{name: "counted", nginx: map[string]string{"auth-url": authURL, "auth-keepalive-requests": "2"}},
			ingressOf{name: "timed", nginx: map[string]string{"auth-url": authURL, "auth-keepalive-timeout": "1"}},
		),
	})
	for host, want := range map[string]int{"kept.test": 1, "counted.test": 3} {
		peers := map[string]bool{}
		for range 6 {
			peers[auth.askedFor(t, p, envoytest.Request{Host: host}).Peer] = true
		}
		equal(t, "connections for six questions about "+host, len(peers), want)
	}
	auth.askedFor(t, p, envoytest.Request{Host: "timed.test"})
	p.awaitTimeout(t, "upstream_cx_idle_timeout")
}

func testGlobalAuth(t *testing.T, serve serveIngress) {
	auth := startAuthService(t)
	p := serve(ingressScenario{
		backends:  []string{"a"},
		manifests: []string{auth.manifest()},
		config: map[string]string{
			"global-auth-url": authURL, "global-auth-method": "POST", "global-auth-response-headers": "X-User", "global-auth-request-redirect": "/back",
			"global-auth-signin": "https://login.test/", "global-auth-signin-redirect-param": "next", "global-auth-always-set-cookie": "true",
			"no-auth-locations": "/health,/public",
		},
		objects: ingresses(
			ingressOf{name: "web", paths: []string{"/ a", "/public a", "/.well-known/acme-challenge a"}},
			ingressOf{name: "exempt", nginx: map[string]string{"enable-global-auth": "false"}},
			ingressOf{name: "exempt-path", host: "web.test", paths: []string{"/docs a"}, nginx: map[string]string{"enable-global-auth": "false"}},
			ingressOf{name: "own", nginx: map[string]string{"auth-url": authURL + "/own"}},
			ingressOf{name: "redirected", nginx: map[string]string{"force-ssl-redirect": "true"}},
			ingressOf{name: "invalid", nginx: map[string]string{"enable-global-auth": "never"}},
		),
		problems: []model.Reason{model.InvalidValue},
	})
	p.check(t, []exchange{
		{url: "http://web.test/cart", status: 302, location: "https://login.test/?next=http://web.test%2Fcart"},
		{name: "admitted", url: "http://web.test/", headers: verdict(200, "X-Token: ann", "X-User: root"), backend: "a", backendHeaders: http.Header{"X-User": {"ann"}}},
		{name: "forbidden", url: "http://web.test/", headers: verdict(403), status: 403, responseHeaders: http.Header{"Set-Cookie": authCookies()}},
		{name: "a websocket", url: "http://web.test/", headers: asWebsocket(verdict(403)...), status: 403},
		{url: "http://web.test/public/logo", backend: "a"},
		{url: "http://web.test/public/..%2Fcart", headers: verdict(200), status: 400},
		{url: "http://web.test/docs/..%2Fcart", headers: verdict(200), status: 400},
		{name: "the list replaces ACME's path", url: "http://web.test/.well-known/acme-challenge/x", headers: verdict(403), status: 403},
		{url: "http://exempt.test/", backend: "a"},
		{name: "an own service has no global sign-in", url: "http://own.test/", status: 401},
		{url: "http://redirected.test/", status: 308, location: "https://redirected.test/"},
		{url: "http://invalid.test/", headers: verdict(200), status: 503},
	})
	got := auth.askedFor(t, p, envoytest.Request{Host: "web.test"})
	equal(t, "global question", got.Method+" "+got.Target+" "+got.Header.Get("X-Auth-Request-Redirect"), "POST /check /back")
	got = auth.askedFor(t, p, envoytest.Request{Host: "own.test"})
	equal(t, "own question", got.Method+" "+got.Target+" "+got.Header.Get("X-Auth-Request-Redirect"), "GET /check/own /")
}
