package cluster

import (
	"cmp"
	"math"
	"time"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/check"
)

// Limits bound the connections to a backend, and keep them alive. Zero means no limit:
// Envoy's own of 1024 connections and requests would fail a busy backend's traffic.
type Limits struct {
	Connections, PendingRequests, Requests, Retries uint32
	// RetryBudget replaces Retries.
	RetryBudget *RetryBudget

	RequestsPerConnection uint32
	// StreamsPerConnection is for HTTP/2.
	StreamsPerConnection uint32
	ConnectionAge        time.Duration

	Keepalive *Keepalive
	// An HTTP/2 connection is pinged every PingInterval, and closed without an answer in PingTimeout.
	PingInterval, PingTimeout time.Duration
}

// RetryBudget limits the retries in flight to a share of the requests in flight.
type RetryBudget struct {
	Percent float64
	// Minimum retries are allowed however few requests there are.
	Minimum uint32
	// Interval, if set, counts the requests that began within it, in place of those in flight.
	Interval time.Duration
}

// Keepalive turns on TCP's probes. Zero fields are left to the operating system.
type Keepalive struct {
	Probes         uint32
	Time, Interval time.Duration
}

// Validate reports all that would make Envoy refuse the limits or fail to connect.
func (l Limits) Validate() error {
	var faults check.Faults
	if l.RetryBudget != nil {
		faults.Add("retryBudget.percent", check.Percent(l.RetryBudget.Percent))
		faults.Add("retryBudget.interval", check.Timeout(&l.RetryBudget.Interval))
	}
	faults.Require(l.StreamsPerConnection <= math.MaxInt32, "streamsPerConnection", "must be at most 2147483647")
	faults.Add("connectionAge", check.Timeout(&l.ConnectionAge))
	faults.Add("pingInterval", check.Timeout(&l.PingInterval))
	faults.Add("pingTimeout", check.Timeout(&l.PingTimeout))
	faults.Require(l.PingInterval == 0 || l.PingTimeout > 0, "pingTimeout", "must be set with an interval")
	if l.Keepalive != nil {
		faults.Add("keepalive", l.Keepalive.Validate())
	}
	return faults.Err()
}

// Validate reports what Linux refuses, which would fail every connection.
func (k Keepalive) Validate() error {
	const maxProbes, maxWait = 127, 32767 * time.Second
	var faults check.Faults
	faults.Require(k.Probes <= maxProbes, "probes", "must be at most 127")
	faults.Require(k.Time == 0 || k.Time >= time.Second && k.Time <= maxWait, "time", "must be 1s to 9h")
	faults.Require(k.Interval == 0 || k.Interval >= time.Second && k.Interval <= maxWait, "interval", "must be 1s to 9h")
	return faults.Err()
}

func (l Limits) apply(built *clusterv3.Cluster) {
	orUnlimited := func(n uint32) *wrapperspb.UInt32Value { return wrapperspb.UInt32(cmp.Or(n, math.MaxUint32)) }
	thresholds := &clusterv3.CircuitBreakers_Thresholds{
		MaxConnections:     orUnlimited(l.Connections),
		MaxPendingRequests: orUnlimited(l.PendingRequests),
		MaxRequests:        orUnlimited(l.Requests),
		MaxRetries:         orUnlimited(l.Retries),
	}
	if budget := l.RetryBudget; budget != nil {
		thresholds.RetryBudget = &clusterv3.CircuitBreakers_Thresholds_RetryBudget{
			BudgetPercent:       &typev3.Percent{Value: budget.Percent},
			MinRetryConcurrency: wrapperspb.UInt32(budget.Minimum),
			BudgetInterval:      durationIfSet(budget.Interval),
		}
	}
	built.CircuitBreakers = &clusterv3.CircuitBreakers{Thresholds: []*clusterv3.CircuitBreakers_Thresholds{thresholds}}
	if k := l.Keepalive; k != nil {
		built.UpstreamConnectionOptions = &clusterv3.UpstreamConnectionOptions{TcpKeepalive: &corev3.TcpKeepalive{
			KeepaliveProbes:   countIfSet(k.Probes),
			KeepaliveTime:     countIfSet(uint32(k.Time / time.Second)),
			KeepaliveInterval: countIfSet(uint32(k.Interval / time.Second)),
		}}
	}
}
