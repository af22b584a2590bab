package service

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// A shard is some of a service's endpoints, all of which serve the same ports.
type shard struct {
	source   model.Key
	ports    []shardPort
	members  []member
	problems []model.Problem
}

type shardPort struct {
	// name is that of the service's port.
	name string
	// number is zero if each member has its own.
	number uint16
}

type member struct {
	endpoint.Endpoint
	ipv6 bool
	// lastResort marks one that is shutting down but still serves.
	lastResort bool
}

// compareShards can tell apart the shards of one source, which have one port each.
func compareShards(a, b *shard) int {
	if order := a.source.Compare(b.source); order != 0 {
		return order
	}
	return slices.CompareFunc(a.ports, b.ports, func(x, y shardPort) int { return cmp.Compare(x.name, y.name) })
}

// newMember spells an IP address in its one canonical way, so that repeats are
// found. Any other address stays as it is, and comes with an error.
func newMember(e endpoint.Endpoint) (member, error) {
	address, err := check.IP(e.Address)
	if err == nil && strings.Contains(e.Address, ":") {
		e.Address = address.String()
	}
	return member{Endpoint: e, ipv6: address.Is6()}, err
}

// Endpoints returns the load assignment of a cluster that uses EDS, and the
// problems of the objects behind it.
func (r *Resolver) Endpoints(run *memo.Run, name cluster.Name) (endpoint.Spec, []model.Problem) {
	spec := endpoint.Spec{Cluster: name.String(), Endpoints: r.overrides[name]}
	if len(spec.Endpoints) > 0 {
		return spec, nil
	}
	service, _ := r.definitions.First(run, name.Host)
	if service != nil && len(service.clusterIPs) > 0 {
		var members []member
		for _, address := range service.clusterIPs {
			m, _ := newMember(endpoint.Endpoint{Address: address, Port: name.Port})
			members = append(members, m)
		}
		spec.Endpoints = r.choose(members)
		return spec, nil
	}
	p, found := service.port(name.Port)
	if !found {
		return spec, nil
	}

	var members []member
	var problems []model.Problem
	for _, entry := range r.shards.All(run, name.Host) {
		s := entry.Value
		if (s.source.Group == kind.NeutralGroup) != service.neutral() {
			continue
		}
		problems = append(problems, s.problems...)
		at := slices.IndexFunc(s.ports, func(served shardPort) bool { return served.name == p.name })
		if at < 0 {
			continue
		}
		members = slices.Grow(members, len(s.members))
		for _, m := range s.members {
			m.Port = cmp.Or(s.ports[at].number, m.Port)
			members = append(members, m)
		}
	}
	spec.Endpoints = r.choose(members)
	return spec, problems
}

// choose returns the members that should get traffic. Unready ones are left out,
// not marked, since Envoy uses unhealthy endpoints once they are the majority.
func (r *Resolver) choose(members []member) []endpoint.Endpoint {
	isIPv6 := func(m member) bool { return m.ipv6 }
	switch r.options.IPFamily {
	case cluster.IPv4:
		members = slices.DeleteFunc(members, isIPv6)
	case cluster.IPv6:
		members = slices.DeleteFunc(members, func(m member) bool { return !m.ipv6 })
	}
	members = avoid(members, func(m member) bool { return m.lastResort })
	if r.options.IPFamily == cluster.PreferIPv4 {
		members = avoid(members, isIPv6)
	}
	endpoints := make([]endpoint.Endpoint, len(members))
	for i, m := range members {
		endpoints[i] = m.Endpoint
	}
	return endpoints
}

// avoid drops the unwanted members, unless they are all there is.
func avoid(members []member, unwanted func(member) bool) []member {
	if slices.ContainsFunc(members, func(m member) bool { return !unwanted(m) }) {
		return slices.DeleteFunc(members, unwanted)
	}
	return members
}
