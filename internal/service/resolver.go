// Package service is the one backend resolver. Each registry emits what it knows
// of a host, and a cluster's name then resolves to a refusal, or to a cluster and
// its endpoints.
//
// What a service is and where it runs are indexed apart, so that a change of
// endpoints reaches nothing but load assignments.
package service

import (
	"cmp"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// Resolver answers for the backends of one graph.
type Resolver struct {
	options    model.Options
	hostSuffix string
	// definitions and shards are by host.
	definitions *memo.Index[string, *definition]
	shards      *memo.Index[string, *shard]
	tlsPolicies tlsPolicies

	overrides   map[cluster.Name][]endpoint.Endpoint
	inBootstrap map[cluster.Name]bool
	collector   cluster.Name
}

// A definition is what one object says that a service is.
type definition struct {
	source     model.Key
	ports      []port
	clusterIPs []string
	// alias is the name that an ExternalName Service stands for.
	alias    string
	problems []model.Problem
}

type port struct {
	number   uint16
	name     string
	protocol cluster.Protocol
	// unspeakable names a protocol that the proxy cannot use for HTTP.
	unspeakable string
	// dns, if set, is resolved in place of EDS.
	dns []endpoint.Endpoint
}

// New declares the resolver's units. Options must be valid.
func New(graph *memo.Graph, feed *input.Feed, options model.Options) *Resolver {
	r := &Resolver{
		options:     options,
		hostSuffix:  ".svc." + strings.ToLower(cmp.Or(options.ClusterDomain, model.DefaultClusterDomain)),
		definitions: memo.NewIndex[string](graph, func(a, b *definition) int { return a.source.Compare(b.source) }),
		shards:      memo.NewIndex[string](graph, compareShards),
		overrides:   map[cluster.Name][]endpoint.Endpoint{},
		inBootstrap: map[cluster.Name]bool{},
	}
	for _, given := range options.Backends.Resolve {
		name := cluster.Name{Port: given.Port, Host: given.Host}
		r.overrides[name] = append(r.overrides[name], endpoint.Endpoint{Address: given.Address, Port: cmp.Or(given.TargetPort, given.Port)})
	}
	for _, name := range options.Bootstrap.Clusters {
		r.inBootstrap[cluster.Named(name)] = true
	}
	if tracing := options.Listeners.HTTP.Tracing; tracing != nil {
		r.collector = cluster.Named(tracing.Cluster)
	}
	input.Each(feed, kind.Service, r.addService)
	input.Each(feed, kind.EndpointSlice, r.addEndpointSlice)
	r.watchTLSPolicies(graph, feed)
	input.Each(feed, kind.NeutralService, r.addNeutralService)
	return r
}

// Host returns the host of a Kubernetes Service.
func (r *Resolver) Host(namespace, name string) string { return name + "." + namespace + r.hostSuffix }

// Builds reports whether a cluster is ours to build, and not the bootstrap's or a hook's.
func (r *Resolver) Builds(name cluster.Name) bool {
	return name.Direction == cluster.Outbound && !r.inBootstrap[name]
}

// Sources returns the object that defines a cluster's service, or that would.
func (r *Resolver) Sources(run *memo.Run, name cluster.Name) []model.Key {
	if service, found := r.definitions.First(run, name.Host); found {
		return []model.Key{service.source}
	}
	return []model.Key{r.keyOf(name.Host)}
}

func (r *Resolver) keyOf(host string) model.Key {
	if short, ok := strings.CutSuffix(host, r.hostSuffix); ok {
		name, namespace, _ := strings.Cut(short, ".")
		return model.NewKey(kind.Service, namespace, name)
	}
	return model.NewKey(kind.NeutralService, "", host)
}

// Collector returns the cluster that traces go to, if any.
func (r *Resolver) Collector() (cluster.Name, bool) {
	return r.collector, r.collector != cluster.Name{}
}

// port prefers, of two ports with one number, the one that can carry HTTP.
func (d *definition) port(number uint16) (found port, ok bool) {
	if d == nil {
		return port{}, false
	}
	for _, p := range d.ports {
		if p.number == number && (!ok || found.unspeakable != "") {
			found, ok = p, true
		}
	}
	return found, ok
}

func (d *definition) neutral() bool { return d != nil && d.source.Group == kind.NeutralGroup }
