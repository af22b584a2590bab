//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

func TestRejectedRoutes(t *testing.T) {
	byEachProtocol(t, func(t *testing.T, p protocol) {
		g := routing("old", "other").serveBy(t, p, withStockRuntime)
		bad := routing("new", "other")
		bad.manifests[0] = httpRoute("app", "app.test",
			"[{matches: [{path: {type: RegularExpression, value: '/[a-f]{200}'}}], backendRefs: [{name: new, port: 80}]}]")

		g.underLoad(t, "app.test", func() {
			g.store(t, bad)
			envoytest.Eventually(t, "the routes are rejected", func() bool { return len(g.server.rejected()) > 0 })
			sentBefore := len(g.server.sent())

			// Neither a change to something else, nor the end of the grace period, may disturb the old routes.
			revision := g.storeOptions(t, tuned(bad, "other", 10*time.Second))
			envoytest.Eventually(t, "the cluster has changed", func() bool { return g.Stat(t, "cluster_manager.cluster_modified") > 0 })
			time.Sleep(removalGrace + time.Second)
			g.reaches(t, "app.test", "old")
			equal(t, "rollout", g.server.Progress(edgeProxy(), revision), ads.Progress{Connected: 1, Rejecting: 1})
			for _, push := range g.server.sent()[sentBefore:] {
				if push.TypeURL == wire.RouteType {
					t.Errorf("the routes were sent again: %+v", push)
				}
			}

			revision = g.store(t, routing("new", "other"))
			g.server.awaitLive(t, revision)
			g.reaches(t, "app.test", "new")
			g.awaitClusters(t, "new", "other")
			equal(t, "rollout of the fix", g.server.Progress(edgeProxy(), revision), ads.Progress{Connected: 1, Applied: 1})
		})

		equal(t, "updates that Envoy rejected", g.Stat(t, ".update_rejected"), 1)
		rejections := g.server.rejected()
		equal(t, "rejections reported", len(rejections), 1)
		equal(t, "type", rejections[0].TypeURL, wire.RouteType)
		equal(t, "objects", fmt.Sprint(rejections[0].Objects), fmt.Sprint([]model.Key{model.NewKey(kind.HTTPRoute, "default", "app")}))
		if !strings.Contains(rejections[0].Message, "program size") {
			t.Errorf("the message %q does not give Envoy's reason", rejections[0].Message)
		}
	})
}
