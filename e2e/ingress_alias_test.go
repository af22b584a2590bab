//go:build e2e

package e2e

import (
	"testing"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

func aliasAnnotationTests() []annotationTest {
	return []annotationTest{{"nginx host names", []string{"server-alias", "from-to-www-redirect"}, nginxHostNames}}
}

func nginxHostNames(t *testing.T, serve serveIngress) {
	twin := map[string]string{"from-to-www-redirect": "true"}
	serve(ingressScenario{
		backends: []string{"a", "b", "canary"},
		objects: append(ingresses(
			ingressOf{name: "shop", nginx: map[string]string{"server-alias": "Store.test, *.stores.test,taken.test"}},
			ingressOf{name: "api", host: "shop.test", paths: []string{"/api b"}},
			ingressOf{name: "admin", host: "shop.test", paths: []string{"/admin b"}, nginx: map[string]string{"allowlist-source-range": "192.0.2.0/24"}},
			ingressOf{name: "canary", host: "shop.test", paths: []string{"/ canary"}, nginx: map[string]string{"canary": "true", "canary-by-header": "X-Canary"}},
			ingressOf{name: "taken", paths: []string{"/ b"}, nginx: twin},
			ingressOf{name: "www-taken", host: "www.taken.test"},
			ingressOf{name: "secure", secret: "secure", nginx: map[string]string{"server-alias": "safe.test", "from-to-www-redirect": "true"}},
			ingressOf{name: "www", host: "www.bare.test", nginx: twin},
		), xdstest.TLSSecret(t, "default", "secure", "secure.test", "safe.test", "www.secure.test")),
		problems: []model.Reason{model.Conflict, model.Conflict},
	}).check(t, []exchange{
		{url: "http://store.test/", backend: "a", backendHost: "store.test"},
		{url: "http://eu.stores.test/", backend: "a"},
		{name: "another Ingress's path", url: "http://store.test/api", backend: "b"},
		{name: "its guard", url: "http://store.test/admin", status: 403},
		{name: "its canary", url: "http://store.test/", headers: []string{"X-Canary: always"}, backend: "canary"},
		{name: "a host wins over an alias", url: "http://taken.test/", backend: "b"},
		{name: "a host wins over a twin", url: "http://www.taken.test/", backend: "a"},
		{url: "https://safe.test/", backend: "a", certificate: "secure.test"},
		{url: "http://safe.test/x", status: 308, location: "https://safe.test/x"},
		{url: "https://www.secure.test/x?q=1", status: 308, location: "https://secure.test/x?q=1", certificate: "secure.test"},
		{url: "http://bare.test/a%20b?q=1", status: 308, location: "http://www.bare.test/a%20b?q=1"},
		{name: "as in nginx, the port is the listener's", url: "http://bare.test/x", host: "bare.test:8080", status: 308, location: "http://www.bare.test/x"},
		{url: "http://www.bare.test/", backend: "a"},
		{url: "http://www.shop.test/", status: 404},
	})
}
