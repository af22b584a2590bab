package service

import (
	"cmp"

	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/policy"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// tlsPolicies knows the service ports that must be reached over TLS. Until that is
// carried out, sending them plain text would lower their security in silence.
type tlsPolicies struct {
	byHost *memo.Index[string, tlsTarget]
	// These two are by namespace domain, so that one with no policy costs no bucket
	// for each of its hosts.
	counts  *memo.Index[string, struct{}]
	anyUsed *memo.Unit[string, bool]
}

type tlsTarget struct {
	policy model.Key
	// portName is empty for every port.
	portName string
}

func (r *Resolver) watchTLSPolicies(graph *memo.Graph, feed *input.Feed) {
	p := &r.tlsPolicies
	p.byHost = memo.NewIndex[string](graph, func(a, b tlsTarget) int {
		return cmp.Or(a.policy.Compare(b.policy), cmp.Compare(a.portName, b.portName))
	})
	p.counts = memo.NewIndex[string, struct{}](graph, nil)
	isPolicy := func(key model.Key, _ model.Located) bool { return key.GroupKind() == kind.BackendTLSPolicy }
	input.EachWhere(feed, isPolicy, func(run *memo.Run, key model.Key, object model.Located) {
		targets, _ := policy.Targets(key, object.Object) // one with none is reported as unsupported
		for _, target := range targets {
			if target.GroupKind() == kind.Service && target.Namespace == key.Namespace {
				host := r.Host(target.Namespace, target.Name)
				p.byHost.Emit(run, host, tlsTarget{key, target.Section})
				p.counts.Emit(run, parentDomain(host), struct{}{})
			}
		}
	})
	p.anyUsed = memo.NewUnit(graph, func(run *memo.Run, domain string) bool { return p.counts.Count(run, domain) > 0 })
}

func (p *tlsPolicies) check(run *memo.Run, host, portName string) *report.Refusal {
	if !p.anyUsed.Get(run, parentDomain(host)) {
		return nil
	}
	for _, target := range p.byHost.Values(run, host) {
		if target.portName == "" || target.portName == portName {
			return report.Refuse(model.UnsupportedProtocol, "%s asks for TLS to this backend, which is not supported; remove it to send plain text", target.policy)
		}
	}
	return nil
}
