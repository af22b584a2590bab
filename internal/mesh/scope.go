package mesh

import (
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// Scope is what a class is given, by its Sidecar if it has one.
type Scope struct {
	// Egress is nil for every host.
	Egress       []hosts.Egress
	RegistryOnly bool
	Inbound      []hosts.Inbound
	Problems     []model.Problem
}

// Scope returns that of a class.
func (p *Planner) Scope(run *memo.Run, class service.Viewer) Scope { return p.scopes.Get(run, class) }

func (p *Planner) findScope(run *memo.Run, class service.Viewer) Scope {
	proxy := class.Value()
	scope := Scope{RegistryOnly: p.options.Mesh.RegistryOnly}
	if proxy.Namespace == "" {
		return scope
	}
	sidecar := p.findSidecar(run, proxy, &scope)
	scope.Egress, scope.RegistryOnly = sidecar.Egress, ptr.Deref(sidecar.RegistryOnly, scope.RegistryOnly)
	if proxy.Kind != model.Sidecar {
		return scope
	}
	if scope.Inbound = slices.Clone(sidecar.Inbound); scope.Inbound == nil {
		ports, _ := proxy.Inbound.List() // it is valid
		for _, port := range ports {
			scope.Inbound = append(scope.Inbound, hosts.Inbound{InboundPort: port, Pool: sidecar.Pool})
		}
	}
	for i := range scope.Inbound {
		in := &scope.Inbound[i]
		in.Uncaptured = in.Uncaptured || proxy.Capture == model.CaptureNone
		if in.Uncaptured && !in.Closed && (in.Target == 0 || in.Target == in.Port && !in.Address.IsValid()) {
			refusal := report.Refuse(model.InvalidValue, "without capture the proxy itself binds port %d; give it a defaultEndpoint on another port", in.Port)
			in.Closed, scope.Problems = true, append(scope.Problems, report.Place{Object: sidecar.Key, Field: report.At("spec.ingress")}.Problem(model.Dropped, refusal))
		}
	}
	return scope
}

// findSidecar returns an empty one for a proxy that has none.
func (p *Planner) findSidecar(run *memo.Run, proxy model.Proxy, scope *Scope) *hosts.Sidecar {
	found := p.services.SidecarsOf(run, proxy)
	if len(found) == 0 {
		return &hosts.Sidecar{}
	}
	for _, loser := range found[1:] {
		if loser.Key.Name != found[0].Key.Name { // else it is a copy in another cluster
			refusal := report.Refuse(model.Conflict, "%s applies to the same workloads, and wins; merge the two", found[0].Key)
			scope.Problems = append(scope.Problems, report.Place{Object: loser.Key}.Problem(model.Ignored, refusal))
		}
	}
	return found[0]
}

// BindsInbound reports whether the inbound side takes ports that the outbound side must leave alone.
func (s Scope) BindsInbound() bool {
	return slices.ContainsFunc(s.Inbound, func(in hosts.Inbound) bool { return in.Uncaptured })
}

// Captures reports whether a sidecar's outbound traffic on a port is redirected to it.
func (s Scope) Captures(proxy model.Proxy, port uint16) bool {
	return proxy.Capture != model.CaptureNone && !s.egressFor(port).Uncaptured
}

// Reach returns where the scope's hosts are to be found: in some buckets of the
// directory, and under some exact names.
func (s Scope) Reach(own string) (namespaces, exact []string) {
	if s.Egress == nil {
		return []string{hosts.Any}, nil
	}
	for _, egress := range s.Egress {
		for _, selection := range egress.Hosts {
			switch {
			case selection.Exclude:
			case !strings.HasPrefix(selection.Hostname, "*"):
				exact = append(exact, selection.Hostname)
			case selection.Namespace == hosts.Own:
				namespaces = append(namespaces, own)
			default:
				namespaces = append(namespaces, selection.Namespace)
			}
		}
	}
	return namespaces, exact
}

// egressFor returns the entry that decides what a port has: its own, or else the one for all.
func (s Scope) egressFor(port uint16) hosts.Egress {
	if s.Egress == nil {
		return hosts.Egress{Hosts: everyHost}
	}
	for _, wanted := range [...]uint16{port, 0} {
		if at := slices.IndexFunc(s.Egress, func(e hosts.Egress) bool { return e.Port == wanted }); at >= 0 {
			return s.Egress[at]
		}
	}
	return hosts.Egress{}
}

var everyHost = []hosts.Selection{{Namespace: hosts.Any, Hostname: hosts.Any}}
