package ads

import (
	"github.com/xdskit/xdskit/internal/secret"
	"github.com/xdskit/xdskit/internal/wire"
)

// noteProgress records the entries that the proxy has accepted whole.
func (st *stream) noteProgress() {
	rejecting := false
	for _, s := range st.subscriptions {
		rejecting = rejecting || len(s.rejected) > 0
		if !s.settled() {
			continue
		}
		if s.opened {
			s.judged, s.accepted = s.base, s.base
		}
		if s.acked != s.base && st.hasAskedForAll(s) {
			s.acked = s.base
		}
	}
	if st.rejecting.Swap(rejecting) && !rejecting {
		st.server.forgetMendedRejections(st)
	}

	oldest := st.listeners.acked
	for _, s := range st.subscriptions {
		if s.acked == nil || oldest == nil || s.lacksExtension() {
			return
		}
		if s.acked.Revision() < oldest.Revision() {
			oldest = s.acked
		}
	}
	if previous := st.applied.Load(); previous == nil || previous.Revision() < oldest.Revision() {
		st.applied.Store(oldest)
		if applied := st.server.config.Callbacks.Applied; applied != nil {
			applied(st.client, oldest)
		}
	}
}

func (s *subscription) settled() bool {
	return s.nonce == "" && s.resumed == nil && !s.owed && len(s.unsent)+len(s.rejected) == 0
}

// lacksExtension reports a filter configuration that was asked for and does not exist.
// The listener that names it has been acknowledged, but is not serving.
func (s *subscription) lacksExtension() bool {
	if s.typeURL != wire.ExtensionType {
		return false
	}
	for name := range s.names {
		if s.find(name) == nil && s.leftovers[name] == nil {
			return true
		}
	}
	return false
}

// hasAskedForAll reports whether a proxy has subscribed to all of a type that it will.
// Envoy acknowledges a listener before it asks for that listener's routes and secrets.
func (st *stream) hasAskedForAll(s *subscription) bool {
	switch {
	case s == st.scopes:
		return s.opened || s.table(s.base).Len() == 0
	case s.complete:
		return s.opened
	case !s.lingers || st.listeners.opened && !st.listeners.all: // such a client picks what it needs
		return true
	}
	// A mesh shares the secrets that only name files, so a class may have one that it does not use.
	for name, resource := range s.table(s.base).Changes(s.table(s.acked)) {
		if resource != nil && wire.IsReservedName(name) && !secret.IsFiles(name) && !s.wants(name) {
			return false
		}
	}
	return true
}
