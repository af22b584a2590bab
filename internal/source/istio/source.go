// Package istio checks Istio's traffic kinds, and lowers them to the table of hosts and to
// the resolver.
//
// A VirtualService goes through three steps. It is lowered alone, its delegates are
// expanded, and it is then bound for each proxy and port that use it, since only those
// say which of its rules apply and what its destinations mean.
package istio

import (
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/plugin"
	"github.com/xdskit/xdskit/internal/secret"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

// Source holds the units of Istio's kinds on one graph.
type Source struct {
	feed     *input.Feed
	services *service.Resolver
	table    *hosts.Table
	secrets  *secret.Store
	plugins  *plugin.Catalog
	options  model.Options

	gateways          *memo.Unit[model.Key, *gateway]
	relays            *memo.Loop[relayKey, string, string]
	lowered, expanded *memo.Unit[model.Key, *virtualService]
}

// New declares the source's units.
func New(graph *memo.Graph, feed *input.Feed, services *service.Resolver, table *hosts.Table, secrets *secret.Store, plugins *plugin.Catalog, options model.Options) *Source {
	s := &Source{feed: feed, services: services, table: table, secrets: secrets, plugins: plugins, options: options}
	input.Each(feed, kind.WorkloadEntry, s.addWorkloadEntry)
	input.Each(feed, kind.ServiceEntry, s.addServiceEntry)
	input.Each(feed, kind.DestinationRule, s.addDestinationRule)
	input.Each(feed, kind.Sidecar, s.addSidecar)
	input.Each(feed, kind.IstioPlugin, s.addPlugin)
	s.gateways = input.Watch(feed, kind.IstioGateway, s.lowerGateway)
	s.relays = memo.NewLoop(services.Directory, func(relayKey) string { return hosts.Any }, s.attachRelay)
	s.lowered = input.Derive(feed, kind.VirtualService, s.lowerVirtualService)
	s.expanded = memo.NewUnit(graph, s.expand)
	input.Each(feed, kind.VirtualService, s.attach)
	return s
}

func originOf[S proto.Message](object input.Object[api.Istio[S]]) hosts.Origin {
	return hosts.OriginOf(object.Key, object.Value)
}

// fullHost completes a name without dots to that of a Service, and puts any in lower case.
func (s *Source) fullHost(written, namespace string) (string, error) {
	host := strings.ToLower(strings.TrimSuffix(written, "."))
	if host == hosts.Any {
		return host, nil
	}
	if err := check.HostPattern(host); err != nil || strings.Contains(host, ".") {
		return host, err
	}
	return s.services.Host(namespace, host), nil
}

// sidecarOf returns the proxy that a mesh's objects in a namespace describe.
func sidecarOf(object model.Key) model.Proxy {
	return model.Proxy{Kind: model.Sidecar, Namespace: object.Namespace, Cluster: object.Cluster}
}
