package ads_test

import (
	"context"
	"fmt"
	"net"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	discoveryv3 "github.com/envoyproxy/go-control-plane/envoy/service/discovery/v3"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/model"
)

func TestProxyThatStopsReadingHoldsUpNoOtherAndQueuesLittle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var toStuck atomic.Int64
		w := newWorld(t, true, model.Options{}, ads.Config{Callbacks: ads.Callbacks{Sent: func(c ads.Client, push ads.Push) {
			if c.NodeID == "stuck" {
				toStuck.Add(int64(push.Bytes))
			}
		}}})
		healthy := w.serveShop()
		conn := must(grpc.NewClient("passthrough:///server", grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithStaticStreamWindowSize(1<<16),
			grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return w.listener.DialContext(ctx) })))
		defer func() { _ = conn.Close() }()
		stuck := must(discoveryv3.NewAggregatedDiscoveryServiceClient(conn).StreamAggregatedResources(t.Context()))
		if err := stuck.Send(&discoveryv3.DiscoveryRequest{Node: bootstrap.Node(edge, "stuck"), TypeUrl: eds, ResourceNames: []string{clusterOf("a")}}); err != nil {
			t.Fatal(err)
		}

		for round := range 100 { // of 20 kB each
			large := service("a", fmt.Sprint("127.1.0.", round))
			for i := range 1000 {
				large.Ports[0].Endpoints = append(large.Ports[0].Endpoints, endpoint.Endpoint{Address: fmt.Sprintf("127.0.%d.%d", i/250, i%250)})
			}
			w.store(large)
			healthy.expect("EDS a")
			healthy.ack(eds)
			time.Sleep(ackTimeout)
		}
		if queued := toStuck.Load(); queued == 0 || queued > 256<<10 {
			t.Errorf("%d bytes are queued, want no more than the transport's windows", queued)
		}

		w.stop() // it must not wait for the stuck stream
		mustEqual(t, "streams left", 0, w.server.Progress(edge, w.revision).Connected)
	})
}
