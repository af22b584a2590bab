//go:build e2e

package e2e

import (
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func TestSidecarLosesNoRequestToSubsetSwitches(t *testing.T) {
	t.Parallel()
	port := envoytest.FreePort(t)
	// Each version adds a subset, routes to it, and removes the one before.
	version := func(n int) []string {
		web := sidecarHTTPService(t, "shop/web", port, numbered(n))
		return []string{web.yaml(), web.subsets(),
			web.routes("http: [{retries: {attempts: 0}, route: [{destination: {host: web, subset: " + numbered(n) + "}}]}]")}
	}
	m := startSidecarMesh(t, model.Options{}, version(0)...)
	m.startEnvoy(t, sidecarWithoutCapture("shop"))
	envoytest.UnderLoad(t, sidecarAddress(port), envoytest.Request{Host: "web"}, func() {
		for n := 1; n <= 20; n++ {
			m.store(t, version(n)...)
			envoytest.Eventually(t, "a request reaches "+numbered(n), func() bool { return sidecarGet(t, port, "web", "/").Echo.Backend == numbered(n) })
		}
	})
}
