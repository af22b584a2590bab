//go:build e2e

package e2e

import (
	"context"
	"io"
	"net/http"
	"testing"

	authv3 "github.com/envoyproxy/go-control-plane/envoy/service/auth/v3"
	rpcstatus "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func filteredRoute(name, filter string) string {
	return httpRoute(name, name+".test", "[{filters: ["+filter+"], backendRefs: [{name: app, port: 80}]}]")
}

func TestCORSFilter(t *testing.T) {
	t.Parallel()
	preflight := func(origin string) []string {
		return []string{"Origin: " + origin, "Access-Control-Request-Method: PUT", "Access-Control-Request-Headers: x-a"}
	}
	allowed := func(origin ...string) http.Header { return http.Header{"Access-Control-Allow-Origin": origin} }
	scenario{backends: []string{"app"}, manifests: []string{
		filteredRoute("some", `{type: CORS, cors: {allowOrigins: ["https://a.test:443", "https://*.b.test"], allowMethods: [GET, PUT], exposeHeaders: [x-b]}}`),
		filteredRoute("all", `{type: CORS, cors: {allowOrigins: ["*"], allowMethods: ["*"], allowHeaders: ["*"], allowCredentials: true, maxAge: 60}}`),
	}}.serve(t).check(t, []exchange{
		{url: "http://some.test/", method: "OPTIONS", headers: preflight("https://a.test"), responseHeaders: http.Header{
			"Access-Control-Allow-Origin": {"https://a.test"}, "Access-Control-Allow-Methods": {"GET,PUT"}, "Access-Control-Max-Age": {"5"}, "Access-Control-Allow-Credentials": nil,
		}},
		{url: "http://some.test/", method: "OPTIONS", headers: preflight("https://x.y.b.test"), responseHeaders: allowed("https://x.y.b.test")},
		{url: "http://some.test/", method: "OPTIONS", headers: preflight("https://xb.test"), responseHeaders: allowed()},
		{url: "http://some.test/", method: "OPTIONS", headers: preflight("https://x.b.test:8443"), responseHeaders: allowed()},
		{url: "http://some.test/", headers: []string{"Origin: https://a.test"}, backend: "app", responseHeaders: http.Header{"Access-Control-Expose-Headers": {"x-b"}}},
		{url: "http://all.test/", method: "OPTIONS", headers: preflight("http://c.test"), responseHeaders: http.Header{
			"Access-Control-Allow-Origin": {"http://c.test"}, "Access-Control-Allow-Methods": {"PUT"}, "Access-Control-Allow-Headers": {"x-a"},
			"Access-Control-Allow-Credentials": {"true"}, "Access-Control-Max-Age": {"60"},
		}},
	})
}

type tokenChecker struct {
	authv3.UnimplementedAuthorizationServer
}

func (tokenChecker) Check(_ context.Context, r *authv3.CheckRequest) (*authv3.CheckResponse, error) {
	if r.GetAttributes().GetRequest().GetHttp().GetHeaders()["x-token"] == "good" {
		return &authv3.CheckResponse{Status: &rpcstatus.Status{}}, nil
	}
	return &authv3.CheckResponse{Status: &rpcstatus.Status{Code: int32(codes.PermissionDenied)}}, nil
}

func TestExternalAuthFilter(t *testing.T) {
	t.Parallel()
	server := grpc.NewServer()
	authv3.RegisterAuthorizationServer(server, tokenChecker{})
	t.Cleanup(server.Stop)
	byHTTP := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Token") != "good" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header()["X-Asked"], w.Header()["Cookie"], w.Header()["Content-Type"] = []string{r.URL.Path}, []string{"user=1"}, []string{"text/auth"}
		_, _ = io.WriteString(w, "welcome")
	})
	guard := func(name, backend, settings string) string {
		return filteredRoute(name, "{type: ExternalAuth, externalAuth: {backendRef: {name: "+backend+", port: 80}, "+settings+"}}")
	}
	good := []string{"X-Token: good", "X-Asked: forged", "Content-Type: text/own"}
	scenario{backends: []string{"app"}, problems: []model.Reason{model.ServiceNotFound}, manifests: []string{
		serviceAt("by-http", envoytest.Serve(t, byHTTP)), serviceAt("by-grpc", envoytest.Serve(t, server)), service("down", "ports: [{port: 80}]"),
		guard("listed", "by-http", "protocol: HTTP, http: {path: /check/, allowedHeaders: [X-Token], allowedResponseHeaders: [X-Asked]}"),
		guard("all", "by-http", "protocol: HTTP, http: {allowedHeaders: [X-Token]}"),
		guard("untold", "by-http", "protocol: HTTP, http: {}"),
		guard("grpc", "by-grpc", "protocol: GRPC, grpc: {}"),
		guard("down", "down", "protocol: GRPC, grpc: {}"),
		guard("absent", "absent", "protocol: HTTP, http: {}"),
		filteredRoute("edited", `{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: X-Token, value: good}], add: [{name: X-Share, value: "5%"}], remove: [X-Asked]}},
			{type: ExternalAuth, externalAuth: {backendRef: {name: by-http, port: 80}, protocol: HTTP, http: {allowedHeaders: [X-Token]}}}`),
		httpRoute("open", "open.test", allTo("app")),
	}}.serve(t).check(t, []exchange{
		{url: "http://listed.test/a", headers: good, backend: "app", backendHeaders: http.Header{"X-Asked": {"/check/a"}, "Cookie": nil}},
		{url: "http://listed.test/a", status: 401},
		{url: "http://all.test/a", headers: good, backend: "app", backendHeaders: http.Header{"X-Asked": {"/a"}, "Cookie": {"user=1"}, "Content-Type": {"text/own"}}},
		{url: "http://edited.test/a", headers: []string{"X-Token: bad"}, backend: "app", backendHeaders: http.Header{"X-Asked": {"/a"}, "X-Share": {"5%"}}},
		{url: "http://untold.test/", headers: good, status: 401},
		{url: "http://grpc.test/", headers: good, backend: "app"},
		{url: "http://grpc.test/", status: 403},
		{url: "http://down.test/", headers: good, status: 403},
		{url: "http://absent.test/", headers: good, status: 500},
		{url: "http://open.test/", backend: "app"},
	})
}
