// Package listener builds Envoy listeners for HTTP and HTTPS. Start with [Build].
//
// A listener names its routes and certificates, which arrive by RDS and SDS, so
// changing either closes no connection.
package listener

import (
	"net/netip"
	"strings"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	inspectorv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/listener/tls_inspector/v3"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/wire"
)

// Spec describes a listener on one TCP port.
type Spec struct {
	Name string
	// Address is 0.0.0.0 if it is zero.
	Address netip.Addr
	Port    uint16
	// DualStack has a listener on "::" accept IPv4 too.
	DualStack bool
	// TLS has every chain terminate TLS, and be picked by its server name.
	TLS bool
	// Chains has one item, without TLS.
	Chains []Chain
}

// Validate reports all that would make Envoy refuse the listener.
func (s Spec) Validate() error {
	var faults check.Faults
	faults.Add("name", check.Name(s.Name))
	faults.Require(s.Address.Zone() == "", "address", "must have no zone")
	faults.Require(!s.DualStack || s.Address == netip.IPv6Unspecified(), "dualStack", "needs the address ::")
	faults.Add("port", check.Port(s.Port))
	faults.Require(len(s.Chains) > 0, "chains", "must not be empty")
	names, serverNames := map[string]bool{}, map[string]bool{}
	for i, chain := range s.Chains {
		field, serverName := check.Item("chains", i), strings.ToLower(chain.ServerName)
		faults.Add(field, chain.validate(s.TLS))
		faults.Require(!names[chain.Name], field+".name", "is that of an earlier chain")
		faults.Require(!serverNames[serverName], field+".serverName", "is that of an earlier chain")
		names[chain.Name], serverNames[serverName] = true, true
	}
	return faults.Err()
}

// Build returns the listener of a valid spec.
func Build(s Spec) *listenerv3.Listener {
	address := s.Address
	if !address.IsValid() {
		address = netip.IPv4Unspecified()
	}
	built := &listenerv3.Listener{
		Name: s.Name,
		Address: &corev3.Address{Address: &corev3.Address_SocketAddress{SocketAddress: &corev3.SocketAddress{
			Address:       address.String(),
			PortSpecifier: &corev3.SocketAddress_PortValue{PortValue: uint32(s.Port)},
			Ipv4Compat:    s.DualStack,
		}}},
	}
	// Even where no chain has a server name yet: adding it later would drain them all.
	if s.TLS {
		built.ListenerFilters = []*listenerv3.ListenerFilter{{
			Name:       "envoy.filters.listener.tls_inspector",
			ConfigType: &listenerv3.ListenerFilter_TypedConfig{TypedConfig: wire.Pack(&inspectorv3.TlsInspector{})},
		}}
	}
	for _, chain := range s.Chains {
		built.FilterChains = append(built.FilterChains, BuildChain(chain))
	}
	return built
}
