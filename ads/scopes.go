package ads

import (
	"slices"
	"time"

	"github.com/xdskit/xdskit/internal/srds"
)

// scopesAreIn reports whether a listener that uses any scope of their base would find its routes.
// Envoy has one subscription to scopes, so only the first listener waits for them. It asks for
// a scope's routes before it acknowledges the scope.
func (st *stream) scopesAreIn(now time.Time) bool {
	return !st.scopes.opened || !st.isBusy(st.scopes, now) && len(st.routes.unsent) == 0
}

// repeatScopes follows some listeners with every scope, if they use any. Envoy drops the scopes
// with the last listener that did, and neither says so nor asks again.
func (st *stream) repeatScopes(listeners []string) {
	usesScopes := func(name string) bool {
		listener := st.listeners.find(name)
		return listener != nil && mentions(listener, srds.Header)
	}
	if st.scopes.opened && slices.ContainsFunc(listeners, usesScopes) {
		for _, scope := range st.scopes.holdings() {
			st.scopes.unsent.add(scope.Name())
		}
	}
}

// removeExpiredScopes allows a whole drain for the chain that used each.
func (st *stream) removeExpiredScopes(now time.Time) {
	for name, old := range st.scopes.leftovers {
		if accepted := st.listeners.accepted; accepted == nil || accepted.Revision() < old.goneAt {
			continue
		}
		if old.unusedSince.IsZero() {
			old.unusedSince = now
		}
		if !st.waitUntil(now, old.unusedSince.Add(st.server.config.RemovalGrace+st.server.config.DrainTime)) {
			delete(st.scopes.leftovers, name)
			st.scopes.unsent.add(name)
		}
	}
}
