// Package ads serves a cache's results to running proxies, over the aggregated
// discovery service. Start with [New].
//
// It sends a change in an order in which no request fails: clusters with their
// endpoints; then, once the proxy has acknowledged those, listeners and routes; and
// after a grace period the removal of clusters. Delta and state-of-the-world streams
// are both served, and nothing is sent before the cache has its first set.
package ads

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"sync"
	"time"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	discoveryv3 "github.com/envoyproxy/go-control-plane/envoy/service/discovery/v3"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/model"
)

const (
	defaultAckTimeout   = 10 * time.Second
	defaultDNSGrace     = 250 * time.Millisecond
	defaultRemovalGrace = 5 * time.Second
	defaultDrainTime    = 10 * time.Minute
	// stopTimeout bounds the wait for a stream that is stuck on a slow proxy.
	stopTimeout = 2 * time.Second
	// A request lists every name that the proxy holds, so gRPC's 4 MB would end the
	// stream near 35,000 clusters.
	maxRequestSize = 64 << 20
)

// Config tunes a server. The zero value serves proxies on the same machine.
type Config struct {
	// TLS is what [Server.Serve] presents. To identify clients by certificate, have it verify them.
	TLS *tls.Config
	// Authorize says whether the client of a stream may be the proxy that it claims
	// to be, and so get that proxy's private keys. See [RequireIdentity].
	Authorize func(context.Context, Client) error
	// Insecure serves other machines without both TLS and Authorize.
	Insecure bool
	// ProxyOf says which proxy a node is. The default is [bootstrap.ProxyOf]. Its context, like that
	// of Authorize, is the stream's, with gRPC's peer and metadata. It is called before Authorize.
	ProxyOf func(context.Context, *corev3.Node) (model.Proxy, error)

	// AckTimeout is how long an unanswered response holds up later ones. Zero means
	// 10 seconds.
	AckTimeout time.Duration
	// DNSGrace is how long routes wait for a new cluster's name to resolve, which Envoy
	// does not tell. Zero means 250 milliseconds.
	DNSGrace time.Duration
	// RemovalGrace is how long a cluster stays once no route names it. A request
	// finds its cluster only after its filters have run, so this must outlast
	// authorisation calls and buffering. Zero means 5 seconds.
	RemovalGrace time.Duration
	// DrainTime is added to that for a cluster that a filter may call. It should be the
	// proxies' --drain-time-s. Zero means 10 minutes, as there.
	DrainTime time.Duration

	// Logger is slog's default if nil.
	Logger    *slog.Logger
	Callbacks Callbacks
}

// Server is the discovery service of one cache. It is safe for concurrent use.
type Server struct {
	cache  *cache.Cache
	config Config

	mutex   sync.Mutex
	classes map[model.Proxy]*class
}

// A class is the streams of equal proxies. The server's mutex guards it.
type class struct {
	streams map[*stream]struct{}
	// reported has, by type, the last rejection that was logged. Replicas reject alike.
	reported map[string]string
}

// New returns a server of a cache's results.
func New(c *cache.Cache, config Config) *Server {
	config.AckTimeout = cmp.Or(config.AckTimeout, defaultAckTimeout)
	config.DNSGrace = cmp.Or(config.DNSGrace, defaultDNSGrace)
	config.RemovalGrace = cmp.Or(config.RemovalGrace, defaultRemovalGrace)
	config.DrainTime = cmp.Or(config.DrainTime, defaultDrainTime)
	config.Logger = cmp.Or(config.Logger, slog.Default())
	if config.ProxyOf == nil {
		config.ProxyOf = func(_ context.Context, node *corev3.Node) (model.Proxy, error) { return bootstrap.ProxyOf(node) }
	}
	return &Server{cache: c, config: config, classes: map[model.Proxy]*class{}}
}

// Serve accepts proxies on listener until ctx ends. It then ends their streams, which
// leaves them serving what they have, closes the listener and returns nil.
//
// It returns [ErrExposed] at once for a listener that other machines can reach,
// unless the configuration allows that.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	if err := s.config.CheckAddress(listener.Addr()); err != nil {
		return errors.Join(err, listener.Close())
	}
	options := ServerOptions()
	if s.config.TLS != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(s.config.TLS)))
	}
	server := grpc.NewServer(options...)
	s.Register(ctx, server)

	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	select {
	case err := <-served:
		server.Stop()
		return fmt.Errorf("serving xDS: %w", err)
	case <-ctx.Done():
	}
	impatience := time.AfterFunc(stopTimeout, server.Stop)
	defer impatience.Stop()
	server.GracefulStop()
	<-served
	return nil
}

// Register adds the service to a gRPC server of the caller's, which should have
// [ServerOptions]. Streams end when ctx does. The rules for clients on other machines
// hold here too.
func (s *Server) Register(ctx context.Context, registrar grpc.ServiceRegistrar) {
	discoveryv3.RegisterAggregatedDiscoveryServiceServer(registrar, discovery{server: s, stop: ctx.Done()})
}

// ServerOptions returns the message sizes and keepalives that xDS needs, and a protobuf
// codec that lets streams share large resources.
func ServerOptions() []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.ForceServerCodecV2(newLendingCodec()),
		grpc.MaxRecvMsgSize(maxRequestSize),
		grpc.MaxSendMsgSize(math.MaxInt32),
		// Pings find a proxy that vanished, and so free its stream.
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: 30 * time.Second, Timeout: 30 * time.Second}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 5 * time.Second, PermitWithoutStream: true}),
	}
}

// discovery keeps the generated methods out of Server's own.
type discovery struct {
	discoveryv3.UnimplementedAggregatedDiscoveryServiceServer
	server *Server
	stop   <-chan struct{}
}

func (s discovery) StreamAggregatedResources(grpcStream discoveryv3.AggregatedDiscoveryService_StreamAggregatedResourcesServer) error {
	return s.server.handle(grpcStream.Context(), s.stop, sotwTransport{grpcStream})
}

func (s discovery) DeltaAggregatedResources(grpcStream discoveryv3.AggregatedDiscoveryService_DeltaAggregatedResourcesServer) error {
	return s.server.handle(grpcStream.Context(), s.stop, deltaTransport{grpcStream})
}

func (s *Server) join(st *stream) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	members := s.classes[st.client.Proxy]
	if members == nil {
		members = &class{streams: map[*stream]struct{}{}, reported: map[string]string{}}
		s.classes[st.client.Proxy] = members
	}
	members.streams[st] = struct{}{}
}

func (s *Server) leave(st *stream) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	members := s.classes[st.client.Proxy]
	if delete(members.streams, st); len(members.streams) == 0 {
		delete(s.classes, st.client.Proxy)
	}
}
