//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func TestSidecarStreamRouting(t *testing.T) {
	t.Parallel()
	tlsPort, serverTLS := envoytest.FreePort(t), newSidecarAuthority(t).config(t, "any.test")
	db := sidecarStreamService(t, "shop/db", envoytest.FreePort(t), nil, "primary", "replica")
	broken := sidecarStreamService(t, "shop/broken", envoytest.FreePort(t), nil, "broken")
	vault := sidecarStreamService(t, "shop/vault", tlsPort, serverTLS, "old", "new")
	m := startSidecarMesh(t, model.Options{},
		db.yaml(), db.subsets(), db.routes(fmt.Sprintf(`tcp:
- {match: [{port: 1}, {sourceLabels: {app: admin}}], route: [{destination: {host: db, subset: primary}}]}
- {match: [{port: %d}], route: [{destination: {host: db, subset: replica}}]}
- route: [{destination: {host: db, subset: primary}}]`, db.port)),
		broken.yaml(), broken.routes("tcp: [{route: [{destination: {host: broken, subset: missing}}]}]"),
		vault.yaml(), vault.subsets(),
		vault.routes("tls: [{match: [{sniHosts: [vault.shop.svc.cluster.local]}], route: [{destination: {host: vault, subset: new}}]}]"),
		sidecarStreamService(t, "shop/bank", tlsPort, serverTLS, "bank").yaml(),
		sidecarStreamService(t, "shop/mail", tlsPort, serverTLS, "mail").yaml())
	m.startEnvoy(t, sidecarWithoutCapture("shop"), model.SubsetNotFound)

	t.Run("first TCP route that matches", func(t *testing.T) {
		for range 8 { // without the route, either Pod would answer
			equal(t, "backend", sidecarGreeting(t, db.port, nil), "replica")
		}
	})
	t.Run("missing subset is closed", func(t *testing.T) { equal(t, "backend", sidecarGreeting(t, broken.port, nil), "") })
	t.Run("TLS route", func(t *testing.T) {
		for range 8 {
			equal(t, "backend", sidecarGreeting(t, tlsPort, envoytest.SNI("vault.shop.svc.cluster.local")), "new")
		}
	})
	t.Run("TLS by server name", func(t *testing.T) {
		equal(t, "backend", sidecarGreeting(t, tlsPort, envoytest.SNI("bank.shop.svc.cluster.local")), "bank")
		equal(t, "backend", sidecarGreeting(t, tlsPort, envoytest.SNI("mail")), "mail")
	})
	t.Run("unknown server name is closed", func(t *testing.T) {
		equal(t, "backend", sidecarGreeting(t, tlsPort, envoytest.SNI("other.example.test")), "")
	})
}
