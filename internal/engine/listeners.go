package engine

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/mesh"
	"github.com/xdskit/xdskit/internal/srds"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// buildListener returns nil for a gateway's port on which nothing serves.
func (e *Engine) buildListener(run *memo.Run, key portKey) *wire.Resource {
	port := key.port()
	members := e.table.Listeners(run, port)
	if !slices.ContainsFunc(members, func(l hosts.Listener) bool { return !l.Closed }) {
		return nil
	}
	spec := listener.Spec{
		Name:    "tcp/" + strconv.Itoa(int(port.Number)),
		Address: cmp.Or(members[0].Address, e.bindAddress(port.Proxy)),
		Port:    cmp.Or(e.options.Listeners.PortMap[port.Number], port.Number),
		// Even where no chain has a server name yet: adding the inspector later would drain them all.
		TLS: members[0].Site.Value().TLS,
	}
	spec.DualStack = e.options.IPFamily == cluster.DualStack && spec.Address == netip.IPv6Unspecified()
	if frame := e.frameOf(run, key.layer); frame != nil {
		spec.ProxyProtocol, spec.BufferLimit = frame.Ports[port.Number].ProxyProtocol, frame.BufferLimit
	}
	head, failure := e.editListener(run, callFor(key.layer, members...), listener.Build(spec))
	if failure != nil {
		e.failListeners(run, key.layer, members, *failure)
		return nil
	}

	var chains []*wire.Part
	for _, member := range members {
		if member.Streams {
			continue
		}
		site := siteKey{key.layer, member.Site}
		if spec.TLS || len(chains) == 0 {
			chains = append(chains, e.chains.Get(run, site.table()))
		}
		// Even with no route, a listener's host must not fall to a wider listener.
		if (!spec.TLS || !member.Closed) && !member.Shares {
			for _, hostname := range append(slices.Clip(member.HTTPSOnly), member.Site.Value().Hostname) {
				e.virtualHosts.Keep(run, hostKey{site, hostname})
			}
		}
	}
	if slices.ContainsFunc(members, func(l hosts.Listener) bool { return l.Streams }) {
		chains = append(chains, e.streamChains(run, key, members)...)
	}
	return e.encodeResource(wire.ListenerType, spec.Name, head, chains)
}

func (e *Engine) bindAddress(proxy model.Proxy) netip.Addr {
	var everywhere netip.Addr
	if family := e.options.IPFamily; family == cluster.IPv6 || family == cluster.DualStack {
		everywhere = netip.IPv6Unspecified()
	}
	gateway := strings.TrimPrefix(proxy.Namespace+"/"+proxy.Name, "/")
	return cmp.Or(e.options.Listeners.GatewayAddresses[gateway], e.options.Listeners.Address, everywhere)
}

// chainOf returns a chain with a listener's TLS, which as yet closes its connections.
func (e *Engine) chainOf(member hosts.Listener, name, serverName string) listener.Chain {
	chain := listener.Chain{
		Name: name, Secrets: member.Secrets, TLS: ptr.Deref(member.TLS, e.options.Listeners.TLS),
		Clients: member.Clients, Headers: member.Headers,
	}
	if serverName != hosts.Any {
		chain.ServerName = serverName
	}
	return chain
}

func (e *Engine) buildChain(run *memo.Run, table siteKey) *wire.Part {
	site := table.site.Value()
	var member hosts.Listener
	open := true
	if site.TLS {
		member, open = e.table.Listener(run, table.site)
	}
	chain := e.chainOf(member, routeConfigName(site), site.Hostname)
	closed := listener.BuildChain(chain)
	if !open || member.Closed {
		return e.encodeField(wire.FilterChainsField, closed, nil)
	}
	if member.Shares {
		table = table.forAnyHost()
	}
	chain.Routes, chain.Source = e.routesName(run, table), e.options.Bootstrap.ConfigSource
	chain.HTTP = mesh.HTTPSettings(e.options.Listeners.HTTP, site.Proxy.Kind)
	if frame := e.frameOf(run, table.layer); frame != nil {
		chain.HTTP, chain.TLS, chain.Headers = frame.HTTP, ptr.Deref(member.TLS, frame.TLS), slices.Concat(frame.Headers, member.Headers)
		if e.hasScopes(table) { // Envoy removes a table's internal headers before it knows the scope
			chain.Headers = append(chain.Headers, listener.TrustedHeader{Name: filter.ErrorPageHeader})
		}
	}

	members := []hosts.Listener{member}
	if !site.TLS && e.hooks.SeeProxy() {
		members = e.table.Listeners(run, hosts.Port{Proxy: site.Proxy, Number: site.Port})
	}
	built, failure := e.buildHTTPChain(run, callFor(table.layer, members...), site.Port, chain)
	if failure != nil {
		e.failListeners(run, table.layer, members, *failure)
		return e.encodeField(wire.FilterChainsField, closed, nil)
	}
	if e.hasScopes(table) { // after the hooks, which so cannot hand the key to clients
		srds.Apply(built)
	}
	e.keepRouteConfigs(run, table)
	e.keepSecrets(run, table.layer, chain)
	if site.Proxy.Kind == model.Ingress {
		e.clientLimits.Keep(run, table.layer)
	}
	return e.encodeField(wire.FilterChainsField, built, nil)
}

func (e *Engine) failListeners(run *memo.Run, id layerID, members []hosts.Listener, failure model.Problem) {
	if e.givesStatus(run, id) {
		e.table.FailListeners(run, members, failure)
	}
}
