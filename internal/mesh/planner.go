// Package mesh plans what sidecars and gRPC clients get, in specs and with no Envoy protos.
//
// A gateway serves what is attached to it. A proxy of the mesh instead gets every host in
// its scope, so each host has a [Plan] of its own, and the engine joins those.
package mesh

import (
	"cmp"
	"maps"
	"slices"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/secret"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// Planner holds the mesh's units on one graph.
type Planner struct {
	services *service.Resolver
	table    *hosts.Table
	secrets  *secret.Store
	options  model.Options
	scopes   *memo.Unit[service.Viewer, Scope]
}

// New declares the planner's units.
func New(graph *memo.Graph, services *service.Resolver, table *hosts.Table, secrets *secret.Store, options model.Options) *Planner {
	p := &Planner{services: services, table: table, secrets: secrets, options: options}
	p.scopes = memo.NewUnit(graph, p.findScope)
	return p
}

// Class returns a valid proxy of any kind without all that the set does not read of it,
// and with each default spelt out.
func (p *Planner) Class(run *memo.Run, proxy model.Proxy) model.Proxy {
	if proxy.Network == "" {
		proxy.Network = p.services.NetworkOf(run, proxy.ClusterID)
	}
	if proxy.Locality != "" && !p.services.ReadsLocality(run) {
		proxy.Locality = ""
	}
	if proxy.Kind == model.Ingress {
		proxy.Dialect = hosts.IngressOf(proxy).Dialect
	}
	if proxy.Kind == model.Sidecar {
		ports, _ := proxy.Inbound.List()
		proxy.Capture, proxy.Inbound = cmp.Or(proxy.Capture, model.CaptureRedirect), model.InboundPortsOf(ports...)
	}
	proxy.Labels = keepLabels(proxy.Labels, func(key, value string) bool {
		return p.table.IsSelected(run, key, value) || p.services.RanksBy(run, key)
	})
	return proxy
}

// Anonymous returns what a class of the mesh has in common with those of other
// namespaces. Its plans are theirs too, but for the hosts that are exceptions.
func (p *Planner) Anonymous(run *memo.Run, class model.Proxy) model.Proxy {
	class.Namespace, class.Inbound = "", ""
	class.Labels = keepLabels(class.Labels, func(key, _ string) bool { return p.services.RanksBy(run, key) })
	return class
}

func keepLabels(labels model.Labels, keep func(key, value string) bool) model.Labels {
	all, kept := labels.Map(), map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if keep(key, all[key]) {
			kept[key] = all[key]
		}
	}
	return model.LabelsOf(kept)
}
