// Package neutral checks the listeners and routes that need no Kubernetes, and
// lowers them to the table.
package neutral

import (
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// Source holds the neutral kinds' units on one graph.
type Source struct {
	services *service.Resolver
	table    *hosts.Table
	portMap  map[uint16]uint16
	// hooksAddClusters has names outside the grammar trusted.
	hooksAddClusters bool

	// claims and gateways are by gateway name.
	claims   *memo.Index[string, claim]
	gateways *memo.Unit[string, *gateway]
	routes   *memo.Unit[model.Key, hosts.Route]
}

// New declares the source's units.
func New(graph *memo.Graph, feed *input.Feed, services *service.Resolver, table *hosts.Table, options model.Options) *Source {
	s := &Source{services: services, table: table, portMap: options.Listeners.PortMap, hooksAddClusters: options.Hooks.Resources != nil}
	s.claims = memo.NewIndex[string](graph, func(a, b claim) int { return a.listener.Source.Compare(b.listener.Source) })
	input.Each(feed, kind.NeutralListener, s.addListener)
	s.gateways = memo.NewUnit(graph, s.settle)
	input.Each(feed, kind.NeutralRoute, s.attach)
	s.routes = input.Derive(feed, kind.NeutralRoute, s.lowerRoute)
	return s
}

// Describes reports whether the set has a listener for a proxy.
func (s *Source) Describes(run *memo.Run, proxy model.Proxy) bool {
	return s.gateways.Get(run, proxy.Name) != nil
}

func proxyOf(gateway string) model.Proxy { return model.Proxy{Kind: model.Gateway, Name: gateway} }
