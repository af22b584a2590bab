package service

import (
	"slices"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// Cluster returns the spec of a cluster that passed Check, and the problems of
// the objects behind it.
func (r *Resolver) Cluster(run *memo.Run, name cluster.Name) (cluster.Spec, []model.Problem) {
	service, problems := r.definition(run, name.Host)
	p, _ := service.port(name.Port)
	spec := cluster.Spec{Name: name, DNS: p.dns}
	spec.Settings = cluster.Settings{
		Protocol:       p.protocol,
		Family:         r.options.IPFamily,
		Source:         r.options.Bootstrap.ConfigSource,
		ConnectTimeout: r.options.Backends.ConnectTimeout,
		IdleTimeout:    r.options.Backends.IdleTimeout,
	}
	if name == r.collector {
		spec.Protocol = cluster.HTTP2
	}
	switch overrides := r.overrides[name]; {
	case slices.ContainsFunc(overrides, hasName):
		spec.DNS = overrides
	case len(overrides) > 0:
		spec.DNS = nil
	case service == nil && (r.options.Backends.Discovery == model.ByDNS || name == r.collector):
		spec.DNS = []endpoint.Endpoint{{Address: name.Host, Port: name.Port}}
	case service != nil && service.alias != "" && r.options.Backends.AllowExternalName && check.Address(service.alias) == nil:
		spec.DNS = []endpoint.Endpoint{{Address: service.alias, Port: name.Port}}
	}
	return spec, problems
}

func hasName(e endpoint.Endpoint) bool {
	_, err := check.IP(e.Address)
	return err != nil
}

// definition returns the one that counts for a host, or nil.
func (r *Resolver) definition(run *memo.Run, host string) (winner *definition, problems []model.Problem) {
	for _, entry := range r.definitions.All(run, host) {
		candidate := entry.Value
		if winner == nil {
			winner, problems = candidate, candidate.problems
			continue
		}
		loser := report.Report{Object: candidate.source}
		loser.Addf(nil, model.Conflict, model.Ignored, "%s has the host %s too; rename one of them", winner.source, host)
		problems = slices.Concat(problems, loser.Problems)
	}
	return winner, problems
}
