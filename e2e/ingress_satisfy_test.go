//go:build e2e

package e2e

import (
	"maps"
	"net/http"
	"testing"
)

func satisfyTests() []annotationTest {
	return []annotationTest{{"satisfy", []string{"satisfy"}, testSatisfy}}
}

func testSatisfy(t *testing.T, serve serveIngress) {
	const listed, stranger, denied = "127.0.0.2", "127.0.0.3", "127.0.0.4"
	addresses := map[string]string{"allowlist-source-range": listed + "," + denied, "denylist-source-range": denied}
	password, asked := passwordsIn("users"), map[string]string{"auth-url": authURL, "auth-response-headers": "X-User"}
	guardedBy := func(name, satisfy string, guards ...map[string]string) ingressOf {
		annotations := map[string]string{"satisfy": satisfy}
		for _, guard := range guards {
			maps.Copy(annotations, guard)
		}
		return ingressOf{name: name, nginx: annotations}
	}
	p := serve(ingressScenario{
		backends:  []string{"a"},
		manifests: []string{startAuthService(t).manifest()},
		objects: append(ingresses(
			guardedBy("all", "all", addresses, password, asked),
			guardedBy("any", "any", addresses, password, asked),
			guardedBy("address", "any", addresses),
			guardedBy("address-password", "any", addresses, password),
			guardedBy("address-service", "any", addresses, asked),
			guardedBy("password-service", "any", password, asked),
			guardedBy("denylist-password", "any", map[string]string{"denylist-source-range": denied}, password),
		), secretWith("users", map[string]string{"auth": "ann:{PLAIN}first"})),
	})
	ann, admitted := []string{login("ann", "first")}, verdict(200)
	both := verdict(200, ann...)
	p.checkVisits(t, []visit{
		{host: "all.test", from: listed, headers: both},
		{host: "all.test", from: listed, headers: ann, status: 401},
		{host: "all.test", from: listed, headers: admitted, status: 401},
		{host: "all.test", from: stranger, headers: both, status: 403},
		{host: "any.test", from: listed},
		{host: "any.test", from: stranger, headers: ann},
		{host: "any.test", from: stranger, headers: admitted},
		{host: "any.test", from: stranger, status: 401},
		{host: "any.test", from: stranger, headers: []string{login("ann", "wrong")}, status: 401},
		{host: "any.test", from: stranger, headers: asWebsocket(), status: 401},
		{host: "any.test", from: listed, headers: asWebsocket(), status: 101},
		{host: "any.test", from: denied, headers: both, status: 403},
		{host: "address.test", from: listed},
		{host: "address.test", from: stranger, status: 403},
		{host: "address-password.test", from: listed},
		{host: "address-password.test", from: stranger, headers: ann},
		{host: "address-password.test", from: stranger, status: 401},
		{host: "address-service.test", from: listed},
		{host: "address-service.test", from: stranger, headers: admitted},
		{host: "address-service.test", from: stranger, status: 401},
		{host: "password-service.test", headers: ann},
		{host: "password-service.test", headers: admitted},
		{host: "password-service.test", status: 401},
		{host: "denylist-password.test", from: stranger, headers: ann},
		{host: "denylist-password.test", from: stranger, status: 401},
		{host: "denylist-password.test", from: denied, headers: ann, status: 403},
	})

	unasked := p.visit(t, visit{host: "any.test", from: listed, headers: []string{"X-User: root"}})
	hasHeaders(t, "request that the service never saw", unasked.Echo.Header, http.Header{"X-User": nil})
	byPassword := p.visit(t, visit{host: "any.test", from: stranger, headers: ann})
	hasHeaders(t, "request with a password", byPassword.Echo.Header, http.Header{"Authorization": nil})
}
