//go:build e2e

package e2e

import (
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/envoytest"
)

// paused has requests in flight at every moment, so that even a brief gap fails some.
func paused(s scenario) scenario {
	s.options.Hooks.HTTPFilters = pausingFilter()
	return s
}

func TestRestartWithChangedContent(t *testing.T) {
	byEachProtocol(t, func(t *testing.T, p protocol) {
		const restarts = 5
		g := paused(routing(numbered(0))).serveBy(t, p)
		g.underLoad(t, "app.test", func() {
			for n := 1; n <= restarts; n++ {
				g.restart(t, paused(routing(numbered(n))))
				g.reaches(t, "app.test", numbered(n))
			}
			g.awaitClusters(t, numbered(restarts))
		})
	})
}

func TestRestartWithSameContentSendsNothing(t *testing.T) {
	byEachProtocol(t, func(t *testing.T, p protocol) {
		s := withHTTPS(t, routing("app", "other"))
		g := s.serveBy(t, p)
		g.underLoad(t, "app.test", func() { g.restart(t, s) })
		if sent := g.server.sent(); len(sent) > 0 {
			t.Errorf("the new server sent %+v", sent)
		}
	})
}

func (g gateway) awaitWarming(t *testing.T) {
	t.Helper()
	envoytest.Eventually(t, "a cluster is warming", func() bool { return len(g.WarmingClusters(t)) > 0 })
}

// Envoy holds the cluster's current endpoints, and still needs them again.
func TestRestartWhileChangedClusterWarms(t *testing.T) {
	byEachProtocol(t, func(t *testing.T, p protocol) {
		const switchingRestarts = 2
		g := paused(routing(numbered(0), "slow")).serveBy(t, p)
		g.underLoad(t, "app.test", func() {
			// The first restart changes no endpoints at all, and the others switch the route too.
			for n := 0; n <= switchingRestarts; n++ {
				timeout := time.Duration(10+n) * time.Second
				s := tuned(paused(routing(numbered(n), "slow")), "slow", timeout)
				g.link.losesEndpoints.Store(true)
				g.storeOptions(t, s)
				g.awaitWarming(t)

				g.restart(t, s)
				g.checkTuned(t, "slow", timeout)
				g.reaches(t, "app.test", numbered(n))
				g.reaches(t, "other.test", "slow")
			}
			g.awaitClusters(t, "slow", numbered(switchingRestarts))
		})
	})
}

func TestRestartWhileNewClusterWarms(t *testing.T) {
	byEachProtocol(t, func(t *testing.T, p protocol) {
		patient := func(backends ...string) scenario { return tuned(routing(backends...), "slow", time.Minute) }
		g := patient("old").serveBy(t, p)
		g.underLoad(t, "app.test", func() {
			g.link.losesEndpoints.Store(true)
			g.store(t, patient("old", "slow"))
			g.awaitWarming(t)

			// While the cluster still warms, Envoy asks this server for routes but not for clusters.
			g.server.kill()
			g.start(t, patient("new", "slow"))
			envoytest.Eventually(t, "Envoy has reconnected", func() bool { return len(g.server.sent()) > 0 })
			time.Sleep(300 * time.Millisecond) // for a route that is sent too soon to do its harm
			g.reaches(t, "app.test", "old")

			g.restart(t, patient("new", "slow"))
			g.reaches(t, "app.test", "new")
			g.reaches(t, "other.test", "slow")
			g.awaitClusters(t, "new", "slow")
		})
	})
}
