package cluster

import (
	"math"
	"math/big"
	"time"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/check"
)

// Envoy's limits.
const (
	maxRingSize  = 8 << 20
	maxTableSize = 5_000_011
)

// Algorithm picks an endpoint for each request.
type Algorithm uint8

const (
	// RoundRobin takes them in turn.
	RoundRobin Algorithm = iota
	// LeastRequest prefers those with fewer requests in flight.
	LeastRequest
	// Random takes any.
	Random
	// RingHash keeps a hash, which the route gives, on one endpoint.
	RingHash
	// Maglev does the same with a table of fixed size.
	Maglev
)

// Balancer tunes an [Algorithm]. Zero fields are left to Envoy.
type Balancer struct {
	// MinimumRingSize is for RingHash, and TableSize, a prime, for Maglev.
	MinimumRingSize, TableSize uint64
	// Warmup is for RoundRobin and LeastRequest.
	Warmup *Warmup
	// ByLocality picks a locality by its weight first, and then one of its endpoints.
	ByLocality bool
}

// Warmup raises the traffic of a new endpoint slowly.
type Warmup struct {
	Duration time.Duration
	// MinimumPercent is the share of its weight that it starts with.
	MinimumPercent float64
	// Aggression is 1 for a straight line. More gives more traffic early.
	Aggression float64
}

// Validate reports all that would make Envoy refuse the settings.
func (b Balancer) Validate() error {
	var faults check.Faults
	faults.Require(b.MinimumRingSize <= maxRingSize, "minimumRingSize", "must be at most 8388608")
	isPrime := b.TableSize <= maxTableSize && new(big.Int).SetUint64(b.TableSize).ProbablyPrime(0)
	faults.Require(b.TableSize == 0 || isPrime, "tableSize", "must be a prime of at most 5000011")
	if w := b.Warmup; w != nil {
		faults.Add("warmup.duration", check.Timeout(&w.Duration))
		faults.Add("warmup.minimumPercent", check.Percent(w.MinimumPercent))
		faults.Require(w.Aggression > 0 && !math.IsInf(w.Aggression, 0), "warmup.aggression", "must be a number above 0")
	}
	return faults.Err()
}

func (b Balancer) apply(built *clusterv3.Cluster, algorithm Algorithm) {
	switch algorithm {
	case RoundRobin:
		if b.Warmup != nil {
			built.LbConfig = &clusterv3.Cluster_RoundRobinLbConfig_{RoundRobinLbConfig: &clusterv3.Cluster_RoundRobinLbConfig{SlowStartConfig: b.Warmup.build()}}
		}
	case LeastRequest:
		built.LbPolicy = clusterv3.Cluster_LEAST_REQUEST
		if b.Warmup != nil {
			built.LbConfig = &clusterv3.Cluster_LeastRequestLbConfig_{LeastRequestLbConfig: &clusterv3.Cluster_LeastRequestLbConfig{SlowStartConfig: b.Warmup.build()}}
		}
	case Random:
		built.LbPolicy = clusterv3.Cluster_RANDOM
	case RingHash:
		built.LbPolicy = clusterv3.Cluster_RING_HASH
		if b.MinimumRingSize > 0 {
			ring := &clusterv3.Cluster_RingHashLbConfig{MinimumRingSize: wrapperspb.UInt64(b.MinimumRingSize)}
			built.LbConfig = &clusterv3.Cluster_RingHashLbConfig_{RingHashLbConfig: ring}
		}
	case Maglev:
		built.LbPolicy = clusterv3.Cluster_MAGLEV
		if b.TableSize > 0 {
			built.LbConfig = &clusterv3.Cluster_MaglevLbConfig_{MaglevLbConfig: &clusterv3.Cluster_MaglevLbConfig{TableSize: wrapperspb.UInt64(b.TableSize)}}
		}
	}
	if b.ByLocality {
		commonBalancing(built).LocalityConfigSpecifier = &clusterv3.Cluster_CommonLbConfig_LocalityWeightedLbConfig_{
			LocalityWeightedLbConfig: &clusterv3.Cluster_CommonLbConfig_LocalityWeightedLbConfig{},
		}
	}
}

func (w Warmup) build() *clusterv3.Cluster_SlowStartConfig {
	return &clusterv3.Cluster_SlowStartConfig{
		SlowStartWindow:  durationpb.New(w.Duration),
		MinWeightPercent: &typev3.Percent{Value: w.MinimumPercent},
		Aggression:       &corev3.RuntimeDouble{DefaultValue: w.Aggression},
	}
}

func commonBalancing(built *clusterv3.Cluster) *clusterv3.Cluster_CommonLbConfig {
	if built.CommonLbConfig == nil {
		built.CommonLbConfig = &clusterv3.Cluster_CommonLbConfig{}
	}
	return built.CommonLbConfig
}
