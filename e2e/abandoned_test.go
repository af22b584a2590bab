//go:build e2e

package e2e

import (
	"testing"
	"time"

	"github.com/xdskit/xdskit/ads"
)

// The new server cannot supply the endpoints of a cluster that it does not know, so Envoy
// asks for no clusters until its own timeout. That outlasts the default AckTimeout.
func TestRestartWithoutTheWarmingCluster(t *testing.T) {
	byEachProtocol(t, func(t *testing.T, p protocol) {
		first := routing("old")
		g := first.serveBy(t, p)
		g.underLoad(t, "app.test", func() {
			g.link.losesEndpoints.Store(true)
			first.options.Backends.ConnectTimeout = time.Minute
			g.storeOptions(t, first)
			g.awaitWarming(t)

			g.config = ads.Config{RemovalGrace: removalGrace}
			g.restart(t, routing("new"))
			g.reaches(t, "app.test", "new")
		})
	})
}
