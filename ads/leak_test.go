package ads_test

import (
	"context"
	"flag"
	"net"
	"testing"
	"testing/synctest"
	"time"

	discoveryv3 "github.com/envoyproxy/go-control-plane/envoy/service/discovery/v3"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/internal/leak"
	"github.com/xdskit/xdskit/model"
)

var leakProxies = flag.Int("leak-proxies", 50, "over how many streams the heap must stay flat")

// Each proxy has a connection and a class of its own. Some leave after an ACK, some after a NACK, and some with no answer.
func TestHeapAndGoroutinesStayFlatOverStreams(t *testing.T) {
	const held = 10
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, false, model.Options{MaxClasses: held}, ads.Config{})
		w.set = must(generate.NewSiege(1)).Good
		w.store()
		before, after, err := leak.Check(3*held, *leakProxies, func(i int) { visit(w, i) })
		if t.Logf("%d streams: from %v to %v", *leakProxies, before, after); err != nil {
			t.Error(err)
		}
		mustEqual(t, "classes built", uint64(3*held+*leakProxies), w.cache.Stats().Misses)
	})
}

// visit does without [world.connect], whose connections last as long as the test.
func visit(w *world, number int) {
	conn := must(grpc.NewClient("passthrough:///server", grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return w.listener.DialContext(ctx) })))
	c := &client{
		T: w.T, proxy: generate.Newcomer(number), responses: make(chan response, 10),
		opened: map[string]bool{}, names: map[string][]string{}, last: map[string]response{}, version: map[string]string{}, versions: map[string]map[string]string{},
	}
	if service := discoveryv3.NewAggregatedDiscoveryServiceClient(conn); number%2 == 0 {
		c.useDelta(must(service.DeltaAggregatedResources(w.Context())))
	} else {
		c.useSotW(must(service.StreamAggregatedResources(w.Context())))
	}
	c.subscribe(cds)
	if c.last[cds] = <-c.responses; c.last[cds].err != nil {
		w.Fatal(c.last[cds].err)
	}
	switch number % 3 {
	case 0:
		c.ack(cds)
		c.subscribe(lds)
	case 1:
		c.nack(cds, "refused")
		<-w.rejections
	}
	if err := conn.Close(); err != nil {
		w.Fatal(err)
	}
	time.Sleep(time.Minute) // the pipe's deadlines hold its buffers until they pass
	synctest.Wait()
}
