// Package engine runs the stages of translation on the dependency graph. Sources
// fill the table of hosts; the units here build Envoy resources from it, for the
// proxies that are in use.
package engine

import (
	"github.com/xdskit/xdskit/internal/hook"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/mesh"
	"github.com/xdskit/xdskit/internal/plugin"
	"github.com/xdskit/xdskit/internal/secret"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/internal/source"
	"github.com/xdskit/xdskit/internal/source/gatewayapi"
	"github.com/xdskit/xdskit/internal/source/higress"
	"github.com/xdskit/xdskit/internal/source/ingress"
	"github.com/xdskit/xdskit/internal/source/istio"
	"github.com/xdskit/xdskit/internal/source/knative"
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
	// Statuses computes them, for our controller's classes and the Adopted proxies.
	Statuses bool
	Adopted  []model.Proxy
}

// Translator is an [Engine] as other packages hold it. Each package that could reach the
// engine's fields would compile every generic unit again, and so would those of our users.
type Translator interface {
	Store(model.Set)
	Acquire(model.Proxy)
	Release(model.Proxy)
	Output(model.Proxy) *Output
	ClassOf(model.Proxy) Class
	Proxies(model.Set) []model.Proxy
	AllProblems() []model.Problem
	Statuses() Statuses
	Counts() Counts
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
	secrets    *secret.Store
	services   *service.Resolver
	plugins    *plugin.Catalog
	gatewayAPI *gatewayapi.Source
	ingress    *ingress.Source
	knative    *knative.Source
	planner    *mesh.Planner

	// proxies has the top layer of each, and layers the roots of what those hold.
	proxies *memo.Unit[model.Proxy, layerID]
	layers  *memo.Unit[layerID, bool]
	gatewayUnits
	meshUnits
	pluginUnits
	backendUnits
	builtSecrets *memo.Unit[secretKey, *wire.Resource]
	added        *memo.Unit[layerID, resourceList]
	problemUnits

	tops         map[model.Proxy]layerID
	drafts       map[layerID]*draft
	everyProblem []model.Problem
	statuses     trie.Editor[model.Key, *model.Status]
}

// New returns an engine that holds the empty set.
func New(options model.Options, scope Scope) (Translator, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if h := options.Hooks; len(h.HTTPFilters) > 0 || h.EditVirtualHost != nil || h.EditConnectionManager != nil || h.EditListener != nil {
		scope.ClustersOnly = false // each of these may ask for a cluster
	}
	e := &Engine{options: options, scope: scope, tops: map[model.Proxy]layerID{}, drafts: map[layerID]*draft{}}
	e.graph.Complete = e.queue.Wait
	e.declareSources()
	e.declareBuilders()
	if scope.Statuses {
		e.gatewayAPI.WatchStatuses(scope.Adopted, e.proxies.Keep, e.publishStatus)
		e.ingress.WatchStatuses(scope.Adopted, e.publishStatus)
		e.knative.WatchStatuses(scope.Adopted, e.publishStatus)
	}
	return e, nil
}

func (e *Engine) declareSources() {
	g := &e.graph
	e.feed = input.New(g)
	e.table = hosts.NewTable(g, e.options.Mesh.ConfigClusters)
	e.hooks = hook.New(g, e.feed, e.table, e.options.Hooks)
	e.secrets = secret.New(g, e.feed, e.options)
	e.services = service.New(g, e.feed, e.table, e.secrets, e.options)
	e.plugins = plugin.New(g, e.feed, e.table, e.services, e.hooks, e.options)

	shared := source.Shared{Graph: g, Feed: e.feed, Table: e.table, Services: e.services, Secrets: e.secrets, Options: e.options}
	istio.Declare(shared, e.plugins)
	higress.Declare(shared, e.plugins)
	e.gatewayAPI = gatewayapi.New(shared, e.hooks)
	e.ingress = ingress.New(shared)
	e.knative = knative.New(shared, e.ingress.Claimant)
	neutral.Declare(shared, e.plugins)
	unsupported.Declare(e.feed, e.table, e.hooks.Declares)

	e.plugins.DeclareReaders()
	e.planner = mesh.New(g, e.services, e.table, e.secrets, e.options)
}

// declareBuilders lists the units in the order in which they run: each after
// those that it reads, and after those that keep it.
func (e *Engine) declareBuilders() {
	g := &e.graph
	e.proxies = memo.NewUnit(g, e.findTopLayer)
	e.proxies.Observe(e.followTopLayer)
	e.layers = memo.NewUnit(g, e.keepLayer)
	e.layers.Observe(e.followLayer)
	e.declareGatewayUnits()
	e.declareMeshUnits()
	e.declarePluginUnits()
	e.added = memo.NewUnit(g, e.addResources)
	e.added.Observe(e.publishList)
	e.declareBackendUnits()
	e.builtSecrets = memo.NewUnit(g, e.buildSecret)
	e.builtSecrets.Observe(func(key secretKey, from, to *wire.Resource) { e.publish(key.layer, from, to) })
	e.declareProblemUnits()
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
		VirtualHosts:    e.virtualHosts.Runs() + e.plans.Runs(),
		RouteConfigs:    e.routeConfigs.Runs() + e.meshRoutes.Runs(),
		Clusters:        e.clusters.Runs() + e.editedClusters.Runs(),
		LoadAssignments: e.loadAssignments.Runs(),
		FilterChains:    e.chains.Runs(),
		Listeners:       e.listeners.Runs() + e.meshListeners.Runs(),
		Secrets:         e.builtSecrets.Runs(),
		Total:           e.graph.Runs(),
	}
}
