package service

import (
	"cmp"
	"math"
	"slices"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// Endpoints returns the load assignment of a cluster that uses EDS, and the
// problems of the objects behind it.
func (r *Resolver) Endpoints(run *memo.Run, target Target) (endpoint.Spec, []model.Problem) {
	if target.viewer == (Viewer{}) {
		return endpoint.Spec{Cluster: target.Name.String()}, nil
	}
	tuning := cmp.Or(r.tuningOf(run, target), noTuning)
	spec, problems := r.ownEndpoints(run, target, tuning.ByClusterIP)
	if len(spec.Endpoints) == 0 && tuning.Fallback != (cluster.Name{}) {
		fallback, _ := r.ownEndpoints(run, Target{tuning.Fallback, target.viewer}, false)
		spec.Endpoints, spec.LocalityWeights = fallback.Endpoints, fallback.LocalityWeights
	}
	return spec, problems
}

func (r *Resolver) ownEndpoints(run *memo.Run, target Target, byClusterIP bool) (endpoint.Spec, []model.Problem) {
	name := untuned(target.Name)
	spec := endpoint.Spec{Cluster: target.Name.String()}
	if spec.Endpoints = r.overridesOf(name); len(spec.Endpoints) > 0 {
		return spec, nil
	}
	viewer := target.viewer.Value()
	service := r.serviceOf(run, viewer, target.Name)
	if _, found := service.Port(name.Port); !found {
		return spec, nil
	}
	policy := r.policyOf(run, target)
	if (byClusterIP || r.options.Backends.Discovery == model.ByClusterIP) && hasUsableClusterIP(viewer, name, service) {
		spec.Endpoints = toEndpoints(r.choose(clusterIPCandidates(service, name.Port)))
		return spec, nil
	}
	candidates, problems := r.pool(run, viewer, name.Host, service, name.Port)
	candidates = r.choose(policy.selectSubset(candidates))
	candidates = r.prioritize(run, viewer, policy, candidates)
	candidates, unreachable := r.crossNetworks(run, viewer, name, policy, candidates)
	if unreachable != nil {
		problems = append(problems, report.Place{Object: service.Key}.Problem(model.Dropped, unreachable))
	}
	spec.Endpoints, spec.LocalityWeights = policy.distribute(viewer, toEndpoints(candidates))
	if viewer.Network != "" {
		spec.Endpoints = listOnce(spec.Endpoints, spec.LocalityWeights)
	}
	return spec, problems
}

// overridesOf gives a subset those of its whole port, since they have no labels.
func (r *Resolver) overridesOf(name cluster.Name) []endpoint.Endpoint {
	if len(r.overrides) == 0 {
		return nil
	}
	return r.overrides[cluster.Name{Port: name.Port, Host: name.Host}]
}

// A cluster IP cannot tell subsets apart, and leads nowhere from another cluster.
func hasUsableClusterIP(viewer model.Proxy, name cluster.Name, service *Definition) bool {
	return name.Subset == "" && name.Direction == cluster.Outbound &&
		service.IsKubernetes() && service.IsIn(viewer.ClusterID) && len(service.Addresses) > 0
}

func clusterIPCandidates(service *Definition, port uint16) []candidate {
	var candidates []candidate
	for _, address := range service.Addresses {
		m, _ := newMember(endpoint.Endpoint{Address: address.Addr().String(), Port: port})
		candidates = append(candidates, newCandidate(m, service.Key))
	}
	return candidates
}

// choose returns the candidates that should get traffic. Unready ones are left out,
// not marked, since Envoy uses unhealthy endpoints once they are the majority.
func (r *Resolver) choose(candidates []candidate) []candidate {
	isIPv6 := func(c candidate) bool { return c.ipv6 }
	switch r.options.IPFamily {
	case cluster.IPv4:
		candidates = slices.DeleteFunc(candidates, isIPv6)
	case cluster.IPv6:
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return !c.ipv6 })
	}
	candidates = avoid(candidates, func(c candidate) bool { return c.lastResort })
	if r.options.IPFamily == cluster.PreferIPv4 {
		candidates = avoid(candidates, isIPv6)
	}
	return candidates
}

// avoid drops the unwanted items, unless they are all there is.
func avoid[T any](items []T, unwanted func(T) bool) []T {
	if slices.ContainsFunc(items, func(item T) bool { return !unwanted(item) }) {
		return slices.DeleteFunc(items, unwanted)
	}
	return items
}

// toEndpoints scales down weights whose sum Envoy would refuse.
func toEndpoints(candidates []candidate) []endpoint.Endpoint {
	var total uint64
	for _, c := range candidates {
		total += c.weight
	}
	divisor := uint64(1)
	if total > math.MaxUint32 {
		divisor = 2 * (total/math.MaxUint32 + 1) // leaves room for those that are rounded up to 1
	}
	endpoints := make([]endpoint.Endpoint, len(candidates))
	for i, c := range candidates {
		endpoints[i] = c.Endpoint
		endpoints[i].Weight = uint32(c.weight / divisor)
	}
	return endpoints
}
