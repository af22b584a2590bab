//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"syscall"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func TestSidecarScope(t *testing.T) {
	t.Parallel()
	port, outOfScopePort, boundPort := envoytest.FreePort(t), envoytest.FreePort(t), envoytest.FreePort(t)
	private, shared := sidecarHTTPService(t, "depot/private", port, "private"), sidecarHTTPService(t, "depot/shared", port, "shared")
	private.exportTo, shared.exportTo = ".", ".,shop"
	stock := sidecarHTTPService(t, "depot/stock", port, "stock")
	m := startSidecarMesh(t, model.Options{},
		private.yaml(), shared.yaml(), stock.yaml(),
		stock.routes("exportTo: [.]\nhttp: [{directResponse: {status: 403}}]"),
		sidecarHTTPService(t, "shop/web", port, "web").yaml(),
		sidecarHTTPService(t, "depot/excluded", port, "excluded").yaml(),
		sidecarHTTPService(t, "bank/pay", port, "pay").yaml(),
		sidecarHTTPService(t, "bank/vault", port, "vault").yaml(),
		sidecarHTTPService(t, "bank/audit", outOfScopePort, "audit").yaml(),
		sidecarHTTPService(t, "bank/rates", boundPort, "rates").yaml(),
		sidecarObject("Sidecar", "shop/default", `egress: [{hosts: ["*/*"]}]`),
		sidecarObject("Sidecar", "shop/cart", fmt.Sprintf(`workloadSelector: {labels: {app: cart}}
egress:
- {port: {number: %d, protocol: HTTP, name: http}, bind: 127.0.0.1, hosts: ["bank/*"]}
- hosts: ["./*", "depot/*", "~depot/excluded.depot.svc.cluster.local", bank/pay.bank.svc.cluster.local]`, boundPort)))
	proxy := sidecarWithoutCapture("shop")
	proxy.Labels = model.LabelsOf(map[string]string{"app": "cart"})
	m.startEnvoy(t, proxy)

	reaches := func(t *testing.T, port uint16, host, backend string) {
		t.Helper()
		equal(t, "backend of "+host, sidecarGet(t, port, host, "/").Echo.Backend, backend)
	}
	isUnknown := func(t *testing.T, host string) {
		t.Helper()
		equal(t, "status of "+host, sidecarGet(t, port, host, "/").Status, http.StatusBadGateway)
	}
	t.Run("egress hosts", func(t *testing.T) {
		reaches(t, port, "web", "web")
		reaches(t, port, "pay.bank", "pay")
		isUnknown(t, "vault.bank")
		isUnknown(t, "excluded.depot")
	})
	t.Run("egress port", func(t *testing.T) {
		reaches(t, boundPort, "rates.bank", "rates")
		if _, err := envoytest.Dial(t, sidecarAddress(outOfScopePort), nil); !errors.Is(err, syscall.ECONNREFUSED) {
			t.Errorf("connecting to the port of a service out of scope gave %v, want a refusal", err)
		}
	})
	t.Run("exportTo of a Service", func(t *testing.T) {
		reaches(t, port, "shared.depot", "shared")
		isUnknown(t, "private.depot")
	})
	t.Run("exportTo of a VirtualService", func(t *testing.T) { reaches(t, port, "stock.depot", "stock") })
}
