package ingress

import (
	"net/http"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/route"
)

// A hostLowering gives the rules that belong to a host, and to none of its paths.
type hostLowering struct {
	source *Source
	key    hostKey
}

func (t *settlement) needsOwnRules() bool {
	if len(t.members) == 0 && t.name != hosts.Any { // it has only canaries
		return false
	}
	hasPath := slices.ContainsFunc(t.members, func(o *object) bool { return len(o.pathsOn(t.name)) > 0 })
	return t.closed || t.guarded || t.twin != "" || t.appRoot.path != "" || t.hasOwnTable() ||
		t.Options.Ingress.DefaultBackend != "" || t.isNginx() && (!hasPath || strings.HasPrefix(t.name, "*"))
}

// Lower implements [hosts.Lowering].
func (hl hostLowering) Lower(run *memo.Run, use hosts.Use) hosts.Route {
	h := hl.source.hosts.Get(run, hl.key)
	if h == nil { // it has just gone
		return hosts.Route{}
	}
	l := lowering{work: hl.source.begin(run, hl.key.proxy, use.Route)}
	l.settings = l.config.defaults
	name := hosts.RuleName(use.Route, 0, 0) + "/host"
	for place := range l.placesOf(hl.key.name, h) {
		add := func(rank uint64, spec route.Spec) {
			spec.Name, spec.Filters = name+"/"+spec.Name, spec.Filters.Then(route.Filters{ResponseHeaders: l.config.hstsFor(place.port)})
			l.add(place, rank, spec)
		}
		if h.closed {
			add(hosts.GuardRank, answer("closed", route.Match{}, http.StatusServiceUnavailable))
			continue
		}
		l.guardClients(h, place.port, add)
		if h.guarded {
			add(hosts.GuardRank, answer("dot-segments", route.Match{Path: route.Path{Type: route.PathRegex, Value: hiddenDotSegment}}, http.StatusBadRequest))
		}
		if h.appRoot.path != "" {
			add(hosts.HostRank, l.redirectToAppRoot(h.appRoot))
		}
		if l.isNginx() && hl.key.name == hosts.Any {
			add(hosts.PathRank(hosts.PrefixRank, len(healthPath))-1, l.healthy())
		}
		if l.isNginx() || hl.key.name == hosts.Any {
			add(hosts.NoMatchRank, l.noMatch())
		}
	}
	l.placeMisdirected(name, hl.key.name, h)
	l.placeTwin(name, hl.key.name, h)
	return l.route()
}

func answer(name string, match route.Match, status int) route.Spec {
	return route.Spec{Name: name, Match: match, Response: &route.Response{Status: status}}
}

const healthPath = "/healthz"

// healthy answers the load balancers that probe ingress-nginx. Knative's prober would take that for its host being served.
func (l *lowering) healthy() route.Spec {
	notKnative := route.ValueMatch{Name: "k-network-probe", Type: route.ValuePresent, Invert: true}
	spec := answer("healthz", route.Match{Path: route.Path{Type: route.PathExact, Value: healthPath}, Headers: []route.ValueMatch{notKnative}}, http.StatusOK)
	spec.Filters.Configs = l.config.unguarded
	return spec
}

func (l *lowering) noMatch() route.Spec {
	if l.Options.Ingress.DefaultBackend == "" {
		return answer("no-match", route.Match{}, http.StatusNotFound)
	}
	return route.Spec{Name: "no-match", Backends: []route.Backend{{Cluster: l.config.defaultBackend}}}
}

// placeMisdirected sends those away who ask for a host with a table of its own on a connection to another.
func (l *lowering) placeMisdirected(name, hostname string, h *host) {
	if !h.hasOwnTable() {
		return
	}
	for place := range l.placesOf(hostname, &host{aliases: h.aliases}) {
		if place.port.tls {
			l.add(place, hosts.GuardRank+1, answer(name+"/misdirected", route.Match{}, http.StatusMisdirectedRequest))
		}
	}
}
