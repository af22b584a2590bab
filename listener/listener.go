// Package listener builds Envoy listeners for HTTP, TLS and TCP. Start with [Build].
//
// A listener names its routes and certificates, which arrive by RDS and SDS, so
// changing either closes no connection.
//
// The builders are pure, and safe for concurrent use. They modify no spec, and their messages belong to
// the caller, but may share slices with the spec. Validate first: from an invalid spec they may give
// what Envoy refuses, or panic.
package listener

import (
	"cmp"
	"net/netip"
	"strings"
	"time"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	httpinspectorv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/listener/http_inspector/v3"
	originaldstv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/listener/original_dst/v3"
	proxyheaderv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/listener/proxy_protocol/v3"
	tlsinspectorv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/listener/tls_inspector/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/wire"
)

// Spec describes a listener on one TCP port.
type Spec struct {
	Name string
	// Address is 0.0.0.0 if it is zero. It listens on any OtherAddresses too.
	Address        netip.Addr
	OtherAddresses []netip.Addr
	Port           uint16
	// DualStack has a listener on "::" accept IPv4 too.
	DualStack    bool
	Interception Interception
	// TLS and DetectHTTP read a connection's first bytes, so that chains can be picked by
	// server name and protocol. Changing either closes every connection.
	TLS, DetectHTTP bool
	// DetectTimeout, if set, is how long to wait for those bytes before going on
	// without. It lets through the protocols in which the server speaks first.
	DetectTimeout time.Duration
	// ProxyProtocol has each connection open with a PROXY header, which names its client.
	ProxyProtocol bool
	// BufferLimit is the bytes that a connection may hold. Zero means 1 MiB.
	BufferLimit uint32
	// No two Chains have the same match. Fallback, if set, takes what none of them does.
	Chains   []Chain
	Fallback *Chain
}

// Interception is a listener's part in serving connections that were redirected to the proxy.
type Interception uint8

const (
	// NoInterception is for connections that are made to the listener itself.
	NoInterception Interception = iota
	// OriginalDestination picks chains by the address that a connection was bound for.
	OriginalDestination
	// UseOriginalDestination also passes it to the Virtual listener for that address, if there is one.
	UseOriginalDestination
	// Virtual opens no port.
	Virtual
)

// Validate reports all that would make Envoy refuse the listener.
func (s Spec) Validate() error {
	var faults check.Faults
	faults.Add("name", check.Name(s.Name))
	faults.Require(s.Address.Zone() == "", "address", "must have no zone")
	for i, address := range s.OtherAddresses {
		faults.Require(address.IsValid() && address.Zone() == "", check.Item("otherAddresses", i), "must be an IP address with no zone")
	}
	faults.Require(!s.DualStack || s.Address == netip.IPv6Unspecified(), "dualStack", "needs the address ::")
	faults.Add("port", check.Port(s.Port))
	faults.Require(s.Interception <= Virtual, "capture", "is not known")
	faults.Add("detectTimeout", check.Timeout(&s.DetectTimeout))
	faults.Require(len(s.Chains) > 0 || s.Fallback != nil, "chains", "must not be empty")
	names, matches := map[string]bool{}, map[Match]bool{}
	for i, chain := range s.Chains {
		field, match := check.Item("chains", i), chain.Match
		match.ServerName = strings.ToLower(match.ServerName)
		faults.Add(field, chain.validate(s))
		faults.Require(!names[chain.Name], field+".name", "is that of an earlier chain")
		faults.Require(!matches[match], field+".match", "is that of an earlier chain")
		names[chain.Name], matches[match] = true, true
	}
	if s.Fallback != nil {
		faults.Add("fallback", s.Fallback.validate(s))
	}
	return faults.Err()
}

// Build returns the listener of a valid spec.
func Build(s Spec) *listenerv3.Listener {
	built := &listenerv3.Listener{
		Name:                          s.Name,
		Address:                       buildAddress(cmp.Or(s.Address, netip.IPv4Unspecified()), s.Port),
		ListenerFilters:               buildListenerFilters(s),
		PerConnectionBufferLimitBytes: countIfSet(s.BufferLimit),
	}
	built.Address.GetSocketAddress().Ipv4Compat = s.DualStack
	for _, address := range s.OtherAddresses {
		built.AdditionalAddresses = append(built.AdditionalAddresses, &listenerv3.AdditionalAddress{Address: buildAddress(address, s.Port)})
	}
	switch s.Interception {
	case UseOriginalDestination:
		built.UseOriginalDst = wrapperspb.Bool(true)
	case Virtual:
		built.BindToPort = wrapperspb.Bool(false)
	}
	// Where some chains are not for TLS, a client may well stay silent for long.
	if s.DetectHTTP || s.DetectTimeout > 0 {
		built.ListenerFiltersTimeout, built.ContinueOnListenerFiltersTimeout = durationpb.New(s.DetectTimeout), true
	}
	for _, chain := range s.Chains {
		built.FilterChains = append(built.FilterChains, BuildChain(chain))
	}
	if s.Fallback != nil {
		built.DefaultFilterChain = BuildChain(*s.Fallback)
	}
	return built
}

func buildAddress(address netip.Addr, port uint16) *corev3.Address {
	return &corev3.Address{Address: &corev3.Address_SocketAddress{SocketAddress: &corev3.SocketAddress{
		Address:       address.String(),
		PortSpecifier: &corev3.SocketAddress_PortValue{PortValue: uint32(port)},
	}}}
}

func buildListenerFilters(s Spec) []*listenerv3.ListenerFilter {
	var filters []*listenerv3.ListenerFilter
	add := func(name string, config proto.Message) {
		filters = append(filters, &listenerv3.ListenerFilter{
			Name:       "envoy.filters.listener." + name,
			ConfigType: &listenerv3.ListenerFilter_TypedConfig{TypedConfig: wire.Pack(config)},
		})
	}
	if s.Interception == OriginalDestination {
		add("original_dst", &originaldstv3.OriginalDst{})
	}
	if s.ProxyProtocol {
		add("proxy_protocol", &proxyheaderv3.ProxyProtocol{})
	}
	if s.TLS {
		add("tls_inspector", &tlsinspectorv3.TlsInspector{})
	}
	if s.DetectHTTP {
		add("http_inspector", &httpinspectorv3.HttpInspector{})
	}
	return filters
}
