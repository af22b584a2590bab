package mesh

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

func (b *planning) planForSidecar(port service.Port, egress hosts.Egress) {
	shared := Chain{Bind: Bind{Address: egress.Address, Port: port.Number}, Open: !b.scope.Captures(b.proxy, port.Number)}
	if shared.Open && b.proxy.Capture != model.CaptureNone {
		shared.Bind.Address = cmp.Or(egress.Address, b.loopback())
	}
	if shared.Bind.Address.IsUnspecified() && !shared.Open || shared.Bind.Address == b.loopback() && b.proxy.Capture == model.CaptureNone {
		shared.Bind.Address = netip.Addr{} // the same address under its usual name
	}
	if b.isTaken(shared) {
		b.report(b.Rank.Key, model.Conflict, model.Dropped,
			"the sidecar needs port %d for itself or its workload, so cannot take it for %s; use another", port.Number, b.host)
		return
	}
	var own []Chain
	if port.Protocol != service.HTTP && port.Protocol != service.HTTP2 {
		own = slices.DeleteFunc(b.ownAddresses(shared), b.isTaken)
		b.planStreams(port, egress, shared, own)
	}
	if port.Protocol.MayBeHTTP() {
		b.planHTTP(port, egress, shared, own)
	}
}

// isTaken reports whether the sidecar or its workload listens there. Envoy refuses two
// listeners on one address, even if one of them opens no port.
func (b *planning) isTaken(at Chain) bool {
	port, captures := at.Bind.Port, b.proxy.Capture != model.CaptureNone
	if captures && (port == model.OutboundCapturePort || port == model.InboundCapturePort) {
		return true
	}
	wanted := at.Bind.Address
	if !captures {
		wanted = cmp.Or(wanted, b.loopback())
	}
	return slices.ContainsFunc(b.scope.Inbound, func(in hosts.Inbound) bool {
		workloadHasIt := !captures && (in.Target == port || in.Port == port && in.Address.IsLoopback())
		inboundHasIt := in.Uncaptured && !in.Closed && in.Port == port && isSameBind(cmp.Or(in.Address, b.options.Listeners.Address), wanted)
		return workloadHasIt || inboundHasIt
	})
}

// isSameBind takes the zero address for every address.
func isSameBind(a, b netip.Addr) bool {
	isEvery := func(address netip.Addr) bool { return !address.IsValid() || address.IsUnspecified() }
	return a == b || isEvery(a) && isEvery(b)
}

// ownAddresses returns where the host's connections can be told from others' by the address
// that they were bound for. Only capture keeps that.
func (b *planning) ownAddresses(shared Chain) []Chain {
	if shared.Open || shared.Bind.Address.IsValid() || b.own == nil {
		return nil
	}
	var own []Chain
	add := func(prefix netip.Prefix) {
		at := shared
		if prefix.IsSingleIP() && !prefix.Addr().IsUnspecified() {
			at.Bind.Address = prefix.Addr()
		} else {
			at.Match.Destination = prefix
		}
		if !slices.Contains(own, at) {
			own = append(own, at)
		}
	}
	for _, prefix := range b.own.Addresses {
		add(prefix)
	}
	for _, instance := range b.instances { // each has a listener, so that one that comes drains no other's connections
		if !instance.Address.IsUnspecified() {
			own = append(own, Chain{Bind: Bind{Address: instance.Address, Port: shared.Bind.Port}})
		}
	}
	return own
}

// planHTTP serves a port by Host on the listener that all share. Where the protocol must
// be detected, it also serves it on the host's own addresses, whatever the Host.
func (b *planning) planHTTP(port service.Port, egress hosts.Egress, shared Chain, own []Chain) {
	planned := Port{Number: port.Number, Rules: b.rules(port.Number, egress)}
	if len(planned.Rules) == 0 {
		return
	}
	common := VirtualHost{Bind: shared.Bind, Domains: b.domains()}
	if len(own) == 0 {
		own = []Chain{shared}
	}
	for _, at := range own {
		at.Match.Protocol, at.Routes = listener.PlainHTTP, at.Bind
		b.Chains = append(b.Chains, at)
		if at.Bind == shared.Bind {
			common.Needed = true
		} else {
			planned.VirtualHosts = append(planned.VirtualHosts, VirtualHost{at.Bind, append(common.Domains[:OwnDomains:OwnDomains], hosts.Any), true})
		}
	}
	planned.VirtualHosts = append(planned.VirtualHosts, common)
	b.Ports = append(b.Ports, planned)
}

func (b *planning) planStreams(port service.Port, egress hosts.Egress, shared Chain, own []Chain) {
	traffic := hosts.TCP
	if port.Protocol == service.TLS {
		traffic = hosts.PassedTLS
	}
	if len(own) == 0 {
		if b.own != nil && b.own.Resolution == service.Headless && !shared.Open && !shared.Bind.Address.IsValid() { // it has no endpoints
			return
		}
		// Every host without an address asks for the whole port, but one that may be HTTP only in case.
		shared.Yields = port.Protocol == service.Detect
		own = []Chain{shared}
	}
	var streams []hosts.Stream
	for _, w := range b.lowerRoutes(port.Number, traffic, egress) {
		streams = append(streams, w.Streams...)
	}
	if b.service != nil && (traffic == hosts.TCP || len(streams) == 0) {
		streams = append(streams, hosts.Stream{Forward: b.view.Forward(listener.Backend{Cluster: cluster.Name{Port: port.Number, Host: b.target}})})
	}
	for i := range streams {
		for _, at := range own {
			b.addStream(at, &streams[i], port.Protocol, at.Bind == shared.Bind)
		}
	}
}

// addStream narrows a place by a stream's match. IsShared says that other hosts' connections may
// come there too, as they do to any range of addresses.
func (b *planning) addStream(at Chain, stream *hosts.Stream, protocol service.Protocol, isShared bool) {
	at.Forward = &stream.Forward
	if stream.Match.ServerName != hosts.Any {
		at.Match.ServerName = stream.Match.ServerName
	}
	switch subnet, address := stream.Match.Destination, at.Bind.Address; {
	case !subnet.IsValid():
	case at.Open || address.IsValid() && !subnet.Contains(address):
		return
	case !address.IsValid():
		at.Match.Destination = subnet
	}
	if protocol == service.TLS && isShared && at.Match.ServerName == "" {
		b.addServerNames(at)
		return
	}
	b.Chains = append(b.Chains, at)
	if protocol == service.Detect && at.Match.Destination.IsValid() {
		at.Match.Protocol = listener.PlainTCP
		b.Chains = append(b.Chains, at)
	}
}

// addServerNames takes the TLS that asks for the host. With capture, any other is for an unknown destination.
func (b *planning) addServerNames(at Chain) {
	for _, name := range b.names() {
		named := at
		named.Match.ServerName, named.Yields = name, name != strings.ToLower(b.host)
		b.Chains = append(b.Chains, named)
	}
	if at.Open {
		at.Yields, at.OnlyAlone = true, true
		b.Chains = append(b.Chains, at)
	}
}
