package engine

import (
	"maps"
	"slices"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
)

type hostSet map[string]bool

// keepExceptions has the hosts that a layer covers planned afresh.
func (e *Engine) keepExceptions(run *memo.Run, id layerID) {
	for _, host := range slices.Sorted(maps.Keys(e.covered.Get(run, id))) {
		e.covers.Keep(run, planKey{id, host})
	}
	e.keepNameTable(run, id)
}

// findCovered returns the hosts whose plans in the layer below may not be the class's: those
// of its namespace, for their short names; its exceptions; and those that consulted one.
func (e *Engine) findCovered(run *memo.Run, id layerID) hostSet {
	namespace := proxyOf(id).Namespace
	covered := hostSet{}
	for _, entry := range e.services.Directory.All(run, namespace) {
		covered[entry.Value] = true
	}
	for _, exceptions := range [...]*hosts.Exceptions{e.services.Exceptions, e.table.RouteExceptions} {
		for _, host := range slices.Sorted(maps.Keys(exceptions.Of(run, namespace).Hosts)) {
			covered[host] = true
			for _, dependent := range e.dependents.All(run, planKey{id.Value().under, host}) {
				covered[dependent.Value] = true
			}
		}
	}
	return covered
}

// cover also keeps each resource in which the host shows below, so that it is replaced or hidden.
func (e *Engine) cover(run *memo.Run, key planKey) struct{} {
	id := key.layer
	e.plans.Keep(run, key)
	below := e.plans.Get(run, planKey{id.Value().under, key.host})
	for _, bind := range below.listeners {
		e.meshListeners.Keep(run, bindKey{id, bind})
	}
	for _, bind := range below.routes {
		e.meshRoutes.Keep(run, bindKey{id, bind})
	}
	// Every user of an exception's cluster is covered. Any other cluster may have users that are not.
	exceptions := e.services.Exceptions.Of(run, proxyOf(id).Namespace)
	for _, name := range below.clusters {
		if exceptions.Hosts[name.Host] && e.services.Builds(name) {
			e.backends.Keep(run, backendKey{id, name})
		}
	}
	return struct{}{}
}

// ofHost is what a plan emits.
type ofHost interface{ Host() string }

// visible returns, in order, a layer's own entries and those of the layer below that it does not cover.
func visible[B comparable, V ofHost](e *Engine, run *memo.Run, index *memo.Index[B, V], id layerID, bucket func(layerID) B) []*V {
	var below []*memo.Entry[B, V]
	var covered hostSet
	if l := id.Value(); l.role == exceptionsRole {
		covered, below = e.covered.Get(run, id), index.All(run, bucket(l.under))
	}
	own := index.All(run, bucket(id))
	merged := make([]*V, 0, len(own)+len(below))
	for _, entry := range below {
		if covered[entry.Value.Host()] {
			continue
		}
		for ; len(own) > 0 && index.Compare(own[0].Value, entry.Value) < 0; own = own[1:] {
			merged = append(merged, &own[0].Value)
		}
		merged = append(merged, &entry.Value)
	}
	for _, entry := range own {
		merged = append(merged, &entry.Value)
	}
	return merged
}

func (k bindKey) in(id layerID) bindKey { return bindKey{id, k.bind} }

// absent returns the value of a unit that has no resource: nil, or one that hides the layer below's.
func absent(id layerID, typeURL, name string) *wire.Resource {
	if id.Value().role == exceptionsRole {
		return wire.Absent(typeURL, name)
	}
	return nil
}
