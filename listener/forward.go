package listener

import (
	"cmp"
	"time"

	tcpproxyv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/tcp_proxy/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/weight"
	"github.com/xdskit/xdskit/internal/wire"
)

// Forward sends connections to clusters.
type Forward struct {
	Backends []Backend
	// HashClientAddress is the key for a cluster that hashes.
	HashClientAddress bool
	// IdleTimeout closes a connection on which no bytes move. Nil means an hour, and
	// zero means never.
	IdleTimeout *time.Duration
	// MaxAge closes any connection. Zero means never.
	MaxAge time.Duration
}

// Backend takes a share of the connections.
type Backend struct {
	// Cluster is left zero for a backend that could not be resolved. Its share is closed.
	Cluster cluster.Name
	// Weight is relative to the other backends'. If all are zero, they share equally.
	Weight uint32
}

// Validate reports all that would make Envoy refuse the listener.
func (f Forward) Validate() error {
	var faults check.Faults
	faults.Require(len(f.Backends) > 0, "backends", "must not be empty")
	for i, b := range f.Backends {
		faults.AddItem("backends", i, b.name().Validate())
	}
	faults.Add("idleTimeout", check.Timeout(f.IdleTimeout))
	faults.Add("maxAge", check.Timeout(&f.MaxAge))
	return faults.Err()
}

func (b Backend) name() cluster.Name { return cmp.Or(b.Cluster, cluster.Named(wire.UnresolvedCluster)) }

// activeBackends returns those that get traffic, each with a weight.
func activeBackends(backends []Backend) []Backend {
	return weight.Active(backends, func(b *Backend) *uint32 { return &b.Weight })
}

func (f Forward) build() *tcpproxyv3.TcpProxy {
	built := &tcpproxyv3.TcpProxy{StatPrefix: "tcp", IdleTimeout: durationOr(f.IdleTimeout, defaultIdleTimeout)}
	if f.MaxAge > 0 {
		built.MaxDownstreamConnectionDuration = durationpb.New(f.MaxAge)
	}
	if f.HashClientAddress {
		built.HashPolicy = []*typev3.HashPolicy{{PolicySpecifier: &typev3.HashPolicy_SourceIp_{SourceIp: &typev3.HashPolicy_SourceIp{}}}}
	}
	backends := activeBackends(f.Backends)
	if len(backends) == 1 {
		built.ClusterSpecifier = &tcpproxyv3.TcpProxy_Cluster{Cluster: backends[0].name().String()}
		return built
	}
	weighted := &tcpproxyv3.TcpProxy_WeightedCluster{}
	for _, b := range backends {
		weighted.Clusters = append(weighted.Clusters, &tcpproxyv3.TcpProxy_WeightedCluster_ClusterWeight{Name: b.name().String(), Weight: b.Weight})
	}
	built.ClusterSpecifier = &tcpproxyv3.TcpProxy_WeightedClusters{WeightedClusters: weighted}
	return built
}
