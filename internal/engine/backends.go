package engine

import (
	"reflect"
	"slices"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// backendUnits build clusters and load assignments. These are keyed by what they depend
// on and not by layer, so classes share them, unless a hook edits clusters.
type backendUnits struct {
	// wanted has the clusters that a layer of exceptions names itself.
	wanted          *memo.Index[backendKey, struct{}]
	clusterSettings *memo.Unit[cluster.Settings, *wire.Part]
	clusters        *memo.Unit[service.Target, built]
	editedClusters  *memo.Unit[backendKey, built]
	loadAssignments *memo.Unit[service.Target, built]
	backends        *memo.Unit[backendKey, backend]
}

func (e *Engine) declareBackendUnits() {
	g := &e.graph
	e.wanted = memo.NewIndex[backendKey, struct{}](g, nil)
	e.clusterSettings = memo.NewUnit(g, e.buildClusterSettings)
	e.clusters = memo.NewUnit(g, e.buildCluster)
	e.editedClusters = memo.NewUnit(g, e.editCluster)
	e.loadAssignments = memo.NewUnit(g, e.buildLoadAssignment)
	e.backends = memo.NewUnit(g, e.gatherBackend)
	e.backends.Observe(func(key backendKey, from, to backend) {
		e.publish(key.layer, from.cluster, to.cluster)
		e.publish(key.layer, from.loadAssignment, to.loadAssignment)
	})
}

// A built is a cluster or a load assignment.
type built struct {
	resource *wire.Resource
	problems []model.Problem
	// These say what a cluster needs beside it. TLS may be nil.
	tls             *cluster.TLS
	usesEDS, closed bool
}

func (b built) Equal(other built) bool {
	// A hook may keep a cluster's bytes the same while its policy names other Secrets.
	return b.resource.Equal(other.resource) && b.closed == other.closed && slices.Equal(b.problems, other.problems) && reflect.DeepEqual(b.tls, other.tls)
}

func (e *Engine) buildCluster(run *memo.Run, target service.Target) built {
	b := e.services.Cluster(run, target)
	if b.Closed || !b.UsesEDS() || b.Policy != nil {
		return e.encodeCluster(b, messageOf(b))
	}
	settings, name := e.clusterSettings.Get(run, b.Settings), b.Name.String()
	resource := e.queue.Resource(wire.ClusterType, name, func(encoder *wire.Encoder) wire.Part { return encoder.Named(name, settings) })
	return built{resource: resource, problems: b.Problems, usesEDS: true}
}

// messageOf gives a closed cluster no source of endpoints, unless a gRPC client needs one.
func messageOf(b service.Backend) *clusterv3.Cluster {
	switch {
	case b.Closed && b.ForGRPC:
		return cluster.Build(cluster.Spec{Name: b.Name, Settings: cluster.Settings{Source: b.Source}})
	case b.Closed:
		return emptyCluster(b.Name)
	}
	return cluster.Build(b.Spec)
}

func emptyCluster(name cluster.Name) *clusterv3.Cluster {
	return &clusterv3.Cluster{Name: name.String()}
}

func (e *Engine) encodeCluster(b service.Backend, message *clusterv3.Cluster) built {
	result := built{problems: b.Problems, usesEDS: message.GetType() == clusterv3.Cluster_EDS, closed: b.Closed}
	if b.Policy != nil && (message.TransportSocket != nil || message.TransportSocketMatches != nil) {
		result.tls = b.Policy.TLS
	}
	result.resource = e.encodeResource(wire.ClusterType, message.Name, message, nil)
	return result
}

// buildClusterSettings encodes all of an EDS cluster but its name. Thousands of
// clusters differ in nothing else.
func (e *Engine) buildClusterSettings(_ *memo.Run, settings cluster.Settings) *wire.Part {
	message := cluster.Build(cluster.Spec{Settings: settings})
	message.Name = ""
	return e.queue.Part(func(encoder *wire.Encoder) wire.Part { return encoder.Message(message, nil) })
}

func (e *Engine) buildLoadAssignment(run *memo.Run, target service.Target) built {
	spec, problems := e.services.Endpoints(run, target)
	resource := e.queue.Resource(wire.EndpointType, spec.Cluster, func(encoder *wire.Encoder) wire.Part {
		return encoder.Message(endpoint.Build(spec), nil)
	})
	return built{resource: resource, problems: problems}
}

type backendKey struct {
	layer layerID
	name  cluster.Name
}

// A backend is a cluster that a layer uses, with its load assignment if it has one.
type backend struct {
	cluster, loadAssignment *wire.Resource
}

func (b backend) Equal(other backend) bool {
	return b.cluster.Equal(other.cluster) && b.loadAssignment.Equal(other.loadAssignment)
}

func (e *Engine) keepBackend(run *memo.Run, id layerID, name cluster.Name) {
	if name == (cluster.Name{}) || !e.services.Builds(name) {
		return
	}
	e.backends.Keep(run, backendKey{id, name})
	if id.Value().role == exceptionsRole {
		e.wanted.Emit(run, backendKey{id, name}, struct{}{})
	}
}

func (e *Engine) keepCollector(run *memo.Run, id layerID) {
	if collector, tracing := e.services.Collector(); tracing {
		e.keepBackend(run, id, collector)
	}
}

func (e *Engine) gatherBackend(run *memo.Run, key backendKey) (gathered backend) {
	l := key.layer.Value()
	if l.under != (layerID{}) { // what the layer lacks must not show through from the one below
		gathered = backend{wire.Absent(wire.ClusterType, key.name.String()), wire.Absent(wire.EndpointType, key.name.String())}
	}
	if l.role == exceptionsRole && e.wanted.Count(run, key) == 0 {
		return gathered
	}
	forCluster, forEndpoints := e.services.Targets(run, l.class, key.name)
	var c built
	if e.hooks.EditCluster != nil {
		c = e.editedClusters.Get(run, key)
	} else {
		c = e.clusters.Get(run, forCluster)
	}
	gathered.cluster = c.resource
	e.report(run, key.layer, subject{host: key.name.Host}, c.problems...)
	if c.tls != nil && !c.tls.ByProvider {
		e.keepSecret(run, key.layer, c.tls.Certificate)
		e.keepSecret(run, key.layer, c.tls.CA)
	}
	if !c.usesEDS || e.scope.ClustersOnly {
		return gathered
	}
	if c.closed {
		forEndpoints = forEndpoints.WithoutEndpoints()
	}
	endpoints := e.loadAssignments.Get(run, forEndpoints)
	gathered.loadAssignment = endpoints.resource
	e.report(run, key.layer, subject{host: key.name.Host}, endpoints.problems...)
	return gathered
}
