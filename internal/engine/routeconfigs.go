package engine

import (
	"strconv"
	"strings"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/srds"
	"github.com/xdskit/xdskit/internal/wire"
)

// A routeConfigKey is a listener's route configuration, or one of its scopes.
type routeConfigKey struct {
	siteKey
	scope int
}

// everyScope has the hosts that a request with any hash may match, and all the hosts of a table without scopes.
const everyScope = -1

func routeConfigName(site hosts.Site) string {
	if site.TLS {
		return "https/" + strconv.Itoa(int(site.Port)) + "/" + site.Hostname
	}
	return "http/" + strconv.Itoa(int(site.Port))
}

func (e *Engine) hasScopes(site siteKey) bool {
	return e.options.Listeners.ScopedRoutes && !site.site.Value().TLS
}

func (e *Engine) routeConfigOf(host hostKey) routeConfigKey {
	if !e.hasScopes(host.siteKey) || strings.HasPrefix(host.hostname, "*") {
		return routeConfigKey{host.table(), everyScope}
	}
	return routeConfigKey{host.table(), srds.Of(host.hostname)}
}

// keepRouteConfigs keeps even an empty scope: one that is added later would be live before its routes.
func (e *Engine) keepRouteConfigs(run *memo.Run, table siteKey) {
	if !e.hasScopes(table) {
		e.routeConfigs.Keep(run, routeConfigKey{table, everyScope})
		return
	}
	for scope := range srds.Count {
		e.routeConfigs.Keep(run, routeConfigKey{table, scope})
		e.scopes.Keep(run, scopeKey{table.layer, srds.Name(e.routesName(run, table), scope)})
	}
}

func (e *Engine) buildRouteConfig(run *memo.Run, table routeConfigKey) *wire.Resource {
	site := table.site.Value()
	head := &routev3.RouteConfiguration{Name: e.routesName(run, table.siteKey), IgnorePortInHostMatching: true}
	if frame := e.frameOf(run, table.layer); frame != nil {
		frameTable(head, frame.Ports[site.Port].Table)
	}
	virtualHosts := e.virtualHostsOf(run, routeConfigKey{table.siteKey, everyScope})
	if table.scope != everyScope {
		head.Name = srds.Name(head.Name, table.scope)
		head.RequestHeadersToRemove = append(head.RequestHeadersToRemove, srds.Header)
		virtualHosts = append(virtualHosts, e.virtualHostsOf(run, table)...)
	}
	if site.TLS {
		if others := e.misdirected.Get(run, table.site); others != nil {
			virtualHosts = append(virtualHosts, others)
		}
	}
	return e.encodeResource(wire.RouteType, head.Name, head, virtualHosts)
}

func (e *Engine) virtualHostsOf(run *memo.Run, table routeConfigKey) []*wire.Part {
	entries := e.hostsByConfig.All(run, table)
	parts := make([]*wire.Part, len(entries), len(entries)+1)
	for i, host := range entries {
		parts[i] = host.Value.encoded
	}
	return parts
}

type scopeKey struct {
	layer layerID
	name  string
}

func (e *Engine) buildScope(_ *memo.Run, key scopeKey) *wire.Resource {
	return e.encodeResource(wire.ScopedRouteType, key.name, srds.Build(key.name), nil)
}
