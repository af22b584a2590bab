package service

import (
	"cmp"
	"slices"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/memo"
)

// Policy is what the rules say of one cluster. It is never nil, and must not be modified.
type Policy struct {
	Sections
	proxyProtocol uint8
	retryBudget   *cluster.RetryBudget
	// labels select the endpoints of a subset, unless no rule defines it.
	labels    map[string]string
	undefined bool
}

var noPolicy, noSuchSubset = &Policy{}, &Policy{undefined: true}

func (r *Resolver) policyOf(run *memo.Run, target Target) *Policy {
	if isDatagrams(target.Name) {
		return noPolicy
	}
	target.Name = untuned(target.Name)
	switch {
	case r.rules.anyBelow.Get(run, parentDomain(target.Name.Host)):
		return r.rules.policies.Get(run, target)
	case target.Name.Subset != "":
		return noSuchSubset
	}
	return noPolicy
}

// findPolicy is a unit of its own, so that an edit to one subset rebuilds no other's cluster.
func (r *Resolver) findPolicy(run *memo.Run, target Target) *Policy {
	merged, _ := mergeRules(r.rulesFor(run, target.viewer.Value(), target.Name.Host))
	policy := &Policy{}
	policy.override(merged.Traffic, target.Name.Port)
	if target.Name.Subset == "" {
		return policy
	}
	at := slices.IndexFunc(merged.Subsets, func(s Subset) bool { return s.Name == target.Name.Subset })
	if at < 0 {
		return noSuchSubset
	}
	policy.labels = merged.Subsets[at].Labels
	policy.override(merged.Subsets[at].Traffic, target.Name.Port)
	return policy
}

func (p *Policy) override(traffic *Traffic, port uint16) {
	if traffic == nil {
		return
	}
	p.proxyProtocol, p.retryBudget = cmp.Or(traffic.ProxyProtocol, p.proxyProtocol), cmp.Or(traffic.RetryBudget, p.retryBudget)
	if own, ok := traffic.Ports[port]; ok {
		p.Sections = own
		return
	}
	p.Sections = Sections{
		Balancing: cmp.Or(traffic.Balancing, p.Balancing),
		Pool:      cmp.Or(traffic.Pool, p.Pool),
		Outliers:  cmp.Or(traffic.Outliers, p.Outliers),
		TLS:       cmp.Or(traffic.TLS, p.TLS),
	}
}

func (p *Policy) selectSubset(candidates []candidate) []candidate {
	switch {
	case p.undefined:
		return nil
	case len(p.labels) == 0:
		return candidates
	}
	return slices.DeleteFunc(candidates, func(c candidate) bool {
		of := place{labels: c.Labels, locality: c.Locality, cluster: c.cluster}
		if c.workload != nil {
			of.network = c.workload.Network
		}
		for key, value := range p.labels {
			if of.label(key) != value {
				return true
			}
		}
		return false
	})
}
