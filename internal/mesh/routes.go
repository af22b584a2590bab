package mesh

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// A lowered is a route object's rules for one port.
type lowered struct {
	hosts.MeshRoute
	hosts.Route
}

func (b *planning) sees(r hosts.MeshRoute) bool {
	return r.Visibility.Includes(b.proxy.Namespace) && b.table.Counts(r.Key, b.proxy.ClusterID)
}

// lowerRoutes returns the route objects that a port follows: those of the narrowest host
// that has any with rules for it. An alias falls back on those of its target.
func (b *planning) lowerRoutes(port uint16, traffic hosts.Traffic, egress hosts.Egress) []lowered {
	if b.target != "" && b.target != b.host {
		if found := b.lowerRoutesOf(b.host, port, traffic, egress); len(found) > 0 {
			return found
		}
	}
	for pattern := cmp.Or(b.target, b.host); pattern != hosts.Any; pattern = hosts.Wider(pattern) {
		if found := b.lowerRoutesOf(pattern, port, traffic, egress); len(found) > 0 {
			return found
		}
	}
	return nil
}

// lowerRoutesOf returns the winner for a host, and any that merge with it.
func (b *planning) lowerRoutesOf(pattern string, port uint16, traffic hosts.Traffic, egress hosts.Egress) (winners []lowered) {
	var broken []lowered
	for _, r := range b.table.MeshRoutes(b.run, pattern) {
		isCopy := slices.ContainsFunc(winners, func(w lowered) bool { // from another cluster
			return w.Key.Namespace == r.Key.Namespace && w.Key.Name == r.Key.Name && w.Key.Kind == r.Key.Kind
		})
		if isCopy || !b.applies(r, port, traffic, egress) {
			continue
		}
		l := lowered{r, r.Lowering.Lower(b.run, hosts.Use{Route: r.Key, Proxy: b.class, Traffic: traffic, Host: b.host, Port: port})}
		b.Consulted = append(b.Consulted, l.Consulted...)
		if pattern == b.host && !r.Merges && !strings.HasPrefix(pattern, "*") { // a wildcard's may serve the hosts below
			b.noteUse(r.Key, l.ServesAny)
		}
		switch {
		case len(l.Rules)+len(l.Streams) == 0:
			b.Problems = append(b.Problems, l.Problems...)
			if l.LostMatches && broken == nil {
				broken = []lowered{closed(l)}
			}
		case len(winners) > 0 && (winners[0].Visibility == nil) != (r.Visibility == nil): // a namespace's own is meant to override
		case len(winners) == 0 || winners[0].Merges && r.Merges:
			winners, b.Problems = append(winners, l), append(b.Problems, l.Problems...)
		default:
			b.report(r.Key, model.Conflict, model.Ignored, "%s has the host %s too, and wins it; merge the two", winners[0].Key, pattern)
		}
	}
	if len(winners) == 0 {
		return broken
	}
	return winners
}

// applies reports whether a route object counts for one of the class's ports.
func (b *planning) applies(r hosts.MeshRoute, port uint16, traffic hosts.Traffic, egress hosts.Egress) bool {
	if !b.sees(r) || r.Port != 0 && r.Port != port {
		return false
	}
	if r.Merges { // an HTTPRoute goes with its Service, wherever that is in scope
		return traffic == hosts.HTTP
	}
	return b.picks(egress, r.Key.Namespace)
}

// closed keeps the host for an object that has lost every match. Else all that it
// was to keep from the service would go there.
func closed(l lowered) lowered {
	l.Rules = []route.Spec{hosts.Closed(route.Spec{Name: hosts.RuleName(l.Key, 0, 0)})}
	l.Streams = []hosts.Stream{{Forward: listener.Forward{Backends: []listener.Backend{{}}}}}
	return l
}

func (b *planning) noteUse(key model.Key, used bool) {
	if b.unused == nil {
		b.unused = map[model.Key]bool{}
	}
	if _, known := b.unused[key]; used || !known {
		b.unused[key] = !used
	}
}

func (b *planning) reportUnused() {
	for _, key := range slices.SortedFunc(maps.Keys(b.unused), model.Key.Compare) {
		if b.unused[key] && b.proxy.Kind == model.Sidecar && b.scope.Egress == nil {
			b.report(key, model.NotAttached, model.Ignored, "no port of %s has a protocol that it has routes for; correct one side", b.host)
		}
	}
}

// rules returns those of a port in order: the routes', or else one that sends all to the service.
func (b *planning) rules(port uint16, egress hosts.Egress) []Rule {
	var rules []Rule
	winners := b.lowerRoutes(port, hosts.HTTP, egress)
	for _, w := range winners {
		for _, spec := range w.Rules {
			if w.Merges { // it was lowered for no proxy in particular
				spec.Hash = b.view.HashKeys(spec.Backends)
				for _, name := range spec.Clusters() {
					b.Consulted = append(b.Consulted, name.Host)
				}
			}
			rules = append(rules, Rule{spec, w.Key})
		}
	}
	if len(winners) > 0 && !winners[0].KeepsOrder {
		slices.SortStableFunc(rules, func(a, b Rule) int { return cmp.Compare(b.Match.Specificity(), a.Match.Specificity()) })
	}
	if len(rules) > 0 || b.service == nil {
		return rules
	}
	spec := route.Spec{Name: hosts.RuleName(b.own.Key, 0, 0), Backends: []route.Backend{{Cluster: cluster.Name{Port: port, Host: b.target}}}}
	spec.Hash = b.view.HashKeys(spec.Backends)
	spec.Retry = service.DefaultRetry(spec.Hash)
	return []Rule{{spec, b.own.Key}}
}
