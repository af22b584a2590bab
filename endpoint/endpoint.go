// Package endpoint builds Envoy load assignments. Start with [Build].
//
// The builders are pure, and safe for concurrent use. They modify no spec, and their messages belong to
// the caller, but may share slices with the spec. Validate first: from an invalid spec they may give
// what Envoy refuses, or panic.
package endpoint

import (
	"cmp"
	"math"
	"slices"
	"strings"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	endpointv3 "github.com/envoyproxy/go-control-plane/envoy/config/endpoint/v3"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/tlscontext"
)

// Spec describes the endpoints of one cluster.
type Spec struct {
	Cluster string
	// Endpoints may be in any order. List only those that should get traffic.
	Endpoints []Endpoint
	// LocalityWeights replace, for some localities, the sum of their endpoints' weights.
	LocalityWeights map[Locality]uint32
}

// Endpoint is one instance of a backend.
type Endpoint struct {
	// Address is an IP address. A cluster that resolves by DNS also takes a name.
	Address string
	Port    uint16
	// MutualTLS marks one that takes it, for a cluster that uses TLS only with those.
	MutualTLS bool
	// Priority is 0 for the first choice. Later ones get traffic as earlier ones fail.
	Priority uint8
	// Weight is the endpoint's share of the traffic. Zero means 1.
	Weight   uint32
	Locality Locality
	// Labels put the endpoint into subsets and networks. No proxy is sent them.
	Labels map[string]string
}

// Locality says where an endpoint runs. Any part may be empty.
type Locality struct {
	Region, Zone, SubZone string
}

// ParseLocality reads "REGION/ZONE/SUBZONE", of which the later parts may be left out.
func ParseLocality(text string) Locality {
	region, rest, _ := strings.Cut(text, "/")
	zone, subZone, _ := strings.Cut(rest, "/")
	return Locality{region, zone, subZone}
}

// String returns the form that [ParseLocality] reads.
func (l Locality) String() string {
	return strings.TrimRight(l.Region+"/"+l.Zone+"/"+l.SubZone, "/")
}

// Validate reports a part that is not printable text.
func (l Locality) Validate() (err error) {
	for _, part := range [...]string{l.Region, l.Zone, l.SubZone} {
		if part != "" {
			err = cmp.Or(err, check.Name(part))
		}
	}
	return err
}

// Validate reports all that would make Envoy refuse the assignment over EDS.
func (s Spec) Validate() error {
	var faults check.Faults
	faults.Add("cluster", check.Name(s.Cluster))
	var total uint64
	for i, e := range s.Endpoints {
		if _, err := check.IP(e.Address); err != nil {
			faults.Add(check.Item("endpoints", i)+".address", err)
		} else {
			faults.AddItem("endpoints", i, e.Validate())
		}
		total += uint64(max(e.Weight, 1))
	}
	for _, weight := range s.LocalityWeights {
		total += uint64(weight)
	}
	faults.Require(total <= math.MaxUint32, "endpoints", "the weights add up to more than 4294967295; use smaller ones")
	return faults.Err()
}

// Validate reports all that is wrong with the endpoint. It accepts a DNS name.
func (e Endpoint) Validate() error {
	var faults check.Faults
	faults.Add("address", check.Address(e.Address))
	faults.Add("port", check.Port(e.Port))
	faults.Add("locality", e.Locality.Validate())
	return faults.Err()
}

// Build returns the load assignment of a valid spec, sorted by priority, locality and
// address. An address that is listed twice counts once. Priorities are numbered afresh,
// since gRPC clients refuse a gap.
func Build(s Spec) *endpointv3.ClusterLoadAssignment {
	assignment := &endpointv3.ClusterLoadAssignment{ClusterName: s.Cluster}
	var priority uint32
	for rest := distinct(s.Endpoints); len(rest) > 0; {
		size := 1
		for size < len(rest) && compareGroup(rest[size], rest[0]) == 0 {
			size++
		}
		group := buildLocality(rest[:size])
		group.Priority = priority
		group.LoadBalancingWeight.Value = cmp.Or(s.LocalityWeights[rest[0].Locality], group.LoadBalancingWeight.Value)
		assignment.Endpoints = append(assignment.Endpoints, group)
		if size < len(rest) && rest[size].Priority != rest[0].Priority {
			priority++
		}
		rest = rest[size:]
	}
	return assignment
}

func distinct(endpoints []Endpoint) []Endpoint {
	endpoints = slices.Clone(endpoints)
	slices.SortStableFunc(endpoints, func(a, b Endpoint) int {
		if order := compareAddress(a, b); order != 0 {
			return order
		}
		return cmp.Or(compareGroup(a, b), cmp.Compare(a.Weight, b.Weight))
	})
	endpoints = slices.CompactFunc(endpoints, func(a, b Endpoint) bool { return compareAddress(a, b) == 0 })
	slices.SortStableFunc(endpoints, compareGroup)
	return endpoints
}

func compareAddress(a, b Endpoint) int {
	return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(a.Port, b.Port))
}

func compareGroup(a, b Endpoint) int {
	return cmp.Or(
		cmp.Compare(a.Priority, b.Priority),
		cmp.Compare(a.Locality.Region, b.Locality.Region),
		cmp.Compare(a.Locality.Zone, b.Locality.Zone),
		cmp.Compare(a.Locality.SubZone, b.Locality.SubZone),
	)
}

// buildLocality always sets the locality and its weight: gRPC clients refuse or
// skip a group without them.
func buildLocality(members []Endpoint) *endpointv3.LocalityLbEndpoints {
	where := members[0].Locality
	group := &endpointv3.LocalityLbEndpoints{
		Locality:            &corev3.Locality{Region: where.Region, Zone: where.Zone, SubZone: where.SubZone},
		LoadBalancingWeight: wrapperspb.UInt32(0),
		LbEndpoints:         make([]*endpointv3.LbEndpoint, len(members)),
	}
	for i, member := range members {
		group.LbEndpoints[i] = buildEndpoint(member)
		group.LoadBalancingWeight.Value += max(member.Weight, 1)
	}
	return group
}

// nested has the messages of one endpoint, so that they take one allocation and not seven.
type nested struct {
	lbEndpoint endpointv3.LbEndpoint
	identifier endpointv3.LbEndpoint_Endpoint
	endpoint   endpointv3.Endpoint
	address    corev3.Address
	kind       corev3.Address_SocketAddress
	socket     corev3.SocketAddress
	port       corev3.SocketAddress_PortValue
}

func (n *nested) link(address string, port uint16) *endpointv3.LbEndpoint {
	n.lbEndpoint.HostIdentifier, n.identifier.Endpoint = &n.identifier, &n.endpoint
	n.endpoint.Address, n.address.Address, n.kind.SocketAddress = &n.address, &n.kind, &n.socket
	n.socket.Address, n.socket.PortSpecifier, n.port.PortValue = address, &n.port, uint32(port)
	return &n.lbEndpoint
}

func buildEndpoint(e Endpoint) *endpointv3.LbEndpoint {
	built := new(nested).link(e.Address, e.Port)
	if e.Weight > 1 {
		built.LoadBalancingWeight = wrapperspb.UInt32(e.Weight)
	}
	if e.MutualTLS {
		built.Metadata = &corev3.Metadata{FilterMetadata: map[string]*structpb.Struct{"envoy.transport_socket_match": tlscontext.MutualMark()}}
	}
	return built
}
