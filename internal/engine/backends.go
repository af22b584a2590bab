package engine

import (
	"slices"
	"unique"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// A built is a cluster or a load assignment. These are keyed by name alone, so
// all proxies share them, unless a hook edits clusters.
type built struct {
	resource *wire.Resource
	problems []model.Problem
	// usesEDS is set for a cluster that needs a load assignment.
	usesEDS bool
}

func (b built) Equal(other built) bool {
	return b.resource.Equal(other.resource) && slices.Equal(b.problems, other.problems)
}

func (e *Engine) buildCluster(run *memo.Run, name cluster.Name) built {
	spec, problems := e.services.Cluster(run, name)
	if len(spec.DNS) > 0 {
		message := cluster.Build(spec)
		return built{resource: e.encodeResource(wire.ClusterType, message.Name, message, nil), problems: problems}
	}
	settings := e.clusterSettings.Get(run, spec.Settings)
	text := name.String()
	resource := e.queue.Resource(wire.ClusterType, text, func(encoder *wire.Encoder) wire.Part { return encoder.Named(text, settings) })
	return built{resource: resource, problems: problems, usesEDS: true}
}

// buildClusterSettings encodes all of an EDS cluster but its name. Thousands of
// clusters differ in nothing else.
func (e *Engine) buildClusterSettings(_ *memo.Run, settings cluster.Settings) *wire.Part {
	message := cluster.Build(cluster.Spec{Settings: settings})
	message.Name = ""
	return e.queue.Part(func(encoder *wire.Encoder) wire.Part { return encoder.Message(message, nil) })
}

func (e *Engine) buildLoadAssignment(run *memo.Run, name cluster.Name) built {
	spec, problems := e.services.Endpoints(run, name)
	resource := e.queue.Resource(wire.EndpointType, spec.Cluster, func(encoder *wire.Encoder) wire.Part {
		return encoder.Message(endpoint.Build(spec), nil)
	})
	return built{resource: resource, problems: problems}
}

type backendKey struct {
	proxy unique.Handle[model.Proxy]
	name  cluster.Name
}

// A backend is a cluster that a proxy uses, with its load assignment if it has one.
type backend struct {
	cluster, loadAssignment *wire.Resource
}

func (b backend) Equal(other backend) bool {
	return b.cluster.Equal(other.cluster) && b.loadAssignment.Equal(other.loadAssignment)
}

func (e *Engine) keepBackend(run *memo.Run, proxy unique.Handle[model.Proxy], name cluster.Name) {
	if e.services.Builds(name) {
		e.backends.Keep(run, backendKey{proxy, name})
	}
}

func (e *Engine) gatherBackend(run *memo.Run, key backendKey) backend {
	var c built
	if e.hooks.EditCluster != nil {
		c = e.editedClusters.Get(run, key)
	} else {
		c = e.clusters.Get(run, key.name)
	}
	e.table.Report(run, key.proxy.Value(), c.problems)
	if !c.usesEDS || e.scope.ClustersOnly {
		return backend{cluster: c.resource}
	}
	endpoints := e.loadAssignments.Get(run, key.name)
	e.table.Report(run, key.proxy.Value(), endpoints.problems)
	return backend{c.resource, endpoints.resource}
}
