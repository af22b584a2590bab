// Package cluster builds Envoy clusters, and owns the grammar of their names.
// Start with [Build] and [Name].
//
// The builders are pure, and safe for concurrent use. They modify no spec, and their messages belong to
// the caller, but may share slices with the spec. Validate first: from an invalid spec they may give
// what Envoy refuses, or panic.
package cluster

import (
	"cmp"
	"fmt"
	"math"
	"net/netip"
	"time"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/check"
)

const defaultConnectTimeout = 5 * time.Second

// Spec describes a cluster. Only Name is required.
type Spec struct {
	Name Name
	// DNS lists names for Envoy to resolve, or IP addresses. With none, the endpoints
	// come by EDS from Source, under the cluster's name.
	DNS []endpoint.Endpoint
	// LocalityWeights are those of the endpoints in DNS.
	LocalityWeights map[endpoint.Locality]uint32
	// LogicalDNS treats the addresses of the one name in DNS as one endpoint, whose
	// connections outlive a change of them.
	LogicalDNS bool
	// OriginalDestination has no endpoints: a connection goes where it was bound for
	// before it was redirected to the proxy. From has the addresses that it may come
	// from, at most one of each family.
	OriginalDestination bool
	From                []netip.Addr
	Settings
	Policy *Policy
}

// Settings are the part of a spec that many clusters have in common. They are comparable.
type Settings struct {
	Protocol  Protocol
	Algorithm Algorithm
	Family    IPFamily
	Source    ConfigSource
	// ConnectTimeout is 5 seconds if zero.
	ConnectTimeout time.Duration
	// IdleTimeout closes a connection that carries no request. Nil means an hour,
	// and zero means never.
	IdleTimeout *time.Duration
	// BufferLimit is the bytes that a connection may hold. Zero means 1 MiB.
	BufferLimit uint32
}

// Policy is the part of a spec that few clusters have. The zero value changes nothing.
type Policy struct {
	Balancer Balancer
	Limits   Limits
	Outliers *Outliers
	TLS      *TLS
	// ProxyProtocol is the version, 1 or 2, of the PROXY header that opens each connection.
	ProxyProtocol uint8
}

// Protocol is what Envoy speaks to a backend.
type Protocol uint8

const (
	// HTTP1 is HTTP/1.1, websockets included.
	HTTP1 Protocol = iota
	// HTTP2 is HTTP/2, as gRPC servers take it.
	HTTP2
	// ClientProtocol is whichever of the two the request came by.
	ClientProtocol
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

// UsesEDS reports whether the cluster needs a load assignment.
func (s Spec) UsesEDS() bool { return len(s.DNS) == 0 && !s.OriginalDestination }

// Validate reports all that would make Envoy refuse the cluster.
func (s Spec) Validate() error {
	var faults check.Faults
	faults.Add("name", s.Name.Validate())
	faults.Require(s.Protocol <= ClientProtocol, "protocol", "must be HTTP1, HTTP2 or ClientProtocol")
	faults.Require(s.Algorithm <= Maglev, "algorithm", "is not known")
	var totalWeight uint64
	for i, e := range s.DNS {
		faults.AddItem("dns", i, e.Validate())
		totalWeight += uint64(max(e.Weight, 1))
	}
	faults.Require(totalWeight <= math.MaxUint32, "dns", "the weights add up to more than 4294967295; use smaller ones")
	faults.Require(!s.LogicalDNS || len(s.DNS) == 1, "logicalDNS", "needs exactly one name in DNS")
	faults.Require(!s.OriginalDestination || len(s.DNS) == 0, "originalDestination", "cannot be combined with DNS")
	faults.Require(len(s.From) < 2 || len(s.From) == 2 && s.From[0].Is4() != s.From[1].Is4(), "from", "must have at most one address of each family")
	faults.Add("family", s.Family.Validate())
	faults.Add("source", s.Source.Validate())
	faults.Add("connectTimeout", check.Timeout(&s.ConnectTimeout))
	faults.Add("idleTimeout", check.Timeout(s.IdleTimeout))
	if s.Policy != nil {
		faults.Add("policy", s.Policy.validate())
	}
	return faults.Err()
}

func (p Policy) validate() error {
	var faults check.Faults
	faults.Add("balancer", p.Balancer.Validate())
	faults.Add("limits", p.Limits.Validate())
	if p.Outliers != nil {
		faults.Add("outliers", p.Outliers.Validate())
	}
	if p.TLS != nil {
		faults.Add("tls", p.TLS.Validate())
	}
	faults.Require(p.ProxyProtocol <= 2, "proxyProtocol", "must be 0, 1 or 2")
	return faults.Err()
}

// Build returns the cluster of a valid spec.
func Build(s Spec) *clusterv3.Cluster {
	if s.Policy == nil {
		s.Policy = &Policy{}
	}
	built := &clusterv3.Cluster{
		Name:                          s.Name.String(),
		ConnectTimeout:                durationpb.New(cmp.Or(s.ConnectTimeout, defaultConnectTimeout)),
		TypedExtensionProtocolOptions: protocolOptions(s),
		PerConnectionBufferLimitBytes: countIfSet(s.BufferLimit),
	}
	s.Policy.Limits.apply(built)
	s.Policy.Outliers.apply(built)
	applyTransport(built, s)
	if s.OriginalDestination {
		useOriginalDestination(built, s.From)
		return built
	}
	s.Policy.Balancer.apply(built, s.Algorithm)
	if s.UsesEDS() {
		built.ClusterDiscoveryType = &clusterv3.Cluster_Type{Type: clusterv3.Cluster_EDS}
		built.EdsClusterConfig = &clusterv3.Cluster_EdsClusterConfig{EdsConfig: s.Source.Build()}
	} else {
		useDNS(built, s)
	}
	return built
}

func useOriginalDestination(built *clusterv3.Cluster, from []netip.Addr) {
	built.ClusterDiscoveryType = &clusterv3.Cluster_Type{Type: clusterv3.Cluster_ORIGINAL_DST}
	built.LbPolicy = clusterv3.Cluster_CLUSTER_PROVIDED
	for i, address := range from {
		source := &corev3.SocketAddress{Address: address.String(), PortSpecifier: &corev3.SocketAddress_PortValue{}}
		if i == 0 {
			built.UpstreamBindConfig = &corev3.BindConfig{SourceAddress: source}
		} else {
			built.UpstreamBindConfig.ExtraSourceAddresses = []*corev3.ExtraSourceAddress{{Address: source}}
		}
	}
}

func useDNS(built *clusterv3.Cluster, s Spec) {
	built.ClusterDiscoveryType = &clusterv3.Cluster_Type{Type: clusterv3.Cluster_STRICT_DNS}
	if s.LogicalDNS {
		built.ClusterDiscoveryType = &clusterv3.Cluster_Type{Type: clusterv3.Cluster_LOGICAL_DNS}
	}
	built.LoadAssignment = endpoint.Build(endpoint.Spec{Cluster: built.Name, Endpoints: s.DNS, LocalityWeights: s.LocalityWeights})
	built.DnsLookupFamily = lookupFamily(s.Family)
	// A name that never resolves would hold up every other cluster's update.
	built.WaitForWarmOnInit = wrapperspb.Bool(false)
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
