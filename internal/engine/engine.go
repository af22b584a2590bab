// Package engine runs the stages of translation on the dependency graph. Sources
// fill the table of hosts; the units here build Envoy resources from it, for the
// proxies that are in use.
package engine

import (
	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hook"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/internal/source/gatewayapi"
	"github.com/xdskit/xdskit/internal/source/neutral"
	"github.com/xdskit/xdskit/internal/source/unsupported"
	"github.com/xdskit/xdskit/internal/trie"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// Scope says how much of the work an engine does.
type Scope struct {
	// ClustersOnly builds no other resource.
	ClustersOnly bool
	// Statuses computes them, for our controller's Gateways and the Adopted ones.
	Statuses bool
	Adopted  []model.Proxy
}

// Engine keeps the output of some proxies current as sets change. It has one user
// at a time.
type Engine struct {
	options model.Options
	scope   Scope
	set     model.Set

	graph      memo.Graph
	queue      wire.Queue
	feed       *input.Feed
	table      *hosts.Table
	hooks      *hook.Runner
	services   *service.Resolver
	gatewayAPI *gatewayapi.Source
	neutral    *neutral.Source

	rulesByHost  *memo.Index[hostKey, placedRule]
	hostsByTable *memo.Index[hosts.SiteID, virtualHost]

	proxies         *memo.Unit[model.Proxy, bool]
	placements      *memo.Loop[model.Proxy, hosts.Attachment]
	chains          *memo.Unit[hosts.SiteID, *wire.Part]
	listeners       *memo.Unit[hosts.Port, *wire.Resource]
	tails           *memo.Unit[hostKey, *wire.Part]
	virtualHosts    *memo.Unit[hostKey, struct{}]
	crowded         *memo.Unit[hosts.Port, bool]
	misdirected     *memo.Unit[hosts.SiteID, *wire.Part]
	routeConfigs    *memo.Unit[hosts.SiteID, *wire.Resource]
	clusterSettings *memo.Unit[cluster.Settings, *wire.Part]
	editedClusters  *memo.Unit[backendKey, built]
	clusters        *memo.Unit[cluster.Name, built]
	loadAssignments *memo.Unit[cluster.Name, built]
	backends        *memo.Unit[backendKey, backend]
	secrets         *memo.Unit[secretKey, *wire.Resource]
	added           *memo.Unit[model.Proxy, added]
	problems        *memo.Unit[model.Proxy, []model.Problem]
	allProblems     *memo.Unit[struct{}, []model.Problem]

	drafts       map[model.Proxy]*draft
	everyProblem []model.Problem
	statuses     trie.Editor[model.Key, *model.Status]
}

// New returns an engine that holds the empty set.
func New(options model.Options, scope Scope) (*Engine, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if h := options.Hooks; len(h.HTTPFilters) > 0 || h.EditVirtualHost != nil || h.EditConnectionManager != nil || h.EditListener != nil {
		scope.ClustersOnly = false // each of these may ask for a cluster
	}
	e := &Engine{options: options, scope: scope, drafts: map[model.Proxy]*draft{}}
	e.graph.Complete = e.queue.Wait
	e.declareSources()
	e.declareBuilders()
	if scope.Statuses {
		e.gatewayAPI.WatchStatuses(scope.Adopted, e.proxies.Keep, e.publishStatus)
	}
	return e, nil
}

func (e *Engine) declareSources() {
	g := &e.graph
	e.feed = input.New(g)
	e.table = hosts.NewTable(g)
	e.hooks = hook.New(g, e.feed, e.table, e.options.Hooks)
	e.services = service.New(g, e.feed, e.options)
	e.gatewayAPI = gatewayapi.New(g, e.feed, e.services, e.table, e.hooks, e.options)
	e.neutral = neutral.New(g, e.feed, e.services, e.table, e.options)
	unsupported.Watch(e.feed, e.table, e.hooks.Declares)
}

// declareBuilders lists the units in the order in which they run: each after
// those that it reads, and after those that keep it.
func (e *Engine) declareBuilders() {
	g := &e.graph
	e.rulesByHost = memo.NewIndex[hostKey](g, comparePlacedRules)
	e.hostsByTable = memo.NewIndex[hosts.SiteID](g, compareVirtualHosts)

	e.proxies = memo.NewUnit(g, e.keepProxy)
	e.placements = memo.NewLoop(e.table.Attachments, e.place)
	e.chains = memo.NewUnit(g, e.buildChain)
	e.listeners = memo.NewUnit(g, e.buildListener)
	e.tails = memo.NewUnit(g, e.buildTail)
	e.virtualHosts = memo.NewUnit(g, e.buildVirtualHost)
	e.crowded = memo.NewUnit(g, e.isCrowded)
	e.misdirected = memo.NewUnit(g, e.buildMisdirected)
	e.routeConfigs = memo.NewUnit(g, e.buildRouteConfig)
	e.clusterSettings = memo.NewUnit(g, e.buildClusterSettings)
	e.clusters = memo.NewUnit(g, e.buildCluster)
	e.editedClusters = memo.NewUnit(g, e.editCluster)
	e.loadAssignments = memo.NewUnit(g, e.buildLoadAssignment)
	e.backends = memo.NewUnit(g, e.gatherBackend)
	e.secrets = memo.NewUnit(g, e.buildSecret)
	e.added = memo.NewUnit(g, e.addResources)
	e.problems = memo.NewUnit(g, e.gatherProblems)
	e.allProblems = memo.NewUnit(g, e.gatherAllProblems)

	e.proxies.Observe(e.followAttachments)
	e.listeners.Observe(func(port hosts.Port, from, to *wire.Resource) { e.publish(port.Proxy, from, to) })
	e.routeConfigs.Observe(func(site hosts.SiteID, from, to *wire.Resource) { e.publish(site.Value().Proxy, from, to) })
	e.secrets.Observe(func(key secretKey, from, to *wire.Resource) { e.publish(key.proxy, from, to) })
	e.backends.Observe(func(key backendKey, from, to backend) {
		e.publish(key.proxy.Value(), from.cluster, to.cluster)
		e.publish(key.proxy.Value(), from.loadAssignment, to.loadAssignment)
	})
	e.added.Observe(e.publishAdded)
	e.allProblems.Observe(func(_ struct{}, _, problems []model.Problem) { e.everyProblem = problems })
	e.problems.Observe(e.publishProblems)
}

// Store makes set the current one, and brings every proxy in use up to date.
func (e *Engine) Store(set model.Set) {
	e.set = set
	e.feed.Store(set)
	e.graph.Settle()
}

// Acquire builds a valid proxy's output, and keeps it current until Release.
func (e *Engine) Acquire(proxy model.Proxy) {
	e.proxies.Pin(proxy)
	e.graph.Settle()
}

// Release frees all that only this proxy used.
func (e *Engine) Release(proxy model.Proxy) {
	e.proxies.Unpin(proxy)
	e.graph.Settle()
}

// Counts says how many times each kind of work has been done.
type Counts struct {
	Routes, VirtualHosts, RouteConfigs uint64
	Clusters, LoadAssignments          uint64
	FilterChains, Listeners, Secrets   uint64
	Total                              uint64
}

// Counts returns the work done since the engine was made.
func (e *Engine) Counts() Counts {
	return Counts{
		Routes:          e.placements.Runs(),
		VirtualHosts:    e.virtualHosts.Runs(),
		RouteConfigs:    e.routeConfigs.Runs(),
		Clusters:        e.clusters.Runs() + e.editedClusters.Runs(),
		LoadAssignments: e.loadAssignments.Runs(),
		FilterChains:    e.chains.Runs(),
		Listeners:       e.listeners.Runs(),
		Secrets:         e.secrets.Runs(),
		Total:           e.graph.Runs(),
	}
}
