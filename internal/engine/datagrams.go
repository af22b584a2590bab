package engine

import (
	"cmp"
	"net/netip"
	"strconv"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// A placedDatagrams is one route's claim to a UDP port.
type placedDatagrams struct {
	backends []listener.Backend
	owner    *hosts.Origin
}

func (e *Engine) placeDatagrams(run *memo.Run, key siteKey, owner *hosts.Origin, streams []hosts.Stream) {
	for _, stream := range streams {
		for _, backend := range stream.Forward.Backends {
			e.keepBackend(run, key.layer, backend.Cluster)
		}
		if !e.scope.ClustersOnly {
			e.datagramsBySite.Emit(run, key, placedDatagrams{stream.Forward.Backends, owner})
			e.udpListeners.Keep(run, key)
		}
	}
}

// buildUDPListener serves the oldest of a port's routes.
func (e *Engine) buildUDPListener(run *memo.Run, key siteKey) *wire.Resource {
	routes, site := e.datagramsBySite.Values(run, key), key.site.Value()
	if len(routes) == 0 {
		return nil
	}
	for _, loser := range routes[1:] {
		refusal := report.Refuse(model.Conflict, "%s has the datagrams on port %d too, and wins them; remove one", routes[0].owner.Key, site.Port)
		e.report(run, key.layer, subject{}, report.Place{Object: loser.owner.Key}.Problem(model.Dropped, refusal))
	}
	spec := listener.UDPSpec{
		Name:     "udp/" + strconv.Itoa(int(site.Port)),
		Address:  e.bindAddress(site.Proxy),
		Port:     cmp.Or(e.options.Listeners.PortMap[site.Port], site.Port),
		Backends: routes[0].backends,
	}
	spec.DualStack = e.options.IPFamily == cluster.DualStack && spec.Address == netip.IPv6Unspecified()
	member, _ := e.table.Listener(run, key.site)
	built, failure := e.editListener(run, callFor(key.layer, member), listener.BuildUDP(spec))
	if failure != nil {
		e.failListeners(run, key.layer, []hosts.Listener{member}, *failure)
		return nil
	}
	return e.encodeResource(wire.ListenerType, spec.Name, built, nil)
}
