package translate

import (
	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/engine"
	"github.com/xdskit/xdskit/model"
)

// DeltaRequest asks which clusters a proxy needs after a change.
type DeltaRequest struct {
	// Old is the set that the proxy's clusters were built from, and New the one to serve.
	Old, New model.Set
	Proxy    model.Proxy
	// Watched are the names of the clusters that the proxy holds.
	Watched []string
}

// ClusterDelta is what to send in a delta CDS response. Both lists are sorted by name.
type ClusterDelta struct {
	// Changed has the clusters that changed, and those that the proxy lacks.
	Changed []*clusterv3.Cluster
	// Removed has the watched names that are no longer built. A name that does not
	// parse as a [cluster.Name], and was not built before, is someone else's and stays.
	Removed []string
}

// DeltaClusters serves a control plane that keeps only the names that each proxy
// watches. Where those are the old set's clusters, it agrees with [Diff]. It builds
// nothing but clusters, unless hooks need more, and the unchanged ones only once.
//
// The error wraps [model.ErrInvalidProxy] or [model.ErrInvalidOptions].
func DeltaClusters(request DeltaRequest, options model.Options) (ClusterDelta, error) {
	e, err := start(request.Proxy, options, engine.Scope{ClustersOnly: true})
	if err != nil {
		return ClusterDelta{}, err
	}
	e.Store(request.Old)
	before := (*Result)(e.Output(request.Proxy))
	e.Store(request.New)
	return (*Result)(e.Output(request.Proxy)).DeltaClusters(before, request.Watched), nil
}

// DeltaClusters returns what the function [DeltaClusters] would, for a caller with a cache, who
// has both results already. It builds nothing. Old is nil for a proxy that was sent nothing.
func (r *Result) DeltaClusters(old *Result, watched []string) ClusterDelta {
	before, now := old.output().Table(ClusterType), r.output().Table(ClusterType)
	var changes Changes
	held := make(map[string]bool, len(watched))
	stillBuilt := 0
	for _, name := range watched {
		switch {
		case held[name]:
		case now.Get(name) != nil:
			stillBuilt++
		case before.Get(name) != nil || isOurs(name):
			changes.Removed = append(changes.Removed, name)
		}
		held[name] = true
	}

	unsent := now.Len() - stillBuilt
	for name, stored := range now.Changes(before) {
		if stored != nil {
			changes.Changed = append(changes.Changed, (*Resource)(stored))
			if !held[name] {
				held[name], unsent = true, unsent-1
			}
		}
	}
	if unsent > 0 { // the proxy lacks some that did not change
		for _, stored := range now.Sorted() {
			if !held[stored.Name()] {
				changes.Changed = append(changes.Changed, (*Resource)(stored))
			}
		}
	}
	changes.sort()
	return ClusterDelta{Changed: decode[clusterv3.Cluster](changes.Changed), Removed: changes.Removed}
}

func isOurs(name string) bool {
	_, err := cluster.ParseName(name)
	return err == nil
}
