package ingress

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func aliasFamily() Family {
	return Family{Title: "More host names", Annotations: []Annotation{
		{
			Name:   "server-alias",
			read:   readAliases,
			Effect: "More names for the Ingress's first host, with all of that host's paths and guards. A host that some Ingress has is no alias",
		},
		{
			Name:   "from-to-www-redirect",
			read:   func(s *settings, v *value) { s.aliases.fromTwin = v.flag() },
			Effect: "308 to each host from its twin with or without `www.`, unless some Ingress has that. For HTTPS a certificate must cover the twin",
		},
	}}
}

type aliasing struct {
	names    []string
	fromTwin bool
}

func readAliases(s *settings, v *value) {
	v.text = strings.ToLower(strings.Join(strings.Fields(v.text), ","))
	s.aliases.names = slices.Compact(slices.Sorted(slices.Values(v.listOf(check.HostPattern))))
	v.require(len(s.aliases.names) <= maxAliases, "lists more than %d names; use a wildcard", maxAliases)
}

// An alias is an Ingress's wish for one more name of a host.
type alias struct {
	owner      *object
	name, host string
	// redirects says that it is the host's twin.
	redirects bool
}

func (a alias) compare(other alias) int {
	return cmp.Or(hosts.FalseFirst(a.redirects, other.redirects), a.owner.compare(other.owner), cmp.Compare(a.host, other.host))
}

func (o *object) wantedAliases() []alias {
	var wanted []alias
	if o.settings.canary.on {
		return nil
	}
	for i, host := range o.hosts {
		if i == 0 && host != hosts.Any {
			for _, name := range o.settings.aliases.names {
				wanted = append(wanted, alias{o, name, host, false})
			}
		}
		if o.settings.aliases.fromTwin && !strings.HasPrefix(host, "*") {
			twin, hadWWW := strings.CutPrefix(host, "www.")
			if !hadWWW {
				twin = "www." + host
			}
			if check.Hostname(twin) == nil {
				wanted = append(wanted, alias{o, twin, host, true})
			}
		}
	}
	return wanted
}

func (t *settlement) settleAliases() {
	for _, o := range t.members {
		for _, wanted := range o.wantedAliases() {
			switch {
			case wanted.host != t.name || !t.wins(wanted):
			case wanted.redirects:
				t.twin = wanted.name
			case slices.Contains(t.aliases, wanted.name):
			case len(t.aliases) == maxAliases:
				t.tell(o, o.settings.at("server-alias"), model.Conflict, model.Ignored, "%s has %d aliases, and can have no more; use a wildcard", t.name, maxAliases)
			default:
				t.aliases = append(t.aliases, wanted.name)
			}
		}
	}
}

// wins reports whether an alias gets its name, and why not.
func (t *settlement) wins(wanted alias) bool {
	key, at := hostKey{t.id, wanted.name}, wanted.owner.settings.at("server-alias")
	if wanted.redirects {
		at = wanted.owner.settings.at("from-to-www-redirect")
	}
	if holder, isHost := t.claims.First(t.run, key); isHost {
		if holder.Key != wanted.owner.Key {
			t.tell(wanted.owner, at, model.Conflict, model.Ignored, "%s has the host %s, and wins it; remove one", holder.Key, wanted.name)
		}
		return false
	}
	first, _ := t.wishes.First(t.run, key)
	if first.host != wanted.host && first.owner != nil {
		t.tell(wanted.owner, at, model.Conflict, model.Ignored, "%s makes %s a name of %s, and wins it; remove one", first.owner.Key, wanted.name, first.host)
	}
	return first.host == wanted.host && first.redirects == wanted.redirects
}

func (l *lowering) placeTwin(name, hostname string, h *host) {
	if h.twin == "" {
		return
	}
	redirect := &route.Redirect{Hostname: hostname, KeepPort: true, StatusCode: l.config.redirectStatus}
	for place := range l.placesOf(h.twin, plainHost) {
		l.add(place, hosts.RootRank, route.Spec{Name: name + "/twin", Filters: route.Filters{Redirect: redirect, Configs: l.config.unguarded}})
	}
}
