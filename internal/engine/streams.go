package engine

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// A placedStream is the encoded filter chain of a stream on a gateway.
type placedStream struct {
	site hosts.SiteID
	// serverName is hosts.Any for a chain without one.
	serverName string
	// relays says that the name is a cluster's, which belongs to no listener.
	relays bool
	// rank puts it before the streams for its server name that have a lower one.
	rank  int
	chain *wire.Part
	owner *hosts.Origin
	index int
}

func comparePlacedStreams(a, b placedStream) int {
	return cmp.Or(cmp.Compare(a.serverName, b.serverName), cmp.Compare(b.rank, a.rank), a.owner.Compare(*b.owner), cmp.Compare(a.index, b.index),
		cmp.Compare(a.site.Value().Hostname, b.site.Value().Hostname))
}

// placeStreams gives each stream a chain on one site. A gateway sees no original
// destination, so, as in Istio, subnets play no part.
func (e *Engine) placeStreams(run *memo.Run, id layerID, owner *hosts.Origin, lowered hosts.Route, bindings []hosts.Binding) {
	streams := lowered.Streams
	if len(streams) == 0 {
		return
	}
	site := bindings[0].Site
	member, _ := e.table.Listener(run, site)
	for i := range streams {
		stream := &streams[i]
		relays := stream.Match.Protocol == listener.Mesh
		for _, serverName := range serverNames(stream, relays, bindings) {
			for _, backend := range stream.Forward.Backends {
				e.keepBackend(run, id, backend.Cluster)
			}
			if e.scope.ClustersOnly {
				continue
			}
			chain := e.chainOf(member, streamChainName(site.Value().Port, serverName), serverName)
			chain.Protocol, chain.Forward = stream.Match.Protocol, &stream.Forward
			encoded := e.queue.Part(func(encoder *wire.Encoder) wire.Part {
				return encoder.Field(wire.FilterChainsField, listener.BuildChain(chain), nil)
			})
			placed := placedStream{site: site, serverName: serverName, relays: relays, chain: encoded, owner: owner, index: i}
			if !lowered.KeepsOrder {
				placed.rank = closestHostname(bindings, serverName)
			}
			e.streamsByPort.Emit(run, portKey{id, site.Value().Port}, placed)
		}
	}
}

// closestHostname ranks a route by the narrowest of its own names that a listener narrows to a server name.
func closestHostname(bindings []hosts.Binding, serverName string) (rank int) {
	for _, binding := range bindings {
		if binding.Hostname == serverName {
			return math.MaxInt
		}
		if binding.Domain == serverName {
			rank = max(rank, len(binding.Hostname))
		}
	}
	return rank
}

func streamChainName(port uint16, serverName string) string {
	return "tcp/" + strconv.Itoa(int(port)) + "/" + serverName
}

func serverNames(stream *hosts.Stream, relays bool, bindings []hosts.Binding) []string {
	switch {
	case relays:
		return []string{stream.Match.ServerName}
	case stream.Match.ServerName == "": // it takes all that the site does
		return []string{bindings[0].Site.Value().Hostname}
	}
	var names []string
	for _, binding := range bindings {
		if name, ok := hosts.Intersect(binding.Domain, stream.Match.ServerName); ok && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// streamChains returns those of a port's listeners for streams: the first for each server
// name, and one that closes for a listener's own name if no stream has that.
func (e *Engine) streamChains(run *memo.Run, key portKey, members []hosts.Listener) []*wire.Part {
	byHostname := map[string]hosts.Listener{}
	for _, member := range members {
		byHostname[member.Site.Value().Hostname] = member
	}
	var chains []*wire.Part
	winners := map[string]*hosts.Origin{}
	for _, stream := range e.streamsByPort.Values(run, key) {
		holder := stream.serverName
		for !stream.relays && holder != hosts.Any && byHostname[holder].Site == (hosts.SiteID{}) {
			holder = hosts.Wider(holder)
		}
		switch member, winner := byHostname[holder], winners[stream.serverName]; {
		case !stream.relays && (member.Site != stream.site || member.Closed): // a narrower listener has the name
		case winner == nil:
			chains, winners[stream.serverName] = append(chains, stream.chain), stream.owner
			e.keepSecrets(run, key.layer, e.chainOf(member, "", ""))
		case winner.Key.Namespace != stream.owner.Key.Namespace || winner.Key.Name != stream.owner.Key.Name:
			refusal := report.Refuse(model.Conflict,
				"%s has the connections for %s on port %d too, and wins them; remove one", winner.Key, stream.serverName, key.number)
			e.report(run, key.layer, subject{}, report.Place{Object: stream.owner.Key}.Problem(model.Dropped, refusal))
		}
	}
	for _, member := range members {
		if hostname := member.Site.Value().Hostname; member.Streams && winners[hostname] == nil {
			closed := e.chainOf(member, streamChainName(key.number, hostname), hostname)
			chains = append(chains, e.encodeField(wire.FilterChainsField, listener.BuildChain(closed), nil))
		}
	}
	return chains
}
