// Package neutral checks the listeners, routes and plugins that need no Kubernetes, and
// lowers them to the table.
package neutral

import (
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/plugin"
	"github.com/xdskit/xdskit/internal/secret"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// Source holds the neutral kinds' units on one graph.
type Source struct {
	services *service.Resolver
	table    *hosts.Table
	secrets  *secret.Store
	plugins  *plugin.Catalog
	portMap  map[uint16]uint16
	// hooksAddClusters has names outside the grammar trusted.
	hooksAddClusters bool

	claims   *memo.Index[model.Proxy, claim]
	gateways *memo.Unit[model.Proxy, *gateway]
	routes   *memo.Unit[model.Key, hosts.Route]
}

// New declares the source's units.
func New(graph *memo.Graph, feed *input.Feed, services *service.Resolver, table *hosts.Table, secrets *secret.Store, plugins *plugin.Catalog, options model.Options) *Source {
	s := &Source{services: services, table: table, secrets: secrets, plugins: plugins, portMap: options.Listeners.PortMap, hooksAddClusters: options.Hooks.Resources != nil}
	s.claims = memo.NewIndex[model.Proxy](graph, func(a, b claim) int { return a.listener.Source.Compare(b.listener.Source) })
	input.Each(feed, kind.NeutralListener, s.addListener)
	s.gateways = memo.NewUnit(graph, s.settle)
	input.Each(feed, kind.NeutralRoute, s.attach)
	s.routes = input.Derive(feed, kind.NeutralRoute, s.lowerRoute)
	input.Each(feed, kind.NeutralPlugin, s.addPlugin)
	return s
}

// proxyOf returns the gateway of a neutral object.
func proxyOf(object model.Key) model.Proxy {
	return model.Proxy{Kind: model.Gateway, Name: object.Namespace, Cluster: object.Cluster}
}
