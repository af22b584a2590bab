package istio

import (
	"slices"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// A relayKey is a site in the mode AUTO_PASSTHROUGH. It has a chain for each cluster of
// each service that it takes, which proxies on other networks pick by server name.
type relayKey struct {
	gateway model.Key
	site    hosts.SiteID
}

func (s *Source) attachRelay(run *memo.Run, key relayKey, host string) {
	g := s.gateways.Get(run, key.gateway)
	if g == nil || check.Hostname(host) != nil {
		return
	}
	at := slices.IndexFunc(g.sites, func(held *site) bool { return held.Site == key.site })
	if at < 0 {
		return
	}
	if bindings := g.bind(g.sites[at], s.Services.KeyOf(host).Namespace, []string{host}); len(bindings) > 0 {
		s.Table.Attachments.Emit(run, proxyOf(key.gateway), hosts.Attachment{
			Route:    key.gateway,
			Bindings: bindings,
			Traffic:  hosts.PassedTLS,
			Lowering: relayLowering{s},
		})
	}
}

type relayLowering struct{ *Source }

// Lower implements [hosts.Lowering].
func (l relayLowering) Lower(run *memo.Run, use hosts.Use) hosts.Route {
	view := l.Services.View(run, use.Proxy)
	found := view.LookUp(use.Host)
	if found == nil || found.External || found.Alias != "" || found.Resolution > service.Headless {
		return hosts.Route{}
	}
	var lowered hosts.Route
	subsets, _ := view.Subsets(use.Host)
	for _, port := range found.Ports {
		if port.Protocol == service.Datagrams {
			continue
		}
		for _, subset := range append([]string{""}, subsets...) {
			name := cluster.Name{Direction: cluster.Relay, Port: port.Number, Subset: subset, Host: use.Host}
			lowered.Streams = append(lowered.Streams, hosts.Stream{
				Match:   listener.Match{ServerName: name.String(), Protocol: listener.Mesh},
				Forward: listener.Forward{Backends: []listener.Backend{{Cluster: name}}},
			})
		}
	}
	return lowered
}
