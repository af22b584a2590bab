package explain

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	tcpproxyv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/tcp_proxy/v3"
	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
)

// unpack returns nil for no message, and for one whose type is not linked.
func unpack(packed *anypb.Any) proto.Message {
	message, _ := packed.UnmarshalNew()
	return message
}

func (w *walk) connect() {
	isAimed := w.request.to.IsValid()
	w.resolveDestination()
	l := w.findListener(isAimed)
	if l == nil {
		w.end(Refuses, 0, "no listener has port %d", w.request.port)
		w.missListeners()
		return
	}
	w.Listener = l.Name
	if manager, isClient := unpack(l.GetApiListener().GetApiListener()).(*hcmv3.HttpConnectionManager); isClient {
		w.manage(manager)
		return
	}
	if hasListenerFilter(l, "proxy_protocol") {
		w.policies = append(w.policies, Policy{Name: "proxy protocol", Depends: "a connection without a PROXY header is closed"})
	}
	chain := w.findChain(l)
	if chain == nil {
		w.refuseChainless(l)
		return
	}
	w.Chain = chain.Name
	if len(chain.Filters) == 0 {
		w.end(Refuses, 0, "its filter chain closes connections, since nothing there can serve")
		return
	}
	if !w.shakeHands(chain) {
		return
	}
	switch filter := unpack(chain.Filters[len(chain.Filters)-1].GetTypedConfig()).(type) {
	case *hcmv3.HttpConnectionManager:
		if w.request.secure && chain.TransportSocket == nil {
			w.end(Refuses, 0, "port %d speaks plain HTTP; use http://", w.request.port)
			return
		}
		w.manage(filter)
	case *tcpproxyv3.TcpProxy:
		w.relay(filter)
	}
}

// resolveDestination does what the DNS proxy beside a sidecar would.
func (w *walk) resolveDestination() {
	for _, entry := range w.result.NameTable() {
		isShort := entry.ShortName != "" && strings.HasPrefix(entry.Host+".", w.request.serverName+".") && strings.Contains(w.request.serverName, ".")
		if !w.request.to.IsValid() && (entry.Host == w.request.serverName || isShort) && len(entry.Addresses) > 0 {
			w.request.to, _ = netip.ParseAddr(entry.Addresses[0]) // the table holds nothing else
		}
	}
}

// findListener takes a gateway's port as it is written, or as it is bound. A client that is not aimed
// at an address is taken to connect to whichever the listener has.
func (w *walk) findListener(isAimed bool) *listenerv3.Listener {
	r := w.request
	var best *listenerv3.Listener
	bestRank := 0
	for _, l := range w.listeners {
		socket := l.GetAddress().GetSocketAddress()
		bound, _ := netip.ParseAddr(socket.GetAddress()) // a gRPC client's has none
		isOnPort, rank := socket.GetPortValue() == r.port && socket.GetProtocol() == corev3.SocketAddress_TCP, 0
		switch {
		case l.Name == fmt.Sprint("tcp/", r.port) || l.Name == fmt.Sprint(r.serverName, ":", r.port):
			rank = 5
		case isOnPort && bound == r.to:
			rank = 4
		case isOnPort && bound.IsUnspecified():
			rank = 3
		case isOnPort && (l.BindToPort == nil || l.BindToPort.Value) && !isAimed:
			rank = 2
		case l.GetUseOriginalDst().GetValue():
			rank = 1
		}
		if rank > bestRank {
			best, bestRank = l, rank
		}
	}
	return best
}

func hasListenerFilter(l *listenerv3.Listener, name string) bool {
	return slices.ContainsFunc(l.ListenerFilters, func(f *listenerv3.ListenerFilter) bool { return f.Name == "envoy.filters.listener."+name })
}

// A chainRank says how closely one field of a match fits a connection: -1 for not at all, and 0 if it is not set.
type chainRank func(*listenerv3.FilterChainMatch) int

// findChain narrows the chains down field by field, and never goes back to a wider one.
func (w *walk) findChain(l *listenerv3.Listener) *listenerv3.FilterChain {
	r := w.request
	serverName, transport, protocols := "", "raw_buffer", []string(nil)
	if r.secure && hasListenerFilter(l, "tls_inspector") {
		serverName, transport, protocols = r.serverName, "tls", []string{"h2", "http/1.1"}
	} else if !r.secure && hasListenerFilter(l, "http_inspector") {
		protocols = []string{"http/1.1"}
	}
	chains := l.FilterChains
	for _, rank := range []chainRank{
		func(m *listenerv3.FilterChainMatch) int {
			return rankIfSet(m.GetDestinationPort() != nil, m.GetDestinationPort().GetValue() == r.port)
		},
		func(m *listenerv3.FilterChainMatch) int { return rankRanges(m.GetPrefixRanges(), r.to) },
		func(m *listenerv3.FilterChainMatch) int { return rankServerNames(m.GetServerNames(), serverName) },
		func(m *listenerv3.FilterChainMatch) int {
			return rankIfSet(m.GetTransportProtocol() != "", m.GetTransportProtocol() == transport)
		},
		func(m *listenerv3.FilterChainMatch) int {
			asked := m.GetApplicationProtocols()
			return rankIfSet(len(asked) > 0, slices.ContainsFunc(protocols, func(offered string) bool { return slices.Contains(asked, offered) }))
		},
	} {
		best := 0
		for _, chain := range chains {
			best = max(best, rank(chain.FilterChainMatch))
		}
		chains = slices.DeleteFunc(slices.Clone(chains), func(chain *listenerv3.FilterChain) bool { return rank(chain.FilterChainMatch) != best })
	}
	if len(chains) == 0 {
		return l.DefaultFilterChain
	}
	return chains[0]
}

func rankIfSet(isSet, fits bool) int {
	switch {
	case !isSet:
		return 0
	case fits:
		return 1
	}
	return -1
}

func prefixOf(cidr *corev3.CidrRange) netip.Prefix {
	address, _ := netip.ParseAddr(cidr.GetAddressPrefix()) // an invalid prefix contains nothing
	return netip.PrefixFrom(address, int(cidr.GetPrefixLen().GetValue()))
}

func rankRanges(ranges []*corev3.CidrRange, address netip.Addr) int {
	rank := rankIfSet(len(ranges) > 0, false)
	for _, cidr := range ranges {
		if prefix := prefixOf(cidr); prefix.Contains(address) {
			rank = max(rank, 1+prefix.Bits())
		}
	}
	return rank
}

func rankServerNames(patterns []string, name string) int {
	rank := rankIfSet(len(patterns) > 0, false)
	for _, pattern := range patterns {
		if suffix, isWildcard := strings.CutPrefix(pattern, "*"); pattern == name || isWildcard && len(name) > len(suffix) && strings.HasSuffix(name, suffix) {
			rank = max(rank, len(suffix))
		}
	}
	return rank
}

func (w *walk) refuseChainless(l *listenerv3.Listener) {
	var names []string
	for _, chain := range l.FilterChains {
		names = append(names, chain.GetFilterChainMatch().GetServerNames()...)
	}
	switch {
	case len(names) > 0 && !w.request.secure:
		w.end(Refuses, 0, "port %d speaks TLS; use https://", w.request.port)
	case len(names) > 0:
		w.end(Refuses, 0, "nothing on port %d serves the server name %q", w.request.port, w.request.serverName)
		w.missNames("server name", names, w.request.serverName)
	default:
		w.end(Refuses, 0, "no filter chain of the listener takes this connection")
	}
}

// shakeHands reports whether the connection goes on.
func (w *walk) shakeHands(chain *listenerv3.FilterChain) bool {
	context, terminates := unpack(chain.GetTransportSocket().GetTypedConfig()).(*tlsv3.DownstreamTlsContext)
	if !terminates {
		return true
	}
	var names []string
	for _, secret := range context.GetCommonTlsContext().GetTlsCertificateSdsSecretConfigs() {
		names = append(names, secret.Name)
	}
	w.Certificate = strings.Join(names, ", ")
	if context.GetCommonTlsContext().GetValidationContextType() != nil {
		w.policies = append(w.policies, Policy{Name: "client certificate", Detail: "one is asked for; this is for a client that shows none"})
	}
	switch {
	case !w.request.secure:
		w.end(Refuses, 0, "port %d speaks TLS; use https://", w.request.port)
	case context.GetRequireClientCertificate().GetValue():
		w.end(Refuses, 0, "the handshake needs a client certificate")
	}
	return w.Outcomes == nil
}

func (w *walk) relay(proxy *tcpproxyv3.TcpProxy) {
	clusters := proxy.GetWeightedClusters().GetClusters()
	if len(clusters) == 0 {
		clusters = []*tcpproxyv3.TcpProxy_WeightedCluster_ClusterWeight{{Name: proxy.GetCluster(), Weight: 1}}
	}
	var total float64
	for _, weighted := range clusters {
		total += float64(weighted.Weight)
	}
	for _, weighted := range clusters {
		o := Outcome{Action: Relays, Share: float64(weighted.Weight) / total, Policies: slices.Clip(w.policies)}
		if exists := w.reach(&o, weighted.Name); !exists {
			o.Action = Refuses
		}
		w.Outcomes = append(w.Outcomes, o)
	}
}
