package engine

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/mesh"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/route"
)

// meshUnits build from hosts' plans, for the layers of sidecars and gRPC clients.
type meshUnits struct {
	claims       *memo.Index[bindKey, mesh.Claim]
	hostsByBind  *memo.Index[bindKey, meshHost]
	domainClaims *memo.Index[bindKey, domainClaim]
	names        *memo.Index[layerID, nameEntries]
	// dependents has the hosts whose plans consulted another.
	dependents *memo.Index[planKey, string]

	directory     *memo.Loop[directoryKey, string, string]
	plans         *memo.Unit[planKey, footprint]
	covered       *memo.Unit[layerID, hostSet]
	covers        *memo.Unit[planKey, struct{}]
	meshListeners *memo.Unit[bindKey, *wire.Resource]
	domains       *memo.Unit[bindKey, *domainTable]
	meshRoutes    *memo.Unit[bindKey, *wire.Resource]
	nameTables    *memo.Unit[layerID, *wire.Resource]
	workloads     *memo.Unit[layerID, resourceList]
}

type planKey struct {
	layer layerID
	host  string
}

type bindKey struct {
	layer layerID
	bind  mesh.Bind
}

type directoryKey struct {
	layer     layerID
	namespace string
}

func (e *Engine) declareMeshUnits() {
	g := &e.graph
	e.claims = memo.NewIndex[bindKey](g, mesh.CompareClaims)
	e.hostsByBind = memo.NewIndex[bindKey](g, compareMeshHosts)
	e.domainClaims = memo.NewIndex[bindKey](g, func(a, b domainClaim) int { return cmp.Compare(a.host, b.host) })
	e.names = memo.NewIndex[layerID](g, compareNameEntries)
	e.dependents = memo.NewIndex[planKey](g, strings.Compare)

	e.directory = memo.NewLoop(e.services.Directory, func(key directoryKey) string { return key.namespace },
		func(run *memo.Run, key directoryKey, host string) { e.plans.Keep(run, planKey{key.layer, host}) })
	e.plans = memo.NewUnit(g, e.buildPlan)
	e.covered = memo.NewUnit(g, e.findCovered)
	e.covers = memo.NewUnit(g, e.cover)
	e.meshListeners = memo.NewUnit(g, e.buildMeshListener)
	e.domains = memo.NewUnit(g, e.tableDomains)
	e.meshRoutes = memo.NewUnit(g, e.buildMeshRoutes)
	e.nameTables = memo.NewUnit(g, e.buildNameTable)
	e.workloads = memo.NewUnit(g, e.buildWorkload)

	publish := func(key bindKey, from, to *wire.Resource) { e.publish(key.layer, from, to) }
	e.meshListeners.Observe(publish)
	e.meshRoutes.Observe(publish)
	e.nameTables.Observe(e.publish)
	e.workloads.Observe(e.publishList)
}

// keepOutbound has every host in a layer's scope planned.
func (e *Engine) keepOutbound(run *memo.Run, id layerID) {
	namespaces, exact := e.planner.Scope(run, id.Value().class).Reach(proxyOf(id).Namespace)
	for _, namespace := range namespaces {
		e.directory.Keep(run, directoryKey{id, namespace})
	}
	for _, host := range exact {
		e.plans.Keep(run, planKey{id, host})
	}
	e.keepNameTable(run, id)
}

// A footprint is where a plan shows in its layer.
type footprint struct {
	listeners, routes []mesh.Bind
	clusters          []cluster.Name
}

// buildPlan encodes what a host adds to a layer, and keeps the resources that it is part of.
func (e *Engine) buildPlan(run *memo.Run, key planKey) footprint {
	id := key.layer
	plan := e.planner.Plan(run, id.Value().class, key.host)
	e.report(run, id, subject{host: key.host}, plan.Problems...)
	if proxyOf(id).Namespace == "" { // only such a layer lies under exceptions
		slices.Sort(plan.Consulted)
		for _, host := range slices.Compact(plan.Consulted) {
			if host != key.host {
				e.dependents.Emit(run, planKey{id, host}, key.host)
			}
		}
	}
	f, rank := footprint{clusters: plan.Clusters}, new(plan.Rank)
	for _, chain := range plan.Chains {
		for _, backend := range ptr.Deref(chain.Forward, listener.Forward{}).Backends {
			f.clusters = append(f.clusters, backend.Cluster)
		}
	}
	for _, name := range f.clusters {
		e.keepBackend(run, id, name)
	}
	for i := range plan.Ports {
		e.buildMeshPort(run, id, rank, &plan.Ports[i], &f)
	}
	if !e.scope.ClustersOnly {
		for i, chain := range plan.Chains {
			e.claims.Emit(run, bindKey{id, chain.Bind}, mesh.Claim{Chain: chain, Rank: rank, Index: i})
			e.meshListeners.Keep(run, bindKey{id, chain.Bind})
			f.listeners = append(f.listeners, chain.Bind)
		}
		e.addNames(run, id, key.host, plan.Names)
	}
	f.listeners = slices.Compact(f.listeners)
	return f
}

func (e *Engine) buildMeshPort(run *memo.Run, id layerID, rank *mesh.Rank, port *mesh.Port, f *footprint) {
	routes := make([]*wire.Part, len(port.Rules))
	for i := range port.Rules {
		rule := &port.Rules[i]
		routes[i] = e.buildRule(run, id, rule.Source, &rule.Spec, route.Site{Port: port.Number})
		for _, name := range rule.Clusters() {
			if !slices.Contains(f.clusters, name) {
				f.clusters = append(f.clusters, name)
			}
		}
	}
	if e.scope.ClustersOnly {
		return
	}
	for _, planned := range port.VirtualHosts {
		e.addMeshHost(run, id, rank, planned, routes)
		e.meshRoutes.Keep(run, bindKey{id, planned.Bind})
		f.routes = append(f.routes, planned.Bind)
	}
}
