package kube

import (
	"errors"

	"github.com/xdskit/xdskit/model"
)

// mergedSet is the set of all clusters that have synced.
type mergedSet struct {
	set model.Set
	// sources has the reader that each cluster's objects came from. It is nil before the first set.
	sources map[string]*clusterReader
}

// update takes in what the clusters have read since the last call.
func (m *mergedSet) update(clusters map[string]*clusterReader) (changed bool, err error) {
	if m.sources == nil {
		if !canStart(clusters) {
			return false, nil
		}
		m.sources = map[string]*clusterReader{}
	}
	for id := range m.sources {
		if clusters[id] == nil {
			delete(m.sources, id)
			m.set, changed = m.set.WithoutCluster(id), true
		}
	}
	for id, reader := range clusters {
		if !reader.synced.Load() {
			continue
		}
		if m.sources[id] != reader {
			m.sources[id] = reader
			m.set, changed = m.set.WithoutCluster(id), true
		}
		if present, absent := reader.objects.takeChanges(); len(present)+len(absent) > 0 {
			next, refused := m.set.Without(absent...).With(present...)
			m.set, changed, err = next, true, errors.Join(err, refused)
		}
	}
	return changed, err
}

// canStart waits for a cluster that is merely slow: after a restart, proxies would lose its routes.
func canStart(clusters map[string]*clusterReader) bool {
	anySynced := false
	for _, reader := range clusters {
		synced := reader.synced.Load()
		if !synced && !reader.hasFailed.Load() {
			return false
		}
		anySynced = anySynced || synced
	}
	return anySynced
}
