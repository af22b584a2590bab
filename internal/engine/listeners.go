package engine

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// buildListener returns nil for a port on which nothing serves.
func (e *Engine) buildListener(run *memo.Run, port hosts.Port) *wire.Resource {
	members := e.table.Listeners(run, port)
	if !slices.ContainsFunc(members, func(l hosts.Listener) bool { return !l.Closed }) {
		return nil
	}
	spec := listener.Spec{
		Name:    "tcp/" + strconv.Itoa(int(port.Number)),
		Address: e.bindAddress(port.Proxy),
		Port:    cmp.Or(e.options.Listeners.PortMap[port.Number], port.Number),
		TLS:     members[0].Site.Value().TLS,
	}
	spec.DualStack = e.options.IPFamily == cluster.DualStack && spec.Address == netip.IPv6Unspecified()
	head := e.editListener(run, port.Proxy, members, listener.Build(spec))
	if head == nil {
		return nil
	}

	var chains []*wire.Part
	for _, member := range members {
		if spec.TLS || len(chains) == 0 {
			chains = append(chains, e.chains.Get(run, tableOf(member.Site)))
		}
		// Even with no route, a listener's host must not fall to a wider listener.
		if !spec.TLS || !member.Closed {
			e.virtualHosts.Keep(run, hostKey{member.Site, member.Site.Value().Hostname})
		}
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

func (e *Engine) buildChain(run *memo.Run, table hosts.SiteID) *wire.Part {
	site := table.Value()
	chain := listener.Chain{
		Name:   tableName(site),
		TLS:    e.options.Listeners.TLS,
		HTTP:   e.options.Listeners.HTTP,
		Source: e.options.Bootstrap.ConfigSource,
	}
	open := true
	if site.TLS {
		member, found := e.table.Listener(run, table)
		open, chain.Secrets = found && !member.Closed, member.Secrets
		if site.Hostname != hosts.Any {
			chain.ServerName = site.Hostname
		}
	}
	closed := listener.BuildChain(chain)
	if !open {
		return e.encodeField(wire.FilterChainsField, closed, nil)
	}
	chain.Routes = tableName(site)
	built := e.buildHookedChain(run, table, chain)
	if built == nil {
		return e.encodeField(wire.FilterChainsField, closed, nil)
	}
	e.routeConfigs.Keep(run, table)
	for _, name := range chain.Secrets {
		e.secrets.Keep(run, secretKey{site.Proxy, name})
	}
	return e.encodeField(wire.FilterChainsField, built, nil)
}

type secretKey struct {
	proxy model.Proxy
	name  string
}

// buildSecret returns nil for a Secret that is only assumed to exist.
func (e *Engine) buildSecret(run *memo.Run, key secretKey) *wire.Resource {
	pair, found := e.table.KeyPair(run, key.name)
	if !found {
		return nil
	}
	secret, err := listener.BuildSecret(key.name, pair)
	if err != nil { // sources emit only pairs that they have checked
		return nil
	}
	return e.encodeResource(wire.SecretType, key.name, secret, nil)
}
