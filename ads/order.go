package ads

import (
	"time"

	"github.com/xdskit/xdskit/cache"
)

// initialFetchTimeout is how long Envoy lets a cluster await its endpoints.
const initialFetchTimeout = 15 * time.Second

// step sends all that is safe now. It is the whole order of a change.
func (st *stream) step(now time.Time) error {
	st.noteProgress()
	st.removeExpiredScopes(now)

	// Routes that waited for clusters go before any newer clusters, or steady change
	// would starve them.
	if err := st.sendRoutes(now); err != nil {
		return err
	}
	if err := st.sendClusters(now); err != nil {
		return err
	}
	// These never wait for clusters: Envoy acknowledges a cluster only once it has
	// its endpoints and secrets.
	if err := st.sendDependencies(st.endpoints, now); err != nil {
		return err
	}
	if err := st.sendDependencies(st.secrets, now); err != nil {
		return err
	}
	// An entry with no new cluster has nothing to wait for.
	if err := st.sendRoutes(now); err != nil {
		return err
	}

	st.noteProgress()
	st.scheduleRemovals(now)
	return nil
}

// isBusy reports whether a type's last response is still awaited. One at a time is
// what folds a burst of changes into few responses, and keeps a slow proxy's queue short.
func (st *stream) isBusy(s *subscription, now time.Time) bool {
	return s.nonce != "" && st.waitUntil(now, s.sentAt.Add(st.server.config.AckTimeout))
}

// clustersAreBusy also allows for name lookups. Envoy acknowledges our DNS clusters
// before they resolve, so that one that never does holds up no other.
func (st *stream) clustersAreBusy(now time.Time) bool {
	if st.isBusy(st.clusters, now) {
		return true
	}
	if st.resolving {
		st.resolving, st.resolvedAt = false, now.Add(st.server.config.DNSGrace)
	}
	return st.waitUntil(now, st.resolvedAt)
}

func (st *stream) sendClusters(now time.Time) error {
	clusters := st.clusters
	if st.clustersAreBusy(now) {
		return nil
	}
	clusters.advance(st.latest, true)
	if !st.recallClusters(now) {
		return nil
	}
	clusters.resume(true, false)
	st.removeExpiredClusters(now)
	changed, err := st.flush(clusters, now)
	for _, name := range changed {
		switch {
		case clusters.find(name) == nil:
		case st.endpoints.table(clusters.base).Get(name) == nil:
			st.resolving = true
		case st.endpoints.names.has(name):
			// A changed cluster warms until its endpoints arrive again, and Envoy does not ask.
			st.endpoints.unsent.add(name)
		}
	}
	return err
}

// sendDependencies serves endpoints or secrets from the newest entry. Their parents
// may be older, and then ask for one that only their own entry has.
func (st *stream) sendDependencies(s *subscription, now time.Time) error {
	if st.isBusy(s, now) {
		return nil
	}
	s.advance(st.latest, true)
	for name := range s.unsent {
		for _, older := range [...]*cache.Entry{st.clusters.base, st.listeners.base, st.clusters.leftovers[name].entry()} {
			if resource := s.table(older).Get(name); resource != nil && s.find(name) == nil {
				s.leftovers[name] = &leftover{from: older, resource: resource, goneAt: st.latest.Revision()}
			}
		}
	}
	s.resume(true, s == st.endpoints && st.warming)
	_, err := st.flush(s, now)
	return err
}

func (l *leftover) entry() *cache.Entry {
	if l == nil {
		return nil
	}
	return l.from
}

// sendRoutes sends listeners, routes and every other type that can name a cluster.
// None of them waits in Envoy for a cluster: an unknown one answers 503.
func (st *stream) sendRoutes(now time.Time) error {
	if st.clustersAreIn(now) {
		st.routable = st.clusters.base
	}
	if st.routable == nil || st.isBusy(st.extensions, now) {
		return nil
	}
	// What waited for extensions goes before any newer ones, or steady change would starve it.
	if err := st.sendAfterExtensions(now); err != nil {
		return err
	}
	if err := st.sendAt(st.extensions, st.routable, now); err != nil {
		return err
	}
	return st.sendAfterExtensions(now)
}

// sendAfterExtensions waits until the proxy has answered for them all. A route that came
// before its plugin's rule would be served without it.
func (st *stream) sendAfterExtensions(now time.Time) error {
	extensions := st.extensions
	if extensions.base == nil || st.isBusy(extensions, now) || len(extensions.unsent) > 0 || extensions.plugins.standIn != nil {
		return nil
	}
	for _, s := range st.subscriptions {
		if s == st.clusters || s == st.endpoints || s == st.secrets || s == extensions || st.isBusy(s, now) {
			continue
		}
		if s == st.listeners && !st.scopesAreIn(now) {
			continue
		}
		if err := st.sendAt(s, extensions.base, now); err != nil {
			return err
		}
	}
	return nil
}

func (st *stream) sendAt(s *subscription, entry *cache.Entry, now time.Time) error {
	retain := s.lingers || s.outlastsChains
	s.advance(entry, retain)
	s.resume(retain, false)
	changed, err := st.flush(s, now)
	if s == st.listeners {
		st.repeatScopes(changed)
	}
	return err
}

// clustersAreIn reports whether the proxy has answered for the clusters of their base.
// A rejection counts, and so does a long silence: one bad cluster must not freeze
// everybody's routes.
func (st *stream) clustersAreIn(now time.Time) bool {
	clusters := st.clusters
	if !clusters.opened { // a proxy that reconnects asks for them late if one is warming
		deadline := st.startedAt.Add(st.server.config.AckTimeout)
		if st.resumed && st.warming { // if that one is gone, nothing but Envoy's timeout ends its wait
			deadline = deadline.Add(initialFetchTimeout)
		}
		return !st.resumed && !st.warming || !st.waitUntil(now, deadline)
	}
	return clusters.resumed == nil && !clusters.owed && len(clusters.unsent) == 0 && !st.clustersAreBusy(now)
}
