package ads_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	endpointv3 "github.com/envoyproxy/go-control-plane/envoy/config/endpoint/v3"
	runtimev3 "github.com/envoyproxy/go-control-plane/envoy/service/runtime/v3"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/model"
)

func TestNothingIsServedBeforeTheFirstSet(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.connect(edge)
		c.subscribe(cds)
		time.Sleep(time.Minute)
		c.expect()
		w.store()
		c.expect("CDS")
	})
}

func TestSwitchMakesBeforeItBreaks(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		w.switchShopToB(c)
		mustEqual(w, "live before the routes are accepted", false, w.live())

		time.Sleep(2 * grace)
		c.expect()
		c.ack(rds)
		mustEqual(w, "live", true, w.live())
		time.Sleep(grace - time.Millisecond)
		c.expect()
		time.Sleep(time.Millisecond)
		c.expect("CDS -a | CDS b")
	})
}

func TestClusterThatComesBackIsNotRemoved(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		w.switchShopToB(c)
		c.ack(rds)
		time.Sleep(grace / 2)

		w.store(routeTo("shop", "a"), service("a", "127.0.9.9"))
		c.expect("EDS a", "RDS http/80")
		c.ack(eds, rds)
		time.Sleep(grace)
		c.expect("CDS -b | CDS a")
	})
}

func TestOnlyChangedAndSubscribedResourcesAreSent(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		w.store(service("a", "127.0.9.9"))
		c.expect("EDS a")
		c.ack(eds)
		w.store(service("unused", "127.0.9.9"))
		c.expect()
		mustEqual(w, "a set that changes nothing is live", true, w.live())

		c.subscribe(eds, clusterOf("unknown"))
		c.expect("EDS unknown") // empty, so that its cluster can warm
		c.ack(eds)
		w.store(service("a", "127.0.9.8"))
		c.expect()
	})
}

func TestChangedClusterGetsItsEndpointsAgain(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		changed := service("a", "127.0.1.1")
		changed.Ports[0].Protocol = cluster.HTTP2
		w.store(changed)
		c.expect("CDS a", "EDS a")
	})
}

func TestBurstIsCoalesced(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		for i := range 50 {
			w.store(service("a", fmt.Sprint("127.0.9.", i)))
		}
		c.expect("EDS a")
		c.ack(eds)
		c.expect("EDS a")
		assignment := must(c.last[eds].resources[0].UnmarshalNew()).(*endpointv3.ClusterLoadAssignment)
		mustEqual(w, "address", "127.0.9.49", assignment.Endpoints[0].LbEndpoints[0].GetEndpoint().Address.GetSocketAddress().Address)
	})
}

func TestSteadyChangeDoesNotStarveRoutes(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		w.store(routeTo("shop", "b"))
		c.expect("CDS b | CDS a b")
		w.store(routeTo("shop", "c"))
		c.warm("b") // its endpoints are no longer in the newest result
		assignment := must(c.last[eds].resources[0].UnmarshalNew()).(*endpointv3.ClusterLoadAssignment)
		mustEqual(w, "localities of b", 1, len(assignment.Endpoints))
		c.expect("RDS http/80", "CDS c | CDS a b c")
	})
}

func TestWaitForClustersIsBounded(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		w.store(routeTo("shop", "b"))
		time.Sleep(ackTimeout - time.Millisecond)
		c.expect("CDS b | CDS a b")
		time.Sleep(time.Millisecond)
		c.expect("RDS http/80")
	})
}

func TestDrainingRoutesKeepTheirClusters(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		w.remove(model.Listener{Name: "http"})
		c.expect("LDS -tcp/80 | LDS")
		c.ack(lds)
		time.Sleep(time.Minute)
		c.expect()
		c.subscribe(rds) // the drain is over
		time.Sleep(grace)
		c.expect("CDS -a | CDS")
	})
}

func TestClientThatNamesEverythingIsServed(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		w.store(append(shop(), routeTo("other", "b"))...)
		c := w.connect(edge)
		c.subscribe(lds, "tcp/80", "unknown")
		c.expect("LDS tcp/80 -unknown | LDS tcp/80")
		c.subscribe(cds, clusterOf("b"))
		c.expect("CDS b")
		c.ack(cds)
		c.subscribe(cds) // no longer a wildcard
		w.store(routeTo("third", "c"))
		c.expect()
	})
}

func TestTypesThatHooksAddAreServed(t *testing.T) {
	const runtimeType = "type.googleapis.com/envoy.service.runtime.v3.Runtime"
	synctest.Test(t, func(t *testing.T) {
		hooks := model.Hooks{Resources: func(model.HookContext) ([]model.ExtraResource, error) {
			return []model.ExtraResource{{Name: "flags", Message: &runtimev3.Runtime{Name: "flags"}}}, nil
		}}
		w := newWorld(t, true, model.Options{Hooks: hooks}, ads.Config{})
		c := w.serveShop()
		c.subscribe(runtimeType, "flags")
		c.expect("flags")
		c.ack(runtimeType)
		must(w.cache.SetOptions(model.Options{}))
		c.expect("-flags")
	})
}

func TestRoutesAllowForANewClustersLookup(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		named := service("b", "b.test")
		named.DNS = true
		w.store(named, routeTo("shop", "b"))
		c.expect("CDS b | CDS a b")
		c.ack(cds)
		time.Sleep(249 * time.Millisecond)
		c.expect()
		time.Sleep(time.Millisecond)
		c.expect("RDS http/80")
	})
}
