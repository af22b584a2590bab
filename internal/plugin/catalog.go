// Package plugin is the one table of plugins. Sources emit theirs in the same terms, and
// it says which of them a proxy runs, in what order, and on which routes.
//
// A plugin is kept in three parts, so that an edit to its configuration rebuilds one
// resource, and one to its rules no listener: its slot, its matches and its filter.
package plugin

import (
	"cmp"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/hook"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// Catalog holds the plugins of one graph.
type Catalog struct {
	graph    *memo.Graph
	feed     *input.Feed
	table    *hosts.Table
	services *service.Resolver
	hooks    *hook.Runner
	options  model.Options

	slots   *memo.Index[home, *Slot]
	matches *memo.Index[model.Key, []filter.PluginMatch]
	filters *memo.Index[model.Key, *filter.Plugin]
	marks   *memo.Index[markKey, mark]

	chosen *memo.Unit[service.Viewer, []*Slot]
	marked *memo.Unit[service.Viewer, bool]
}

// A home is the kind and namespace of some plugins.
type home struct {
	kind      schema.GroupKind
	namespace string
}

// New declares the catalog's indexes. Call [Catalog.DeclareReaders] after the sources.
func New(graph *memo.Graph, feed *input.Feed, table *hosts.Table, services *service.Resolver, hooks *hook.Runner, options model.Options) *Catalog {
	return &Catalog{
		graph: graph, feed: feed, table: table, services: services, hooks: hooks, options: options,
		slots: memo.NewIndex[home](graph, func(a, b *Slot) int { return a.Key.Compare(b.Key) }),
		// These have one value for each key.
		matches: memo.NewIndex[model.Key](graph, func(_, _ []filter.PluginMatch) int { return 0 }),
		filters: memo.NewIndex[model.Key](graph, func(_, _ *filter.Plugin) int { return 0 }),
	}
}

// DeclareReaders declares the units that read what sources emit.
func (c *Catalog) DeclareReaders() {
	c.chosen = memo.NewUnit(c.graph, c.choose)
	c.marked = memo.NewUnit(c.graph, c.emitMarks)
	c.marks = memo.NewIndex[markKey](c.graph, func(a, b mark) int {
		return cmp.Or(cmp.Compare(a.filter, b.filter), cmp.Compare(a.hostname, b.hostname), cmp.Compare(a.port, b.port))
	})
}

// Filter returns that of a slot, or nil if its plugin has just gone.
func (c *Catalog) Filter(run *memo.Run, slot *Slot) *filter.Plugin {
	found, _ := c.filters.First(run, slot.Key)
	return found
}

// Slot is all of a plugin that shapes listeners and clusters.
type Slot struct {
	Key model.Key
	// Name is that of its filter and its extension.
	Name string
	Scope
	Phase    model.PluginPhase
	Priority int32
	// Last puts it after every other filter that is added.
	Last bool
	// ForAll says that it has a rule for every request.
	ForAll, FailsOpen bool
	// Cluster, unless zero, is where its module comes from.
	Cluster cluster.Name
}
