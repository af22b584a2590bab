package service

import (
	"cmp"
	"net/netip"
	"reflect"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// An alias that leads through more than this many others is taken for a loop.
const maxAliases = 8

// View is the services as one class sees them, during one run.
type View struct {
	resolver *Resolver
	run      *memo.Run
	class    Viewer
	// Consulted are the hosts that were looked up, with repeats.
	Consulted []string
}

// View returns that of a class.
func (r *Resolver) View(run *memo.Run, class Viewer) *View {
	return &View{resolver: r, run: run, class: class}
}

// LookUp returns the service with a host, or nil.
func (v *View) LookUp(host string) *Definition {
	v.Consulted = append(v.Consulted, host)
	return v.resolver.lookUp(v.run, v.class.Value(), host)
}

// Follow is LookUp, but goes on from an alias to the service that it stands for, if there is one.
func (v *View) Follow(host string) (string, *Definition) {
	first := v.LookUp(host)
	target, service := host, first
	for range maxAliases {
		if service == nil {
			break
		}
		if service.Alias == "" {
			return target, service
		}
		target = strings.ToLower(strings.TrimSuffix(service.Alias, "."))
		service = v.LookUp(target)
	}
	return host, first
}

// Resolve completes a destination as Istio does. One without a port has its service's
// only one, or else the port that the traffic came to.
func (v *View) Resolve(name cluster.Name, arrival uint16) (cluster.Name, *report.Refusal) {
	var service *Definition
	name.Host, service = v.Follow(name.Host)
	if name.Port == 0 {
		if name.Port = arrival; service != nil && len(service.Ports) == 1 {
			name.Port = service.Ports[0].Number
		}
	}
	return name, v.resolver.Check(v.run, v.class.Value(), name)
}

// Subsets returns the names of a host's, and the conflicts among its rules.
func (v *View) Subsets(host string) (names []string, problems []model.Problem) {
	merged, problems := mergeRules(v.resolver.rulesFor(v.run, v.class.Value(), host))
	for _, subset := range merged.Subsets {
		names = append(names, subset.Name)
	}
	return names, problems
}

func (v *View) policy(name cluster.Name) *Policy {
	r := v.resolver
	if name.Direction != cluster.Outbound || !r.rules.anyBelow.Get(v.run, parentDomain(name.Host)) {
		return noPolicy
	}
	v.Consulted = append(v.Consulted, name.Host)
	return r.rules.policies.Get(v.run, Target{untuned(name), r.viewersFor(v.run, v.class, name.Host).cluster})
}

// HashKeys returns what a route must hash for the sake of its backends.
func (v *View) HashKeys(backends []route.Backend) []route.HashKey {
	var keys []route.HashKey
	for _, b := range backends {
		if balancing := v.policy(b.Cluster).Balancing; balancing != nil && balancing.Hash != nil &&
			!slices.ContainsFunc(keys, func(key route.HashKey) bool { return reflect.DeepEqual(key, *balancing.Hash) }) {
			keys = append(keys, *balancing.Hash)
		}
	}
	return keys
}

// Forward returns how connections go to some backends. The first one's policy counts.
func (v *View) Forward(backends ...listener.Backend) listener.Forward {
	forward := listener.Forward{Backends: backends}
	policy := v.policy(backends[0].Cluster)
	if balancing := policy.Balancing; balancing != nil && balancing.Hash != nil {
		forward.HashClientAddress = balancing.Hash.ClientAddress
	}
	if policy.Pool != nil {
		forward.IdleTimeout, forward.MaxAge = policy.Pool.StreamIdleTimeout, policy.Pool.Limits.ConnectionAge
	}
	return forward
}

// Instance is an endpoint of a headless service, which clients address by itself.
type Instance struct {
	Address netip.Addr
	// Hostname is its own label, if it has one.
	Hostname string
}

// Instances returns the ready ones that the class reaches directly, in order.
func (v *View) Instances(host string, service *Definition) []Instance {
	r, viewer := v.resolver, v.class.Value()
	candidates, _ := r.pool(v.run, viewer, host, service, everyPort)
	var instances []Instance
	for _, c := range candidates {
		if c.lastResort || len(r.gatewaysTo(v.run, viewer, c)) > 0 {
			continue
		}
		instance := Instance{Address: netip.MustParseAddr(c.Address)} // shards hold nothing else
		// The same name in another cluster is another Pod's.
		if check.Label(c.hostname) == nil && (c.cluster == viewer.ClusterID || c.cluster == "") {
			instance.Hostname = strings.ToLower(c.hostname)
		}
		instances = append(instances, instance)
	}
	slices.SortFunc(instances, func(a, b Instance) int {
		return cmp.Or(a.Address.Compare(b.Address), cmp.Compare(b.Hostname, a.Hostname))
	})
	return slices.CompactFunc(instances, func(a, b Instance) bool { return a.Address == b.Address })
}

// DefaultRetry returns Istio's retries, for a route with the given hash keys.
func DefaultRetry(hash []route.HashKey) *route.Retry {
	return &route.Retry{
		Attempts:       2,
		On:             []string{"connect-failure", "refused-stream", "unavailable", "cancelled"},
		OtherEndpoints: len(hash) == 0, // a hash is a wish for the same one
	}
}
