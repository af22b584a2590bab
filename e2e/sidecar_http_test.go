//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func TestSidecarHTTPRouting(t *testing.T) {
	t.Parallel()
	port := envoytest.FreePort(t)
	// attach sends a path of a Service in depot to a backend of the route's own namespace.
	attach := func(id, parent, path, backend string) string {
		return sidecarObject("HTTPRoute", id, fmt.Sprintf(`parentRefs: [{group: "", kind: Service, namespace: depot, name: %s}]
rules: [{matches: [{path: {value: %s}}], backendRefs: [{name: %s, port: %d}]}]`, parent, path, backend, port))
	}
	web := sidecarHTTPService(t, "shop/web", port, "v1", "v2", "v3")
	m := startSidecarMesh(t, model.Options{},
		web.yaml(), web.subsets(), web.routes(`http:
- match: [{sourceLabels: {app: admin}}, {sourceNamespace: depot}]
  route: [{destination: {host: web, subset: v3}}]
- match: [{sourceLabels: {app: cart}, uri: {prefix: /new}}]
  route: [{destination: {host: web, subset: v2}}]
- route: [{destination: {host: web, subset: v1}}]`),
		sidecarObject("Service", "shop/alias", "type: ExternalName\nexternalName: web.shop.svc.cluster.local"),
		sidecarHTTPService(t, "depot/stock", port, "stock").yaml(),
		sidecarHTTPService(t, "depot/prices", port, "prices").yaml(),
		sidecarHTTPService(t, "depot/canary", port, "canary").yaml(),
		sidecarHTTPService(t, "shop/stub", port, "stub").yaml(),
		sidecarHTTPService(t, "bank/stub", port, "foreign-stub").yaml(),
		attach("depot/stock", "stock", "/new", "canary"),
		attach("bank/stock", "stock", "/", "stub"),
		attach("depot/prices", "prices", "/new", "canary"),
		attach("shop/prices", "prices", "/", "stub"))
	proxy := sidecarWithoutCapture("shop")
	proxy.Labels = model.LabelsOf(map[string]string{"app": "cart"})
	m.startEnvoy(t, proxy)

	for _, c := range []struct{ name, host, path, backend string }{
		{"sourceLabels of this workload", "web", "/new", "v2"},
		{"sourceLabels of another", "web", "/", "v1"},
		{"ExternalName follows its target's routes", "alias", "/new", "v2"},
		{"ExternalName by its whole name", "alias.shop.svc.cluster.local", "/", "v1"},
		{"producer's HTTPRoute, and not another namespace's", "stock.depot", "/new", "canary"},
		{"consumer's HTTPRoute wins over a closer match", "prices.depot", "/new", "stub"},
	} {
		t.Run(c.name, func(t *testing.T) { equal(t, "backend", sidecarGet(t, port, c.host, c.path).Echo.Backend, c.backend) })
	}
	t.Run("no rule of an HTTPRoute matches", func(t *testing.T) {
		equal(t, "status", sidecarGet(t, port, "stock.depot", "/old").Status, http.StatusNotFound)
	})
}
