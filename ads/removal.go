package ads

import (
	"time"

	"github.com/xdskit/xdskit/cache"
)

// scheduleRemovals starts the grace period of each old cluster that nothing names any more.
func (st *stream) scheduleRemovals(now time.Time) {
	for name, old := range st.clusters.leftovers {
		switch {
		case st.mayBeUsed(name, old.goneAt):
			old.unusedSince = time.Time{}
			continue
		case old.unusedSince.IsZero():
			old.unusedSince = now
		}
		st.waitUntil(now, old.unusedSince.Add(st.server.config.RemovalGrace))
	}
}

// mayBeUsed reports whether the proxy may hold a listener or route that names an old cluster.
func (st *stream) mayBeUsed(cluster string, goneAt cache.Revision) bool {
	if st.routable == nil {
		return true
	}
	for _, s := range [...]*subscription{st.listeners, st.routes} {
		if s.opened && (s.acked == nil || s.acked.Revision() < goneAt) {
			return true
		}
	}
	// A chain that is draining goes on using its old routes, until Envoy unsubscribes.
	for _, routes := range st.routes.leftovers {
		if routes.from == nil || st.clusters.table(routes.from).Get(cluster) != nil {
			return true
		}
	}
	return false
}

func (st *stream) removeExpiredClusters(now time.Time) {
	for name, old := range st.clusters.leftovers {
		expired := !old.unusedSince.IsZero() && now.Sub(old.unusedSince) >= st.server.config.RemovalGrace
		if expired && !st.mayBeUsed(name, old.goneAt) {
			delete(st.clusters.leftovers, name)
			st.clusters.unsent.add(name)
		}
	}
}
