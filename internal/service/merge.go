package service

import (
	"slices"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// lookUp returns the service that a proxy sees under a host, or nil.
func (r *Resolver) lookUp(run *memo.Run, viewer model.Proxy, host string) *Definition {
	entries := r.definitions.All(run, host)
	counts := func(d *Definition) bool {
		return r.sees(viewer, d) && (entries[0].Value.registry() != entryRegistry || !r.isImpostor(viewer, d, host))
	}
	if len(entries) == 1 && counts(entries[0].Value) {
		return entries[0].Value
	}
	var seen []*Definition
	for _, entry := range entries {
		if counts(entry.Value) {
			seen = append(seen, entry.Value)
		}
	}
	if len(seen) == 0 {
		return nil
	}
	seen = r.preferInScope(run, viewer, host, seen)
	isOwn := func(d *Definition) bool {
		if d.registry() == entryRegistry {
			return d.Key.Namespace == viewer.Namespace
		}
		return d.Key.ClusterID == viewer.ClusterID
	}
	first := max(0, slices.IndexFunc(seen, func(d *Definition) bool { return d.registry() == seen[0].registry() && isOwn(d) }))
	winner := *seen[first]
	winner.merged = []*Definition{seen[first]}
	for _, other := range slices.Delete(seen, first, first+1) {
		winner.merge(other, host)
	}
	return &winner
}

func (r *Resolver) sees(viewer model.Proxy, d *Definition) bool {
	if d.registry() == entryRegistry {
		return d.Visibility.Includes(viewer.Namespace) && r.table.Counts(d.Key, viewer.ClusterID)
	}
	// Kubernetes' own APIs have rules on references in place of exportTo.
	return readsKubernetesAPIs(viewer) || d.Visibility.Includes(viewer.Namespace)
}

func readsKubernetesAPIs(viewer model.Proxy) bool {
	return viewer.Kind == model.Gateway || viewer.Kind == model.Ingress
}

// isImpostor reports an entry with the host of a missing Service of another namespace. It would
// get the requests of the routes that name the Service, with no grant.
func (r *Resolver) isImpostor(viewer model.Proxy, entry *Definition, host string) bool {
	owner := r.KeyOf(host).Namespace
	return readsKubernetesAPIs(viewer) && owner != "" && owner != entry.Key.Namespace
}

// merge pools another definition's endpoints with the winner's, or reports why it cannot.
func (d *Definition) merge(other *Definition, host string) {
	problems := report.Report{Object: other.Key}
	defer func() { d.Problems = slices.Concat(d.Problems, problems.Problems) }()

	// No namespace may add endpoints to another's service. The neutral ones are the embedder's.
	sameOwner := d.Key.Namespace == other.Key.Namespace || other.registry() == neutralRegistry
	fromShards := d.Resolution <= Headless && other.Resolution <= Headless
	switch {
	case !sameOwner:
		problems.Addf(nil, model.Conflict, model.Ignored, "%s has the host %s too, and wins it; rename one, or limit this one with exportTo", d.Key, host)
		return
	case d.Alias != other.Alias || d.Resolution != other.Resolution && !fromShards:
		problems.Addf(nil, model.Conflict, model.Ignored, "%s has the host %s too, and finds its endpoints in another way; make them alike", d.Key, host)
		return
	}
	d.merged = append(d.merged, other)
	d.Names = slices.Concat(d.Names, other.Names)
	problems.Problems = slices.Clone(other.Problems)
	if d.IsKubernetes() {
		d.reportOtherPorts(other, &problems)
		return
	}
	d.Addresses, d.Ports = slices.Concat(d.Addresses, other.Addresses), slices.Clone(d.Ports)
	for _, p := range other.Ports {
		if at := slices.IndexFunc(d.Ports, func(known Port) bool { return known.Number == p.Number }); at < 0 {
			d.Ports = append(d.Ports, p)
		} else {
			d.Ports[at].DNS = slices.Concat(d.Ports[at].DNS, p.DNS)
		}
	}
}

// A Kubernetes Service alone says which ports its host has.
func (d *Definition) reportOtherPorts(other *Definition, problems *report.Report) {
	for _, p := range other.Ports {
		if _, found := d.Port(p.Number); !found {
			problems.Addf(nil, model.Conflict, model.Ignored, "its port %d is not one of %s, which has the same host; give both the same ports", p.Number, d.Key)
		}
	}
}

// ownerOf returns the one among a service's definitions that a shard belongs to, or nil.
func (d *Definition) ownerOf(s *Shard) *Definition {
	isSlice := s.Source.Kind == kind.EndpointSlice.Kind || s.Source.Kind == kind.Endpoints.Kind
	for _, part := range d.merged {
		if part.Key == s.Source || isSlice && part.IsKubernetes() && part.Key.ClusterID == s.Source.ClusterID {
			return part
		}
	}
	if d.Key == s.Source || isSlice && d.IsKubernetes() {
		return d
	}
	return nil
}
