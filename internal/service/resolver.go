// Package service is the one backend resolver. Each registry emits what it knows of a
// host, and a cluster's name then resolves to a refusal, or to a cluster and its endpoints.
//
// What a service is and where it runs are indexed apart, so that a change of
// endpoints reaches nothing but load assignments.
package service

import (
	"cmp"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/secret"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// Resolver answers for the backends of one graph.
type Resolver struct {
	// Directory lists hosts by the namespace of each object that has one, and all under hosts.Any.
	Directory *memo.Index[string, string]
	// Exceptions are the hosts whose service or policy depends on a proxy's namespace.
	Exceptions *hosts.Exceptions

	options    model.Options
	hostSuffix string
	feed       *input.Feed
	table      *hosts.Table
	secrets    *secret.Store

	// definitions and shards are by host.
	definitions *memo.Index[string, *Definition]
	shards      *memo.Index[string, *Shard]
	workloads   workloads
	networks    networks
	rules       rules
	tlsPolicies tlsPolicies
	tunings     tunings
	outlooks    *memo.Unit[Viewer, outlook]
	accounts    *memo.Unit[Target, []string]

	overrides   map[cluster.Name][]endpoint.Endpoint
	inBootstrap map[cluster.Name]bool
	collector   cluster.Name
}

// New declares the resolver's units. Options must be valid.
func New(graph *memo.Graph, feed *input.Feed, table *hosts.Table, secrets *secret.Store, options model.Options) *Resolver {
	r := &Resolver{
		Directory:   memo.NewIndex[string](graph, strings.Compare),
		Exceptions:  hosts.NewExceptions(graph),
		options:     options,
		hostSuffix:  ".svc." + strings.ToLower(cmp.Or(options.ClusterDomain, model.DefaultClusterDomain)),
		feed:        feed,
		table:       table,
		secrets:     secrets,
		definitions: memo.NewIndex[string](graph, compareDefinitions),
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
	r.declareWorkloads(graph)
	r.declareNetworks(graph)
	input.Each(feed, kind.Service, r.addService)
	input.Each(feed, kind.ServiceImport, r.addServiceImport)
	input.Each(feed, kind.EndpointSlice, r.addEndpointSlice)
	input.Each(feed, kind.Endpoints, r.addEndpoints)
	r.declareTLSPolicies(graph)
	input.Each(feed, kind.NeutralService, r.addNeutralService)
	r.declareRules(graph)
	r.declareTunings(graph)
	r.outlooks = memo.NewUnit(graph, r.findOutlook)
	r.accounts = memo.NewUnit(graph, r.findAccounts)
	return r
}

// RootNamespace returns the one whose settings apply to all others.
func (r *Resolver) RootNamespace() string {
	return cmp.Or(r.options.Mesh.RootNamespace, model.DefaultRootNamespace)
}

// List emits a host into the directory.
func (r *Resolver) List(run *memo.Run, namespace, host string) {
	r.Directory.Emit(run, hosts.Any, host)
	if namespace != "" {
		r.Directory.Emit(run, namespace, host)
	}
}

// Builds reports whether a cluster is ours to build, and not the bootstrap's or a hook's.
func (r *Resolver) Builds(name cluster.Name) bool {
	return (name.Direction == cluster.Outbound || name.Direction == cluster.Relay || name == Unresolved()) && !r.inBootstrap[name]
}

// Unresolved returns the cluster that stands for a backend that could not be resolved. It
// is built, with no endpoints, only for gRPC clients, which wait for any that a route names.
func Unresolved() cluster.Name { return unresolved }

var unresolved = cluster.Named(wire.UnresolvedCluster)

// Collector returns the cluster that traces go to, if any.
func (r *Resolver) Collector() (cluster.Name, bool) {
	return r.collector, r.collector != cluster.Name{}
}
