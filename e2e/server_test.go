//go:build e2e

package e2e

import (
	"log/slog"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/wire"
)

// An xdsServer is one life of a control plane. It shares nothing with the next.
type xdsServer struct {
	*ads.Server
	cache *cache.Cache
	grpc  *grpc.Server
	// applied receives once after any number of versions went live.
	applied chan struct{}

	mutex      sync.Mutex
	pushes     []ads.Push
	rejections []ads.Rejection
}

func startServer(t *testing.T, address string, c *cache.Cache, config ads.Config, link *lossyLink) *xdsServer {
	t.Helper()
	s := &xdsServer{cache: c, applied: make(chan struct{}, 1)}
	config.Logger = slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	config.Callbacks = s.callbacks()
	s.Server = ads.New(c, config)
	s.grpc = grpc.NewServer(append(ads.ServerOptions(), grpc.StreamInterceptor(link.intercept), grpc.WaitForHandlers(true))...)
	s.Register(t.Context(), s.grpc)

	listener, err := net.Listen("tcp", address)
	must(t, err)
	go func() { _ = s.grpc.Serve(listener) }() // it ends only by kill
	t.Cleanup(s.kill)
	return s
}

// kill cuts the connections with no farewell.
func (s *xdsServer) kill() { s.grpc.Stop() }

func (s *xdsServer) callbacks() ads.Callbacks {
	return ads.Callbacks{
		Sent: func(_ ads.Client, push ads.Push) {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			s.pushes = append(s.pushes, push)
		},
		Rejected: func(_ ads.Client, rejection ads.Rejection) {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			s.rejections = append(s.rejections, rejection)
		},
		Applied: func(ads.Client, *cache.Entry) {
			select {
			case s.applied <- struct{}{}:
			default:
			}
		},
	}
}

func (s *xdsServer) sent() []ads.Push {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.pushes)
}

func (s *xdsServer) rejected() []ads.Rejection {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.rejections)
}

// awaitLive does not poll, as the delay would hide a revision that is called live too soon.
func (s *xdsServer) awaitLive(t *testing.T, revision cache.Revision) {
	t.Helper()
	impatience := time.After(time.Minute)
	for !s.Progress(edgeProxy(), revision).Live() {
		select {
		case <-s.applied:
		case <-impatience:
			t.Fatalf("revision %d never went live: %+v", revision, s.Progress(edgeProxy(), revision))
		}
	}
}

// A lossyLink lies between a proxy and each life of its server.
type lossyLink struct {
	losesEndpoints atomic.Bool
}

func (l *lossyLink) intercept(service any, stream grpc.ServerStream, _ *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	return handler(service, lossyStream{stream, l})
}

type lossyStream struct {
	grpc.ServerStream
	link *lossyLink
}

func (s lossyStream) SendMsg(message any) error {
	response, ok := message.(interface{ GetTypeUrl() string })
	if ok && response.GetTypeUrl() == wire.EndpointType && s.link.losesEndpoints.Load() {
		return nil
	}
	return s.ServerStream.SendMsg(message)
}
