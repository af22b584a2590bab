package hosts

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// MeshRoute says that a route object applies to the traffic that sidecars and gRPC
// clients send to a host.
type MeshRoute struct {
	Origin
	Visibility Visibility
	// Hosts are all of the object's, if it may have several.
	Hosts []string
	// Port is the only one of the host's that it is for, or zero.
	Port uint16
	// Merges says that it shares its host with others of its kind, as HTTPRoutes do.
	Merges   bool
	Lowering Lowering
}

// compareMeshRoutes puts those that are meant for some namespaces before those for all.
func compareMeshRoutes(a, b MeshRoute) int {
	if (a.Visibility == nil) != (b.Visibility == nil) {
		return cmp.Compare(len(b.Visibility), len(a.Visibility))
	}
	return cmp.Or(a.Compare(b.Origin), cmp.Compare(a.Port, b.Port))
}

// AddMeshRoute emits a route for a host, or for all below a wildcard.
func (t *Table) AddMeshRoute(run *memo.Run, host string, r MeshRoute) {
	if r.Visibility != nil && len(r.Visibility) == 0 {
		return
	}
	t.meshRoutes.Emit(run, host, r)
	t.RouteExceptions.AddPattern(run, host, r.Visibility...)
}

// MeshRoutes returns those of a host, with the one that wins first.
func (t *Table) MeshRoutes(run *memo.Run, host string) []MeshRoute {
	return t.meshRoutes.Values(run, host)
}

// Sidecar narrows what some sidecars and gRPC clients are given.
type Sidecar struct {
	Origin
	// Selector is nil for all the workloads of its namespace.
	Selector map[string]string
	// Egress is nil for every host.
	Egress []Egress
	// RegistryOnly is nil to follow the options.
	RegistryOnly *bool
	// Inbound, if not nil, replaces the ports that a proxy lists.
	Inbound []Inbound
	// Pool is for the ports that a proxy lists.
	Pool Pool
}

// Egress gives a proxy some hosts.
type Egress struct {
	// Port is the only one of theirs that is given, or zero.
	Port uint16
	// Address, if set, is where the proxy takes their traffic. Uncaptured has it open that port.
	Address    netip.Addr
	Uncaptured bool
	Hosts      []Selection
}

// Selection picks hosts by the namespace of the object that has them.
type Selection struct {
	// Namespace may be Any, or Own.
	Namespace, Hostname string
	// Exclude takes them out of what the other selections pick.
	Exclude bool
}

// Own stands for the namespace of the proxy.
const Own = "."

// Picks reports whether selections, written for the namespace own, give a host of an object in another.
func Picks(selections []Selection, own, namespace, host string) bool {
	picked := false
	for _, s := range selections {
		if (s.Namespace == Any || s.Namespace == namespace || s.Namespace == Own && namespace == own) && Covers(s.Hostname, host) {
			if s.Exclude {
				return false
			}
			picked = true
		}
	}
	return picked
}

// Inbound is a port on which a sidecar takes its workload's traffic.
type Inbound struct {
	model.InboundPort
	// Address is the one to bind without capture, and TargetAddress the workload's. Both may be zero.
	Address, TargetAddress netip.Addr
	Uncaptured             bool
	// Closed marks one that cannot serve.
	Closed bool
	Pool   Pool
}

// Pool says how a proxy keeps its connections to a backend. The zero value changes nothing.
type Pool struct {
	Limits         cluster.Limits
	ConnectTimeout time.Duration
	// IdleTimeout is for HTTP, and StreamIdleTimeout for all else.
	IdleTimeout, StreamIdleTimeout *time.Duration
	// Protocol, if set, replaces that of the port.
	Protocol *cluster.Protocol
}

// Apply gives a cluster the settings. The spec's policy must be its own.
func (p Pool) Apply(spec *cluster.Spec) {
	spec.Policy.Limits = p.Limits
	spec.ConnectTimeout = cmp.Or(p.ConnectTimeout, spec.ConnectTimeout)
	spec.IdleTimeout = cmp.Or(p.IdleTimeout, p.StreamIdleTimeout, spec.IdleTimeout)
	spec.Protocol = ptr.Deref(p.Protocol, spec.Protocol)
}

// AddSidecar emits one.
func (t *Table) AddSidecar(run *memo.Run, s *Sidecar) { t.sidecars.Emit(run, s.Key.Namespace, s) }

// Sidecars returns those of a namespace, oldest first.
func (t *Table) Sidecars(run *memo.Run, namespace string) []*Sidecar {
	return t.sidecars.Values(run, namespace)
}

// Selects reports whether labels have all of a selector's.
func Selects(selector, labels map[string]string) bool {
	for key, value := range selector {
		if actual, ok := labels[key]; !ok || actual != value {
			return false
		}
	}
	return true
}

// AddSelector emits that some object tells proxies apart by these labels.
func (t *Table) AddSelector(run *memo.Run, selector map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		t.selected.Emit(run, key+"="+selector[key], struct{}{})
	}
}

// IsSelected reports whether any object tells proxies apart by a label.
func (t *Table) IsSelected(run *memo.Run, key, value string) bool {
	return t.selected.Count(run, key+"="+value) > 0
}
