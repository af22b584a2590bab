// Package cluster builds Envoy clusters, and owns the grammar of their names.
// Start with [Build] and [Name].
package cluster

import (
	"cmp"
	"fmt"
	"math"
	"time"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	httpv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/upstreams/http/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/wire"
)

const defaultConnectTimeout = 5 * time.Second

// Spec describes a cluster. Only Name is required.
type Spec struct {
	Name Name
	// DNS lists names for Envoy to resolve. With none, the endpoints come by EDS
	// from Source, under the cluster's name.
	DNS []endpoint.Endpoint
	Settings
}

// Settings are the part of a spec that many clusters have in common.
type Settings struct {
	Protocol Protocol
	Family   IPFamily
	Source   ConfigSource
	// ConnectTimeout is 5 seconds if zero.
	ConnectTimeout time.Duration
	// IdleTimeout closes a connection that carries no request. Nil means an hour,
	// and zero means never.
	IdleTimeout *time.Duration
}

// Protocol is what Envoy speaks to a backend.
type Protocol uint8

const (
	// HTTP1 is HTTP/1.1, websockets included.
	HTTP1 Protocol = iota
	// HTTP2 is HTTP/2 without TLS, as gRPC servers take it.
	HTTP2
)

// IPFamily says which addresses a proxy can use.
type IPFamily string

const (
	// PreferIPv4 uses a backend's IPv6 addresses only if it has no others.
	PreferIPv4 IPFamily = ""
	// IPv4 uses IPv4 addresses only.
	IPv4 IPFamily = "ipv4"
	// IPv6 uses IPv6 addresses only.
	IPv6 IPFamily = "ipv6"
	// DualStack uses every address.
	DualStack IPFamily = "dual"
)

// Validate reports an unknown family.
func (f IPFamily) Validate() error {
	switch f {
	case PreferIPv4, IPv4, IPv6, DualStack:
		return nil
	}
	return fmt.Errorf("%q is not an IP family; use ipv4, ipv6 or dual, or leave it out", string(f))
}

// Validate reports all that would make Envoy refuse the cluster.
func (s Spec) Validate() error {
	var faults check.Faults
	faults.Add("name", s.Name.Validate())
	faults.Require(s.Protocol <= HTTP2, "protocol", "must be HTTP1 or HTTP2")
	var totalWeight uint64
	for i, e := range s.DNS {
		faults.AddItem("dns", i, e.Validate())
		totalWeight += uint64(max(e.Weight, 1))
	}
	faults.Require(totalWeight <= math.MaxUint32, "dns", "the weights add up to more than 4294967295; use smaller ones")
	faults.Add("family", s.Family.Validate())
	faults.Add("source", s.Source.Validate())
	faults.Add("connectTimeout", check.Timeout(&s.ConnectTimeout))
	faults.Add("idleTimeout", check.Timeout(s.IdleTimeout))
	return faults.Err()
}

// Build returns the cluster of a valid spec.
func Build(s Spec) *clusterv3.Cluster {
	built := &clusterv3.Cluster{
		Name:                          s.Name.String(),
		ConnectTimeout:                durationpb.New(cmp.Or(s.ConnectTimeout, defaultConnectTimeout)),
		CircuitBreakers:               liftedBreakers(),
		TypedExtensionProtocolOptions: protocolOptions(s),
	}
	if len(s.DNS) == 0 {
		built.ClusterDiscoveryType = &clusterv3.Cluster_Type{Type: clusterv3.Cluster_EDS}
		built.EdsClusterConfig = &clusterv3.Cluster_EdsClusterConfig{EdsConfig: s.Source.Build()}
		return built
	}
	built.ClusterDiscoveryType = &clusterv3.Cluster_Type{Type: clusterv3.Cluster_STRICT_DNS}
	built.LoadAssignment = endpoint.Build(endpoint.Spec{Cluster: built.Name, Endpoints: s.DNS})
	built.DnsLookupFamily = lookupFamily(s.Family)
	// A name that never resolves would hold up every other cluster's update.
	built.WaitForWarmOnInit = wrapperspb.Bool(false)
	return built
}

// Envoy's default of 1024 connections and requests fails a busy backend's traffic.
func liftedBreakers() *clusterv3.CircuitBreakers {
	return &clusterv3.CircuitBreakers{Thresholds: []*clusterv3.CircuitBreakers_Thresholds{{
		MaxConnections:     wrapperspb.UInt32(math.MaxUint32),
		MaxPendingRequests: wrapperspb.UInt32(math.MaxUint32),
		MaxRequests:        wrapperspb.UInt32(math.MaxUint32),
		MaxRetries:         wrapperspb.UInt32(math.MaxUint32),
	}}}
}

// Envoy's default prefers IPv6 even on a machine with no route to it.
func lookupFamily(family IPFamily) clusterv3.Cluster_DnsLookupFamily {
	switch family {
	case IPv4:
		return clusterv3.Cluster_V4_ONLY
	case IPv6:
		return clusterv3.Cluster_V6_ONLY
	case DualStack:
		return clusterv3.Cluster_ALL
	}
	return clusterv3.Cluster_V4_PREFERRED
}

func protocolOptions(s Spec) map[string]*anypb.Any {
	if s.Protocol == HTTP1 && s.IdleTimeout == nil {
		return nil
	}
	explicit := &httpv3.HttpProtocolOptions_ExplicitHttpConfig{
		ProtocolConfig: &httpv3.HttpProtocolOptions_ExplicitHttpConfig_HttpProtocolOptions{
			HttpProtocolOptions: &corev3.Http1ProtocolOptions{},
		},
	}
	if s.Protocol == HTTP2 {
		explicit.ProtocolConfig = &httpv3.HttpProtocolOptions_ExplicitHttpConfig_Http2ProtocolOptions{
			Http2ProtocolOptions: &corev3.Http2ProtocolOptions{AllowConnect: true}, // websockets need it
		}
	}
	options := &httpv3.HttpProtocolOptions{
		UpstreamProtocolOptions: &httpv3.HttpProtocolOptions_ExplicitHttpConfig_{ExplicitHttpConfig: explicit},
	}
	if s.IdleTimeout != nil {
		options.CommonHttpProtocolOptions = &corev3.HttpProtocolOptions{IdleTimeout: durationpb.New(*s.IdleTimeout)}
	}
	return map[string]*anypb.Any{string(proto.MessageName(options)): wire.Pack(options)}
}
