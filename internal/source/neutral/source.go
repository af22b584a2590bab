// Package neutral checks the listeners, routes and plugins that need no Kubernetes, and
// lowers them to the table.
package neutral

import (
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/plugin"
	"github.com/xdskit/xdskit/internal/source"
	"github.com/xdskit/xdskit/model"
)

// Source holds the neutral kinds' units on one graph.
type Source struct {
	source.Shared
	plugins *plugin.Catalog
	portMap map[uint16]uint16
	// hooksAddClusters has names outside the grammar trusted.
	hooksAddClusters bool

	claims   *memo.Index[model.Proxy, claim]
	gateways *memo.Unit[model.Proxy, *gateway]
	routes   *memo.Unit[model.Key, hosts.Route]
}

// Declare adds the source's units.
func Declare(shared source.Shared, plugins *plugin.Catalog) {
	s := &Source{Shared: shared, plugins: plugins, portMap: shared.Options.Listeners.PortMap, hooksAddClusters: shared.Options.Hooks.Resources != nil}
	s.claims = memo.NewIndex[model.Proxy](s.Graph, func(a, b claim) int { return a.listener.Source.Compare(b.listener.Source) })
	input.Each(s.Feed, kind.NeutralListener, s.addListener)
	s.gateways = memo.NewUnit(s.Graph, s.settle)
	input.Each(s.Feed, kind.NeutralRoute, s.attach)
	s.routes = input.Derive(s.Feed, kind.NeutralRoute, s.lowerRoute)
	input.Each(s.Feed, kind.NeutralPlugin, s.addPlugin)
}

// proxyOf returns the gateway of a neutral object.
func proxyOf(object model.Key) model.Proxy {
	return model.Proxy{Kind: model.Gateway, Name: object.Namespace, ClusterID: object.ClusterID}
}
