package ads

import (
	"time"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/wire"
)

// Envoy sends the first request of every type at once, so they arrive well within this.
const resumeWindow = time.Second

// resume compares what a reconnected proxy holds with the base. What is current is
// not sent again, unless resendAll is set, and what is gone is treated as just removed.
func (s *subscription) resume(retain, resendAll bool) {
	first := s.resumed
	if first == nil {
		return
	}
	s.resumed = nil
	gone := func(name string) {
		if retain {
			s.leftovers[name] = &leftover{goneAt: s.base.Revision()}
		} else {
			s.unsent.add(name)
		}
	}
	if s.delta {
		s.owed = false
		for name, version := range first.heldVersions {
			switch resource := s.find(name); {
			case !s.wants(name):
			case resource == nil:
				gone(name)
			case resource.Version() == version && !resendAll:
				delete(s.unsent, name)
			}
		}
		return
	}
	for name := range s.names {
		if s.find(name) == nil {
			gone(name)
		}
	}
	if first.heldVersion == contentVersion(s.holdings()) && !resendAll {
		s.owed, s.unsent = false, nameSet{}
	}
}

// recallClusters stands in for the clusters that a reconnected state-of-the-world
// proxy holds and no longer should. Its request does not list them, and the first
// response would delete them under live routes. Its request for endpoints does, so
// this reports false while that may still come.
func (st *stream) recallClusters(now time.Time) (ready bool) {
	clusters := st.clusters
	if clusters.delta || clusters.resumed == nil || clusters.resumed.heldVersion == contentVersion(clusters.holdings()) {
		return true
	}
	if !st.endpoints.opened && st.waitUntil(now, st.startedAt.Add(resumeWindow)) {
		return false
	}
	for name := range st.endpoints.names {
		if clusters.all && clusters.find(name) == nil {
			plain := encode(wire.ClusterType, name, cluster.Build(cluster.Spec{Name: cluster.Named(name)}))
			clusters.leftovers[name] = &leftover{resource: plain, goneAt: clusters.base.Revision()}
		}
	}
	return true
}
