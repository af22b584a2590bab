package ads

import (
	"slices"
	"strings"
	"time"

	"github.com/xdskit/xdskit/internal/wire"
)

// scheduleRemovals starts the grace period of each old cluster that nothing names any more.
func (st *stream) scheduleRemovals(now time.Time) {
	for name, old := range st.clusters.leftovers {
		switch {
		case st.mayBeUsed(name, old):
			old.unusedSince = time.Time{}
			continue
		case old.unusedSince.IsZero():
			old.unusedSince = now
		}
		st.waitUntil(now, st.expiry(name, old))
	}
}

func (st *stream) removeExpiredClusters(now time.Time) {
	for name, old := range st.clusters.leftovers {
		if !old.unusedSince.IsZero() && !now.Before(st.expiry(name, old)) && !st.mayBeUsed(name, old) {
			delete(st.clusters.leftovers, name)
			st.clusters.unsent.add(name)
		}
	}
}

// expiry allows a whole drain for a cluster that a filter calls: Envoy does not tell when
// the last connection of a replaced chain has closed.
func (st *stream) expiry(cluster string, old *leftover) time.Time {
	grace := st.server.config.RemovalGrace
	if st.isInChains(cluster, old) {
		grace += st.server.config.DrainTime
	}
	return old.unusedSince.Add(grace)
}

// isInChains takes a cluster for a filter's if a hook added it, or a listener has its name.
func (st *stream) isInChains(cluster string, old *leftover) bool {
	if old.inChains == nil {
		old.inChains = new(!wire.IsReservedName(cluster) ||
			slices.ContainsFunc(st.listeners.table(old.from).Sorted(), func(l *wire.Resource) bool { return mentions(l, cluster) }))
	}
	return *old.inChains
}

func mentions(resource *wire.Resource, cluster string) bool {
	return resource == nil || strings.Contains(resource.Encoded(), cluster)
}

// mayBeUsed reports whether the proxy may hold a resource that names an old cluster.
func (st *stream) mayBeUsed(cluster string, old *leftover) bool {
	isBehind := func(s *subscription) bool {
		return s.opened && (s.accepted == nil || s.accepted.Revision() < old.goneAt)
	}
	if st.routable == nil || isBehind(st.routes) || st.isInChains(cluster, old) && isBehind(st.listeners) {
		return true
	}
	// A chain that is draining goes on using its old routes, until Envoy unsubscribes.
	for _, routes := range st.routes.leftovers {
		if routes.from == nil || st.clusters.table(routes.from).Get(cluster) != nil {
			return true
		}
	}
	for _, s := range st.subscriptions {
		if s.typeURL != wire.ExtensionType {
			continue
		}
		for _, extension := range s.leftovers {
			if mentions(extension.resource, cluster) {
				return true
			}
		}
		return isBehind(s)
	}
	return false
}
