package service

import (
	"slices"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// SidecarsOf returns, oldest first, those that select a proxy, or else its namespace's, or
// else the root namespace's. The first applies.
func (r *Resolver) SidecarsOf(run *memo.Run, proxy model.Proxy) []*hosts.Sidecar {
	if !proxy.InMesh() || proxy.Namespace == "" {
		return nil
	}
	labels := proxy.Labels.Map()
	for _, tier := range [...]struct {
		namespace string
		selective bool
	}{{proxy.Namespace, true}, {proxy.Namespace, false}, {r.RootNamespace(), false}} {
		found := slices.DeleteFunc(r.table.Sidecars(run, tier.namespace), func(s *hosts.Sidecar) bool {
			return (s.Selector != nil) != tier.selective || !hosts.Selects(s.Selector, labels) || !r.table.Counts(s.Key, proxy.ClusterID)
		})
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// egressOf returns nil for a proxy that is given every host.
func (r *Resolver) egressOf(run *memo.Run, proxy model.Proxy) []hosts.Egress {
	if sidecars := r.SidecarsOf(run, proxy); len(sidecars) > 0 {
		return sidecars[0].Egress
	}
	return nil
}

// preferInScope lets a Sidecar choose among the namespaces that define one host.
func (r *Resolver) preferInScope(run *memo.Run, viewer model.Proxy, host string, seen []*Definition) []*Definition {
	if !slices.ContainsFunc(seen, func(d *Definition) bool { return d.Key.Namespace != seen[0].Key.Namespace }) {
		return seen
	}
	egress := r.egressOf(run, viewer)
	return avoid(seen, func(d *Definition) bool {
		return !slices.ContainsFunc(egress, func(e hosts.Egress) bool { return hosts.Picks(e.Hosts, viewer.Namespace, d.Key.Namespace, host) })
	})
}
