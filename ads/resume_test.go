package ads_test

import (
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/model"
)

// restart stops a server, and has its client ask a new one for some types.
func restart(old *world, c *client, edits []model.Object, typeURLs ...string) *world {
	old.stop()
	mustEqual(old, "the code of a stopped stream", codes.Unavailable, status.Code(c.failure()))
	w := newWorld(old.T, old.delta, model.Options{}, ads.Config{})
	w.store(append(shop(), edits...)...)
	c.dial(w)
	for _, typeURL := range typeURLs {
		c.subscribe(typeURL, c.names[typeURL]...)
	}
	return w
}

func TestRestartWithTheSameContentSendsNothing(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		w = restart(w, c, nil, cds, eds, lds, rds)
		c.expect()
		mustEqual(w, "live", true, w.live())
	})
}

func TestRestartWithChangedContentKeepsOldClusters(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		restart(w, c, []model.Object{routeTo("shop", "b")}, cds, eds, lds, rds)
		c.expect("CDS b | CDS a b")
		c.warm("b")
		c.expect("RDS http/80")
		c.ack(rds)
		time.Sleep(grace)
		c.expect("CDS -a | CDS b")
	})
}

func TestRestartWhileWarmingResendsEndpointsAndHoldsRoutes(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		restart(w, c, []model.Object{routeTo("other", "b")}, eds, lds, rds)
		c.expect("EDS a")
		c.ack(eds)
		c.subscribe(cds)
		c.expect("CDS b | CDS a b", " | EDS a")
		c.ack(eds)
		c.warm("b")
		c.expect("RDS http/80")
	})
}

func TestRestartAnswersAGRPCClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, false, model.Options{}, ads.Config{})
		w.store(shop()...)
		c := w.connect(model.Proxy{Kind: model.GRPC, Namespace: "shop"})
		c.subscribe(cds, clusterOf("a"))
		c.subscribe(eds, clusterOf("a"))
		c.expect("CDS a", "EDS a")
		c.ack(cds, eds)
		restart(w, c, nil, cds, eds)
		c.expect("CDS a", "EDS a")
	})
}
