//go:build e2e

package e2e

import (
	"testing"

	"github.com/xdskit/xdskit/model"
)

func addressListTests() []annotationTest {
	return []annotationTest{
		{"address lists", []string{"allowlist-source-range", "whitelist-source-range", "denylist-source-range"}, testAddressLists},
		{"address lists in Higress", []string{"whitelist-source-range", "denylist-source-range"}, testHigressAddressLists},
		{"guarded paths", []string{"allowlist-source-range"}, testGuardedPaths},
	}
}

func testAddressLists(t *testing.T, serve serveIngress) {
	serve(ingressScenario{
		backends: []string{"a"},
		objects: ingresses(
			ingressOf{name: "allow", nginx: map[string]string{"allowlist-source-range": "127.0.0.2, 127.0.1.9/24,::1"}},
			ingressOf{name: "older", nginx: map[string]string{"allowlist-source-range": "127.0.0.2", "whitelist-source-range": "127.0.0.3"}},
			ingressOf{name: "deny", nginx: map[string]string{"denylist-source-range": "127.0.1.0/24"}},
			ingressOf{name: "both", nginx: map[string]string{"allowlist-source-range": "127.0.1.0/24", "denylist-source-range": "127.0.1.2"}},
			ingressOf{name: "invalid", nginx: map[string]string{"allowlist-source-range": "127.0.0.1, office"}},
			ingressOf{name: "misspelt", nginx: map[string]string{"allowlist-source-ranges": "127.0.0.1"}},
		),
		problems: []model.Reason{model.InvalidValue, model.UnknownAnnotation},
	}).checkVisits(t, []visit{
		{host: "allow.test", from: "127.0.0.2"},
		{host: "allow.test", from: "127.0.1.200"},
		{host: "allow.test", from: "127.0.0.3", status: 403},
		{host: "allow.test", from: "127.0.0.3", headers: []string{"X-Forwarded-For: 127.0.0.2", "X-Real-IP: 127.0.0.2", "X-Envoy-External-Address: 127.0.0.2"}, status: 403},
		{host: "allow.test", from: "127.0.0.2", headers: asWebsocket(), status: 101},
		{host: "allow.test", from: "127.0.0.3", headers: asWebsocket(), status: 403},
		{host: "ALLOW.test.:80", from: "127.0.0.3", status: 403},
		{host: "older.test", from: "127.0.0.3"},
		{host: "older.test", from: "127.0.0.2", status: 403},
		{host: "deny.test", from: "127.0.0.2"},
		{host: "deny.test", from: "127.0.1.2", status: 403},
		{host: "deny.test", from: "127.0.1.2", headers: []string{"X-Forwarded-For: 127.0.0.2"}, status: 403},
		{host: "both.test", from: "127.0.1.1"},
		{host: "both.test", from: "127.0.1.2", status: 403},
		{host: "both.test", from: "127.0.0.2", status: 403},
		{host: "invalid.test", status: 503},
		{host: "misspelt.test", status: 503},
	})
}

func testHigressAddressLists(t *testing.T, serve serveIngress) {
	serve(ingressScenario{
		dialect:  model.Higress,
		backends: []string{"a"},
		objects: ingresses(
			ingressOf{name: "own", higress: map[string]string{"whitelist-source-range": "127.0.0.2"}},
			ingressOf{name: "both", higress: map[string]string{"whitelist-source-range": "127.0.0.2"}, nginx: map[string]string{"whitelist-source-range": "127.0.0.3"}},
			// Higress ignores this one, which would open the backend.
			ingressOf{name: "deny", nginx: map[string]string{"denylist-source-range": "127.0.0.3"}},
		),
		problems: []model.Reason{model.UnknownAnnotation},
	}).checkVisits(t, []visit{
		{host: "own.test", from: "127.0.0.2"},
		{host: "own.test", from: "127.0.0.3", status: 403},
		{host: "own.test", from: "127.0.0.3", headers: []string{"X-Forwarded-For: 127.0.0.2"}, status: 403},
		{host: "own.test", from: "127.0.0.3", headers: asWebsocket(), status: 403},
		{host: "both.test", from: "127.0.0.3"},
		{host: "both.test", from: "127.0.0.2", status: 403},
		{host: "deny.test", from: "127.0.0.2"},
		{host: "deny.test", from: "127.0.0.3", status: 403},
	})
}

// A backend may decode and clean a path, so no spelling of a guarded one may go by the open rule beside it.
func testGuardedPaths(t *testing.T, serve serveIngress) {
	others := map[string]string{"allowlist-source-range": "127.0.0.2"}
	serve(ingressScenario{
		backends: []string{"a"},
		objects: ingresses(
			ingressOf{name: "shop"},
			ingressOf{name: "admin", host: "shop.test", paths: []string{"/admin a", "/api/keys a", "Exact /status a", "ImplementationSpecific /debug/vars a"}, nginx: others},
			ingressOf{name: "invalid", host: "shop.test", paths: []string{"/closed a"}, nginx: map[string]string{"denylist-source-range": "nobody"}},
			ingressOf{name: "patterns"},
			ingressOf{name: "pattern", host: "patterns.test", paths: []string{"ImplementationSpecific /v[0-9]/keys a", "ImplementationSpecific /users/[^/]+/keys a"},
				nginx: map[string]string{"allowlist-source-range": "127.0.0.2", "use-regex": "true"}},
		),
		problems: []model.Reason{model.InvalidValue},
	}).check(t, []exchange{
		{url: "http://shop.test/", backend: "a"},
		{url: "http://shop.test/administrator", backend: "a"},
		{url: "http://shop.test/files/a%2Fb", backend: "a", backendTarget: "/files/a%2Fb"},
		{url: "http://shop.test/admin", status: 403},
		{url: "http://shop.test/admin?open", status: 403},
		{name: "a byte that is not UTF-8 below a prefix", url: "http://shop.test/admin/\xff", status: 400},
		{url: "http://shop.test/admin%2Fusers", status: 403},
		{url: "http://shop.test/%2fadmin", status: 403},
		{url: "http://shop.test//admin", status: 403},
		{url: "http://shop.test/%61dmin", status: 403},
		{url: "http://shop.test/open/../admin", status: 403},
		{url: "http://shop.test/open/%2e%2e/admin", status: 403},
		{url: "http://shop.test/open%2F..%2Fadmin", status: 400},
		{url: "http://shop.test/open%2F%2e%2E%2Fadmin", status: 400},
		{url: "http://shop.test/.%2Fadmin", status: 400},
		{url: "http://shop.test/api%2Fkeys", status: 403},
		{url: "http://shop.test/api/%2Fkeys/1", status: 403},
		{url: "http://shop.test/%2Fstatus", status: 403},
		{url: "http://shop.test/debug%2Fvars", status: 403},
		{url: "http://shop.test/closed", status: 503},
		{url: "http://shop.test/closed%2Fx", status: 503},
		{url: "http://patterns.test/v1/other", backend: "a"},
		{url: "http://patterns.test/v1/keys", status: 403},
		{url: "http://patterns.test/v1%2Fkeys", status: 403},
		{url: "http://patterns.test/%2fV1/%2Fkeys", status: 403},
		{url: "http://patterns.test/users%2Fann%2Fkeys", status: 403},
		{name: "a byte that is not UTF-8", url: "http://patterns.test/v1/keys/\xff", status: 400},
	})
}
