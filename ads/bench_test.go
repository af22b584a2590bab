package ads_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"log/slog"
	"net"
	"runtime"
	"sync"
	"testing"
	"time"

	discoveryv3 "github.com/envoyproxy/go-control-plane/envoy/service/discovery/v3"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/workload"
	"github.com/xdskit/xdskit/model"
)

const (
	fleetSize = 1000
	fleetApps = 5000
)

// A fleet is delta streams of one class, each on a loopback connection of its own.
type fleet struct {
	cache   *cache.Cache
	set     model.Set
	applied sync.WaitGroup
}

// BenchmarkFanOut times a change until every stream has acknowledged it. The clients
// run in this process, so their share of the time and memory is in the figures.
func BenchmarkFanOut(b *testing.B) {
	f, heapPerStream := startFleet(b)
	for name, c := range map[string]struct {
		edit func(version int) model.Object
		want cache.Rebuilds
	}{
		"endpoint": {func(version int) model.Object {
			slice := workload.EndpointSlice(7)
			slice.Endpoints[0].Addresses[0] = fmt.Sprintf("127.255.%d.%d", version/250%250, version%250)
			return slice
		}, cache.Rebuilds{LoadAssignments: 1}},
		"route": {func(version int) model.Object {
			route := workload.Route(workload.Hosts, 7)
			*route.Spec.Rules[0].Matches[0].Path.Value += fmt.Sprint("/", version)
			return route
		}, cache.Rebuilds{Routes: 1, RouteConfigs: 1}},
	} {
		version := 0
		b.Run(name, func(b *testing.B) {
			before, changes := f.cache.Stats().Rebuilds, uint64(0)
			for b.Loop() {
				version++
				changes++
				f.applied.Add(fleetSize)
				f.set = must(f.set.With(c.edit(version)))
				f.cache.Store(f.set)
				f.applied.Wait()
			}
			// Each of these builds marshals its resource once, and streams send those bytes.
			after := f.cache.Stats().Rebuilds
			routes, tables, assignments := after.Routes-before.Routes, after.RouteConfigs-before.RouteConfigs, after.LoadAssignments-before.LoadAssignments
			mustEqual(b, "builds", [...]uint64{changes * c.want.Routes, changes * c.want.RouteConfigs, changes * c.want.LoadAssignments}, [...]uint64{routes, tables, assignments})
			mustEqual(b, "classes translated", 1, f.cache.Stats().Misses)
			b.ReportMetric(float64(tables+assignments)/float64(changes), "marshals/op")
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(changes)/fleetSize, "µs/stream")
			b.ReportMetric(heapPerStream/1000, "heap-kB/stream")
		})
	}
}

func startFleet(b *testing.B) (f *fleet, heapPerStream float64) {
	f = &fleet{cache: must(cache.New(model.Options{})), set: must(model.NewSet(workload.Objects(workload.Hosts, fleetApps)...))}
	f.cache.Store(f.set)
	var endpoints []string
	for _, resource := range must(f.cache.Get(workload.Proxy())).Resources(eds) {
		endpoints = append(endpoints, resource.Name())
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	server := ads.New(f.cache, ads.Config{
		AckTimeout: time.Hour,
		Logger:     slog.New(slog.DiscardHandler),
		Callbacks:  ads.Callbacks{Applied: func(ads.Client, *cache.Entry) { f.applied.Done() }},
	})
	go func() { _ = server.Serve(b.Context(), listener) }() // it ends with the benchmark

	before := liveHeap()
	for range fleetSize {
		f.applied.Add(1)
		conn := must(grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials())))
		b.Cleanup(func() { _ = conn.Close() })
		go follow(b.Context(), conn, endpoints)
		f.applied.Wait()
	}
	return f, (liveHeap() - before) / fleetSize
}

func liveHeap() float64 {
	runtime.GC()
	runtime.GC() // the second empties gRPC's buffer pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc + stats.StackInuse)
}

// follow subscribes to all, and acknowledges each response until the stream ends.
func follow(ctx context.Context, conn *grpc.ClientConn, endpoints []string) {
	stream := must(discoveryv3.NewAggregatedDiscoveryServiceClient(conn).DeltaAggregatedResources(ctx, grpc.ForceCodecV2(envelopeCodec{encoding.GetCodecV2("proto")})))
	for _, request := range []*discoveryv3.DeltaDiscoveryRequest{
		{TypeUrl: cds, Node: bootstrap.Node(workload.Proxy(), "")},
		{TypeUrl: eds, ResourceNamesSubscribe: endpoints},
		{TypeUrl: lds},
		{TypeUrl: rds, ResourceNamesSubscribe: []string{"http/8080"}},
	} {
		_ = stream.Send(request) // Recv reports any failure
	}
	for response, err := stream.Recv(); err == nil; response, err = stream.Recv() {
		_ = stream.Send(&discoveryv3.DeltaDiscoveryRequest{TypeUrl: response.TypeUrl, ResponseNonce: response.Nonce})
	}
}

// envelopeCodec skips a response's resources, whose decoding is the proxy's cost.
type envelopeCodec struct{ encoding.CodecV2 }

func (envelopeCodec) Unmarshal(data mem.BufferSlice, message any) error {
	const resourcesField = 2
	reader := data.Reader()
	defer func() { _ = reader.Close() }()
	var envelope []byte
	for reader.Remaining() > 0 { // every field that the server sets has a length
		tag, length := must(binary.ReadUvarint(reader)), must(binary.ReadUvarint(reader))
		if number, _ := protowire.DecodeTag(tag); number == resourcesField {
			must(reader.Discard(int(length)))
			continue
		}
		content := make([]byte, length)
		must(io.ReadFull(reader, content))
		envelope = protowire.AppendBytes(protowire.AppendVarint(envelope, tag), content)
	}
	return proto.Unmarshal(envelope, message.(proto.Message))
}
