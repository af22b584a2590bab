package listener

import (
	"net/netip"
	"strings"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/wire"
)

// Match selects a chain's connections. The zero value selects all. Envoy narrows down
// the chains field by field, in this order, and never goes back to a wider one.
type Match struct {
	// Port and Destination are those that a captured connection was bound for.
	Port        uint16
	Destination netip.Prefix
	// ServerName is the SNI, and may start with "*.".
	ServerName string
	Protocol   Protocol
}

// Protocol is what a connection's first bytes show.
type Protocol uint8

const (
	// AnyProtocol is whatever no other chain asks for.
	AnyProtocol Protocol = iota
	// PlainHTTP is any version of HTTP without TLS.
	PlainHTTP
	// PlainTCP is all else without TLS. Beside a PlainHTTP chain, AnyProtocol does not get it.
	PlainTCP
	// MeshHTTP is TLS from another proxy of the mesh, with HTTP inside.
	MeshHTTP
	// MeshTCP is the same with anything else inside.
	MeshTCP
	// Mesh is either of those.
	Mesh
)

// ALPN returns the names by which clients announce the protocol. Those of the mesh are Istio's.
func (p Protocol) ALPN() []string {
	switch p {
	case PlainHTTP:
		return []string{"http/1.0", "http/1.1", "h2c"}
	case MeshHTTP:
		return []string{"istio-http/1.0", "istio-http/1.1", "istio-h2"}
	case MeshTCP:
		return []string{"istio"}
	case Mesh:
		return append(MeshHTTP.ALPN(), MeshTCP.ALPN()...)
	}
	return nil
}

func (m Match) validate(listener Spec) error {
	var faults check.Faults
	if m.ServerName != "" {
		faults.Add("serverName", check.ServerName(m.ServerName))
		faults.Require(listener.TLS, "serverName", "needs a TLS listener")
	}
	faults.Require(m.Destination == m.Destination.Masked(), "destination", "must have no bits after its prefix")
	faults.Require(m.Protocol <= Mesh, "protocol", "is not known")
	faults.Require(m.Protocol != PlainHTTP && m.Protocol != PlainTCP || listener.DetectHTTP, "protocol", "needs a listener that detects HTTP")
	faults.Require(m.Protocol < MeshHTTP || listener.TLS, "protocol", "needs a TLS listener")
	return faults.Err()
}

func buildMatch(m Match) *listenerv3.FilterChainMatch {
	if m == (Match{}) {
		return nil
	}
	built := &listenerv3.FilterChainMatch{ApplicationProtocols: m.Protocol.ALPN()}
	if m.Port != 0 {
		built.DestinationPort = wrapperspb.UInt32(uint32(m.Port))
	}
	if m.Destination.IsValid() {
		built.PrefixRanges = []*corev3.CidrRange{wire.Range(m.Destination)}
	}
	if m.ServerName != "" {
		built.ServerNames = []string{strings.ToLower(m.ServerName)}
	}
	// The mesh's name no transport, so that other TLS still finds the chain for any protocol.
	if m.Protocol == PlainHTTP || m.Protocol == PlainTCP {
		built.TransportProtocol = "raw_buffer"
	}
	return built
}
