package ads_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/model"
)

func (w *world) expectRejections(want ...ads.Rejection) {
	w.Helper()
	var got []ads.Rejection
	for len(w.rejections) > 0 {
		got = append(got, <-w.rejections)
	}
	mustEqual(w, "rejections", want, got)
}

func keys(objects ...model.Object) []model.Key {
	var all []model.Key
	for _, object := range objects {
		all = append(all, must(model.KeyOf(object)))
	}
	return all
}

func TestRejectedRoutesAreTracedAndKeepTheirClusters(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		w.switchShopToB(c)
		c.nack(rds, "bad -----BEGIN PRIVATE KEY----- secret")
		time.Sleep(time.Hour)
		c.expect()
		w.expectRejections(ads.Rejection{TypeURL: rds, Resources: []string{"http/80"}, Objects: keys(routeTo("shop", "")), Message: "bad "})
		mustEqual(w, "rollout", ads.Progress{Connected: 1, Rejecting: 1}, w.server.Progress(edge, w.revision))

		w.store(routeTo("fix", "b"))
		c.expect("RDS http/80")
		c.ack(rds)
		time.Sleep(grace)
		c.expect("CDS -a | CDS b")
		mustEqual(w, "rollout", ads.Progress{Connected: 1, Applied: 1}, w.server.Progress(edge, w.revision))
	})
}

func TestRejectionIsReportedOnceForAllReplicas(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		replicas := []*client{w.serveShop(), w.serveShop()}
		w.store(routeTo("new", "a"))
		for _, c := range replicas {
			c.expect("RDS http/80")
			c.nack(rds, "no")
		}
		w.expectRejections(ads.Rejection{TypeURL: rds, Resources: []string{"http/80"}, Objects: keys(routeTo("new", "")), Message: "no"})

		w.remove(routeTo("new", ""))
		for _, c := range replicas {
			c.expect("RDS http/80")
			c.ack(rds)
		}
		w.store(routeTo("new", "a"))
		replicas[0].expect("RDS http/80")
		replicas[0].nack(rds, "no")
		mustEqual(w, "reports of a fault that came back", 1, len(w.rejections))
	})
}

func TestRejectedClusterFreezesNothingElse(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		message := "Error adding/updating cluster(s) " + clusterOf("b") + ": bad"
		w.store(routeTo("bad", "b"), routeTo("good", "c"))
		c.expect("CDS b c | CDS a b c")
		c.nack(cds, message)
		c.expect("CDS c | CDS a c") // so that the proxy records what it applied
		c.ack(cds)
		c.expect("RDS http/80")
		c.ack(rds)

		w.store(service("d", "127.0.1.4"), routeTo("later", "d"))
		c.expect("CDS d | CDS a c d")
		c.ack(cds)
		c.expect("RDS http/80")
		mustEqual(w, "rejecting", 1, w.server.Progress(edge, w.revision).Rejecting)
		w.expectRejections(ads.Rejection{TypeURL: cds, Resources: []string{clusterOf("b")}, Objects: keys(service("b", "")), Message: message})
	})
}

func TestResourcesBesideARejectedOneGetOneTryAlone(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		w.store(model.Listener{Name: "second", Port: 81})
		c.expect("LDS tcp/81 | LDS tcp/80 tcp/81")
		c.subscribe(rds, "http/80", "http/81")
		c.expect("RDS http/81")
		c.ack(lds, rds)

		w.store(routeTo("both", "a"))
		c.expect("RDS http/80 http/81")
		c.nack(rds, "no")
		c.expect("RDS http/80")
		c.nack(rds, "no")
		c.expect("RDS http/81")
		c.ack(rds)
		time.Sleep(time.Hour)
		c.expect()
		mustEqual(w, "rejections", 1, len(w.rejections))
		mustEqual(w, "live", false, w.live())
	})
}

func TestRollbackAfterARejectedListenerReachesTheProxy(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		w.store(model.Listener{Name: "http", Port: 81})
		c.expect("LDS tcp/81 -tcp/80 | LDS tcp/81")
		c.nack(lds, "Error adding/updating listener(s) tcp/81: cannot bind")
		c.expect("LDS -tcp/80 | LDS")
		c.ack(lds)

		restart(w, c, nil, cds, eds, lds, rds)
		c.expect("LDS tcp/80")
	})
}

func TestRejectedListenerHoldsNoCluster(t *testing.T) {
	byBothProtocols(t, func(w *world) {
		c := w.serveShop()
		w.store(model.Listener{Name: "busy", Port: 81})
		c.expect("LDS tcp/81 | LDS tcp/80 tcp/81")
		c.nack(lds, "Error adding/updating listener(s) tcp/81: cannot bind")
		w.switchShopToB(c)
		c.ack(rds)
		time.Sleep(grace)
		c.expect("CDS -a | CDS b")
	})
}

func TestRejectedListenerIsListedInItsEarlierForm(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, false, model.Options{}, ads.Config{})
		c := w.serveShop()
		earlier := c.last[lds].resources[0].Value
		for _, port := range []uint16{81, 82} {
			must(w.cache.SetOptions(model.Options{Listeners: model.ListenerOptions{PortMap: map[uint16]uint16{80: port}}}))
			c.expect("LDS tcp/80")
			c.nack(lds, "Error adding/updating listener(s) tcp/80: cannot bind")
		}
		w.store(model.Listener{Name: "other", Port: 90})
		c.expect("LDS tcp/80 tcp/90")
		mustEqual(t, "the rejected listener", earlier, c.last[lds].resources[0].Value)
	})
}
