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
	"github.com/xdskit/xdskit/internal/source"
	"github.com/xdskit/xdskit/model"
)

// Source holds the units of Istio's kinds on one graph.
type Source struct {
	source.Shared
	plugins *plugin.Catalog

	gateways          *memo.Unit[model.Key, *gateway]
	relays            *memo.Loop[relayKey, string, string]
	lowered, expanded *memo.Unit[model.Key, *virtualService]
}

// Declare adds the source's units.
func Declare(shared source.Shared, plugins *plugin.Catalog) {
	s := &Source{Shared: shared, plugins: plugins}
	input.Each(s.Feed, kind.WorkloadEntry, s.addWorkloadEntry)
	input.Each(s.Feed, kind.ServiceEntry, s.addServiceEntry)
	input.Each(s.Feed, kind.DestinationRule, s.addDestinationRule)
	input.Each(s.Feed, kind.Sidecar, s.addSidecar)
	input.Each(s.Feed, kind.IstioPlugin, s.addPlugin)
	s.gateways = input.Watch(s.Feed, kind.IstioGateway, s.lowerGateway)
	s.relays = memo.NewLoop(s.Services.Directory, func(relayKey) string { return hosts.Any }, s.attachRelay)
	s.lowered = input.Derive(s.Feed, kind.VirtualService, s.lowerVirtualService)
	s.expanded = memo.NewUnit(s.Graph, s.expand)
	input.Each(s.Feed, kind.VirtualService, s.attach)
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
	return s.Services.Host(namespace, host), nil
}

// sidecarOf returns the proxy that a mesh's objects in a namespace describe.
func sidecarOf(object model.Key) model.Proxy {
	return model.Proxy{Kind: model.Sidecar, Namespace: object.Namespace, ClusterID: object.ClusterID}
}
