package service

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// A candidate is a member on its way into one load assignment.
type candidate struct {
	Member
	cluster string
	// weight may outgrow an endpoint's own, and is never zero.
	weight uint64
}

func newCandidate(m Member, source model.Key) candidate {
	if m.workload != nil {
		source = m.workload.Source
	}
	return candidate{m, source.ClusterID, uint64(max(m.Weight, 1))}
}

// everyPort stands for all those of a service. Each member then comes once for each shard.
const everyPort = 0

// pool returns a service's endpoints from every cluster and registry that a proxy may use.
func (r *Resolver) pool(run *memo.Run, viewer model.Proxy, host string, service *Definition, port uint16) (pooled []candidate, problems []model.Problem) {
	local := service.Local || r.isClusterLocal(host)
	shards := r.shardsOf(run, host, service)
	for i, entry := range shards {
		s := entry.Value
		owner := service.ownerOf(s)
		if owner == nil || isMirrored(s, shards[:i]) {
			continue
		}
		problems = append(problems, s.Problems...)
		number, serves := s.serves(owner, service, port)
		if !serves {
			continue
		}
		pooled = slices.Grow(pooled, len(s.Members))
		for _, m := range s.Members {
			m.Port = cmp.Or(number, m.Port)
			if c := newCandidate(m, s.Source); !local || c.cluster == viewer.ClusterID || c.cluster == "" {
				pooled = append(pooled, c)
			}
		}
	}
	return pooled, problems
}

// shardsOf gives a ServiceImport that has no slices of its own those of the Services it is made of.
func (r *Resolver) shardsOf(run *memo.Run, host string, service *Definition) []*memo.Entry[string, *Shard] {
	shards := r.shards.All(run, host)
	if len(shards) == 0 && service.Key.Kind == kind.ServiceImport.Kind {
		return r.shards.All(run, r.Host(service.Key.Namespace, service.Key.Name))
	}
	return shards
}

// isMirrored reports Endpoints whose cluster has EndpointSlices too, which sort earlier
// and are never cut short.
func isMirrored(s *Shard, earlier []*memo.Entry[string, *Shard]) bool {
	return s.Source.Kind == kind.Endpoints.Kind && slices.ContainsFunc(earlier, func(e *memo.Entry[string, *Shard]) bool {
		return e.Value.Source.Kind == kind.EndpointSlice.Kind && e.Value.Source.ClusterID == s.Source.ClusterID
	})
}

// serves goes by the name that the shard's owner has for a port, or else by the service's.
func (s *Shard) serves(owner, service *Definition, port uint16) (number uint16, ok bool) {
	if port == everyPort {
		return 0, true
	}
	p, found := owner.Port(port)
	if !found && owner.IsKubernetes() {
		p, found = service.Port(port)
	}
	if at := slices.IndexFunc(s.Ports, func(served ShardPort) bool { return served.Name == p.Name }); found && at >= 0 {
		return s.Ports[at].Number, true
	}
	return 0, false
}

func (r *Resolver) isClusterLocal(host string) bool {
	if short, ok := strings.CutSuffix(host, r.hostSuffix); ok && (short == "kubernetes.default" || strings.HasSuffix(short, ".kube-system")) {
		return true
	}
	return slices.ContainsFunc(r.options.Mesh.ClusterLocal, func(pattern string) bool { return hosts.Covers(strings.ToLower(pattern), host) })
}
