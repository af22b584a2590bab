package main

import (
	"context"
	"log/slog"
	"net/netip"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	discoveryv3 "github.com/envoyproxy/go-control-plane/envoy/service/discovery/v3"
	cachev3 "github.com/envoyproxy/go-control-plane/pkg/cache/v3"
	serverv3 "github.com/envoyproxy/go-control-plane/pkg/server/v3"
	"google.golang.org/grpc"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// A server feeds go-control-plane's snapshot cache from xdskit's.
type server struct {
	grpc         *grpc.Server
	translations *cache.Cache
	snapshots    cachev3.SnapshotCache
	watches      watches
	published    *translate.Result
	log          *slog.Logger
}

// oneGateway gives every node the same snapshot.
type oneGateway struct{}

func (oneGateway) ID(*corev3.Node) string { return gateway }

func newServer(log *slog.Logger) (*server, error) {
	translations, err := cache.New(model.Options{
		Listeners: model.ListenerOptions{Address: netip.MustParseAddr("127.0.0.1")},
	})
	if err != nil {
		return nil, err
	}
	s := &server{
		grpc:         grpc.NewServer(ads.ServerOptions()...),
		translations: translations,
		snapshots:    cachev3.NewSnapshotCache(true, oneGateway{}, nil),
		watches:      watches{names: map[stream][]string{}},
		log:          log,
	}
	xds := serverv3.NewServer(context.Background(), s.snapshots, s.watches.callbacks())
	discoveryv3.RegisterAggregatedDiscoveryServiceServer(s.grpc, xds)
	return s, nil
}

// publish serves a new set. It is for one goroutine.
func (s *server) publish(set model.Set) error {
	s.translations.Store(set)
	result, err := s.translations.Get(model.Proxy{Kind: model.Gateway, Name: gateway})
	if err != nil {
		return err
	}
	for _, problem := range result.Problems() {
		s.log.Warn(problem.String())
	}
	snapshot, err := ads.Snapshot(result)
	if err != nil {
		return err
	}
	s.logClusterChanges(result)
	s.published = result
	return s.snapshots.SetSnapshot(context.Background(), gateway, snapshot)
}

// logClusterChanges tells what a result costs each proxy, which drains the connections
// of every cluster that changes or goes. A delta server of your own would send just this.
func (s *server) logClusterChanges(result *translate.Result) {
	for stream, watched := range s.watches.current() {
		delta := result.DeltaClusters(s.published, watched)
		for _, cluster := range delta.Changed {
			s.log.Info("sending", "cluster", cluster.Name, "stream", stream)
		}
		for _, name := range delta.Removed {
			s.log.Info("removing", "cluster", name, "stream", stream)
		}
	}
}
