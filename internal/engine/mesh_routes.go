package engine

import (
	"cmp"
	"slices"
	"strconv"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/mesh"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// A meshHost is an encoded virtual host, with what it takes to encode it under fewer domains.
type meshHost struct {
	rank    *mesh.Rank
	domains []string
	needed  bool
	routes  []*wire.Part
	encoded *wire.Part
}

func (h meshHost) Host() string { return h.rank.Host }

// Equal compares by hash, where a deep comparison would visit every route.
func (h meshHost) Equal(other meshHost) bool {
	return h.encoded.Equal(other.encoded) && h.needed == other.needed && h.rank.Compare(other.rank) == 0
}

func compareMeshHosts(a, b meshHost) int { return cmp.Compare(a.rank.Host, b.rank.Host) }

func (e *Engine) addMeshHost(run *memo.Run, id layerID, rank *mesh.Rank, planned mesh.VirtualHost, routes []*wire.Part) {
	key, host := bindKey{id, planned.Bind}, meshHost{rank: rank, domains: planned.Domains, needed: planned.Needed, routes: routes}
	host.encoded = e.encodeMeshHost(run, key, &host, host.domains)
	e.hostsByBind.Emit(run, key, host)
	if planned.Bind.Target == "" {
		e.domainClaims.Emit(run, key, domainClaim{rank.Host, planned.Domains})
	}
}

func (e *Engine) encodeMeshHost(run *memo.Run, key bindKey, host *meshHost, domains []string) *wire.Part {
	name, routes := host.rank.Host+":"+strconv.Itoa(int(key.bind.Port)), host.routes
	if e.hooks.EditVirtualHost != nil {
		return e.encodeEditedHost(run, call{key.layer, []model.Key{host.rank.Key}}, &routev3.VirtualHost{Name: name, Domains: domains}, routes)
	}
	return e.queue.Part(func(encoder *wire.Encoder) wire.Part {
		return encoder.Field(wire.VirtualHostsField, &routev3.VirtualHost{Name: name, Domains: domains}, routes)
	})
}

func (e *Engine) buildMeshRoutes(run *memo.Run, key bindKey) *wire.Resource {
	id, name := key.layer, key.bind.RoutesName()
	var contested map[string]bool
	if key.bind.Target == "" {
		contested = e.domains.Get(run, key).contested
	}
	all := visible(e, run, e.hostsByBind, id, key.in)
	if !slices.ContainsFunc(all, func(h *meshHost) bool { return h.needed }) {
		return absent(id, wire.RouteType, name)
	}
	winners := settleDomains(all, contested)
	parts, takesAll := make([]*wire.Part, 0, len(all)+1), false
	for _, host := range all {
		lost := func(domain string) bool { return contested[domain] && winners[domain] != host }
		if takesAll = takesAll || host.domains[len(host.domains)-1] == hosts.Any; len(contested) == 0 || !slices.ContainsFunc(host.domains, lost) {
			parts = append(parts, host.encoded)
		} else if kept := slices.DeleteFunc(slices.Clone(host.domains), lost); len(kept) > 0 {
			parts = append(parts, e.encodeMeshHost(run, key, host, kept))
		}
	}
	if !takesAll {
		parts = append(parts, e.encodeUnknownHost(run, key))
	}
	return e.encodeResource(wire.RouteType, name, &routev3.RouteConfiguration{Name: name, IgnorePortInHostMatching: true}, parts)
}

func (e *Engine) encodeUnknownHost(run *memo.Run, key bindKey) *wire.Part {
	l := key.layer.Value()
	rule := mesh.UnknownHost(l.registryOnly, e.planner.Scope(run, l.class).Captures(l.class.Value(), key.bind.Port))
	return e.encodeField(wire.VirtualHostsField, &routev3.VirtualHost{Name: rule.Name, Domains: []string{hosts.Any}, Routes: route.Build(rule, route.Site{})}, nil)
}
