package mesh

import (
	"cmp"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// The port of a host that only a route names.
const defaultPort = 80

// Plan is all that one host adds to the outbound side of a class.
type Plan struct {
	Rank Rank
	// Clusters are the host's own. Its rules and chains may name more.
	Clusters []cluster.Name
	Ports    []Port
	Chains   []Chain
	Names    []wire.NameEntry
	Problems []model.Problem
	// Consulted are the hosts that the plan depends on, with repeats.
	Consulted []string
}

// Rank settles which of two hosts gets an address or a domain that both ask for.
type Rank struct {
	hosts.Origin
	Host string
	// Remote is set for a service of another cluster, and Foreign for one of another namespace.
	Remote, Foreign bool
}

// Compare puts the winner first.
func (r *Rank) Compare(other *Rank) int {
	return cmp.Or(
		hosts.FalseFirst(r.Remote, other.Remote),
		hosts.FalseFirst(r.Foreign, other.Foreign),
		r.Origin.Compare(other.Origin),
		cmp.Compare(r.Host, other.Host),
	)
}

// Port is the HTTP side of one of a host's ports.
type Port struct {
	Number       uint16
	Rules        []Rule
	VirtualHosts []VirtualHost
}

// Rule is a valid spec, with the object that it comes from.
type Rule struct {
	route.Spec
	Source model.Key
}

// VirtualHost puts a port's rules into the route configuration of a bind.
type VirtualHost struct {
	Bind Bind
	// Domains start with the host's own name, with and without a trailing dot. No other
	// host's alias displaces those.
	Domains []string
	// Needed says that a chain of this host names the route configuration. Without such a host there is none.
	Needed bool
}

// OwnDomains is how many of a virtual host's domains are its own name.
const OwnDomains = 2

// A planning is one run of Plan.
type planning struct {
	*Planner
	Plan
	run   *memo.Run
	class service.Viewer
	proxy model.Proxy
	scope Scope
	view  *service.View

	host string
	// own is what has the host, and service what serves it under the name target. They differ for
	// an alias. Both are nil if only a route names the host.
	own, service *service.Definition
	target       string
	instances    []service.Instance
	// unused has the VirtualServices for the host of which no port has wanted a rule yet.
	unused map[model.Key]bool
}

// Plan returns what a host adds to a class. It is empty for one that is out of the class's scope.
func (p *Planner) Plan(run *memo.Run, class service.Viewer, host string) Plan {
	b := &planning{Planner: p, run: run, class: class, proxy: class.Value(), scope: p.Scope(run, class), view: p.services.View(run, class), host: host}
	for _, port := range b.findPorts() {
		if egress := b.scope.egressFor(port.Number); port.Protocol != service.Datagrams {
			b.planPort(port, egress)
		}
	}
	b.reportUnused()
	if len(b.Ports)+len(b.Chains) > 0 && b.proxy.Kind == model.Sidecar {
		b.addNames()
	}
	b.Consulted = append(b.Consulted, b.view.Consulted...)
	return b.Plan
}

// findPorts looks the host up.
func (b *planning) findPorts() []service.Port {
	b.own = b.view.LookUp(b.host)
	if b.own != nil && !b.isInScope(b.own.Key.Namespace) {
		b.own = nil
	}
	if b.own == nil {
		return b.findPortsOfRoute()
	}
	b.Rank = Rank{
		Origin:  b.own.Origin,
		Host:    b.host,
		Remote:  !b.own.IsIn(b.proxy.ClusterID),
		Foreign: b.proxy.Namespace == "" || b.own.Key.Namespace != b.proxy.Namespace,
	}
	if err := check.HostPattern(b.host); err != nil {
		b.report(b.own.Key, model.InvalidValue, model.Dropped, "the mesh cannot use it: %v", err)
		return nil
	}
	b.target, b.service = b.view.Follow(b.host)
	if b.service.Alias != "" && !b.options.Backends.AllowExternalName { // its traffic is that for any unknown destination
		return nil
	}
	if b.own.Resolution == service.Headless && b.proxy.Kind == model.Sidecar {
		b.instances = b.view.Instances(b.host, b.own)
	}
	b.Problems = append(b.Problems, b.own.Problems...)
	return b.service.Ports
}

// findPortsOfRoute is for a host that only a route brings into scope. It has the ports of its service, or
// else of a wildcard above it, or else the HTTP ports of the route's other hosts.
func (b *planning) findPortsOfRoute() []service.Port {
	routes := slices.DeleteFunc(b.table.MeshRoutes(b.run, b.host), func(r hosts.MeshRoute) bool { return !b.sees(r) })
	if len(routes) == 0 {
		return nil
	}
	b.Rank = Rank{Origin: routes[0].Origin, Host: b.host, Foreign: true}
	if outside := b.view.LookUp(b.host); outside != nil {
		return outside.Ports
	}
	for wildcard := hosts.Wider(b.host); wildcard != hosts.Any; wildcard = hosts.Wider(wildcard) {
		if above := b.view.LookUp(wildcard); above != nil && b.isInScope(above.Key.Namespace) {
			return above.Ports
		}
	}
	ports := []service.Port{{Number: defaultPort, Protocol: service.HTTP}}
	for _, host := range routes[0].Hosts {
		for _, port := range ptr.Deref(b.view.LookUp(host), service.Definition{}).Ports {
			if port.Protocol.MayBeHTTP() && !slices.ContainsFunc(ports, func(known service.Port) bool { return known.Number == port.Number }) {
				ports = append(ports, service.Port{Number: port.Number, Protocol: service.HTTP})
			}
		}
	}
	return ports
}

// isInScope reports whether the scope has the host, as an object of some namespace gives it, on any port.
func (b *planning) isInScope(namespace string) bool {
	return b.scope.Egress == nil || slices.ContainsFunc(b.scope.Egress, func(e hosts.Egress) bool { return b.picks(e, namespace) })
}

func (b *planning) picks(egress hosts.Egress, namespace string) bool {
	return hosts.Picks(egress.Hosts, b.proxy.Namespace, namespace, b.host)
}

func (b *planning) planPort(port service.Port, egress hosts.Egress) {
	if !b.picks(egress, b.Rank.Key.Namespace) {
		return
	}
	if b.service != nil {
		subsets, conflicts := b.view.Subsets(b.target)
		b.Problems = append(b.Problems, conflicts...)
		for _, subset := range append([]string{""}, subsets...) {
			b.Clusters = append(b.Clusters, cluster.Name{Port: port.Number, Subset: subset, Host: b.target})
		}
	}
	if b.proxy.Kind == model.GRPC {
		b.planForGRPC(port, egress)
	} else {
		b.planForSidecar(port, egress)
	}
}

func (b *planning) report(object model.Key, reason model.Reason, effect model.Effect, format string, args ...any) {
	b.Problems = append(b.Problems, report.Place{Object: object}.Problem(effect, report.Refuse(reason, format, args...)))
}
