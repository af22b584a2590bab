package ingress

import (
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// An objectLowering gives the rules of one Ingress.
type objectLowering struct {
	source *Source
	proxy  proxyID
	object *object
}

// A lowering gathers the rules of an Ingress, or of a host.
type lowering struct {
	work
	object   *object
	settings *settings
	placed   []hosts.Placed
	// weight is that of the rules so far.
	weight int
	// withPageRoute has the places that have their route for error pages.
	withPageRoute map[place]bool
}

// A place is one name of a host on one listener.
type place struct {
	port     *port
	site     hosts.SiteID
	hostname string
	// oneLabel says that the name is a wildcard that stands for one label.
	oneLabel bool
}

// A rule is one path in one place, while its route is put together.
type rule struct {
	*lowering
	place
	path *path
	host *host
	spec route.Spec
	// failed says that something that guards it could not be carried out.
	failed bool
}

// Lower implements [hosts.Lowering].
func (ol objectLowering) Lower(run *memo.Run, _ hosts.Use) hosts.Route {
	o := ol.object
	l := lowering{work: ol.source.begin(run, ol.proxy, o.Key), object: o, settings: o.settings, placed: make([]hosts.Placed, 0, len(o.paths))}
	l.foreseeAliases()
	for i := 0; i < len(o.paths) && !l.isTooLarge(); i++ {
		if p, h := l.servedPath(i); h != nil {
			l.lowerPath(p, h)
		}
	}
	if l.isTooLarge() {
		l.refuseAll()
	}
	lowered := l.route()
	lowered.Created = o.Created
	return lowered
}

// servedPath returns a nil host for a path that the Ingress has lost.
func (l *lowering) servedPath(i int) (*path, *host) {
	p := &l.object.paths[i]
	if h := l.hosts.Get(l.run, hostKey{l.id, p.host}); h != nil && !h.losers[pathID{l.object.Key, p.index}] {
		return p, h
	}
	return p, nil
}

func (l *lowering) route() hosts.Route {
	return hosts.Route{Placed: l.placed, Problems: l.problems.Problems}
}

// placesOf yields all in which a host serves HTTP.
func (l *lowering) placesOf(name string, h *host) iter.Seq[place] {
	return func(yield func(place) bool) {
		for i := range 1 + len(h.aliases) {
			at := place{hostname: name, oneLabel: strings.HasPrefix(name, "*.")}
			if i > 0 {
				at = place{hostname: h.aliases[i-1]}
			}
			for j := range l.config.ports {
				at.port = &l.config.ports[j]
				if at.site = l.siteOf(at.port, at.hostname, h); at.site != (hosts.SiteID{}) && !yield(at) {
					return
				}
			}
		}
	}
}

// siteOf returns zero where a host serves no HTTP. As in nginx, the server name picks only the
// certificate, so all hosts but those that check their clients share a TLS port's routes.
func (l *lowering) siteOf(p *port, hostname string, h *host) hosts.SiteID {
	switch {
	case !p.tls:
		return p.shared
	case h.passthrough != nil:
		return hosts.SiteID{}
	case h.hasOwnTable():
		return p.siteOf(hostname)
	case l.Table.ServesTLS(l.run, hosts.Port{Proxy: l.id.Value(), Number: p.number}):
		return p.shared
	}
	return hosts.SiteID{}
}

func (l *lowering) add(at place, rank uint64, spec route.Spec) {
	if at.oneLabel {
		spec.Match.Headers = append(slices.Clip(spec.Match.Headers), hosts.OneLabel(at.hostname))
	}
	l.weight += hosts.Weight(&spec)
	l.placed = append(l.placed, hosts.Placed{Spec: spec, Site: at.site, Hostname: at.hostname, Rank: rank})
}

func (l *lowering) lowerPath(p *path, h *host) {
	match, rank, unusable := l.matchOf(p, h)
	if err := (route.Match{Path: match.Path}).Validate(); err != nil {
		l.problems.Invalid(p.at().Child("path"), model.Dropped, check.Unnamed(err))
		return
	}
	if unusable != nil {
		l.problems.Addf(p.at().Child("path"), model.InvalidValue, model.AnswersError, "%v; until it is RE2, all below %s is closed", unusable, match.Path.Value)
	}
	if h.closed {
		return
	}
	closed := unusable != nil || p.closed || l.settings.closed != Nothing || h.shut[l.object.Key]
	if l.minds(l.settings) || closed && l.isNginx() {
		match.Path = withEscapedSlashes(match.Path)
	}
	name := hosts.RuleName(l.object.Key, p.index, 0)
	for at := range l.placesOf(p.host, h) {
		r := rule{lowering: l, place: at, path: p, host: h, spec: route.Spec{Name: name, Match: match}, failed: closed}
		if r.lower(rank); l.isTooLarge() {
			return
		}
	}
}

// lower adds a rule's routes, in the order in which nginx would decide.
func (r *rule) lower(rank uint64) {
	match, name := r.spec.Match, r.spec.Name
	if !r.failed && !r.redirectToURL() && !r.redirectToHTTPS(rank) && !r.refusePlainHTTP() && !r.redirectByRewrite() {
		r.forward()
	}
	r.applyToAnyAnswer()
	if r.settings != r.config.defaults && !r.failed { // only what parts, each valid, do not allow together
		r.failed = r.problems.Invalid(r.path.at(), model.AnswersError, check.Unnamed(r.spec.Validate()))
	}
	switch {
	case r.failed:
		r.add(r.place, rank, answer(name, match, http.StatusServiceUnavailable))
	case len(r.spec.Backends) > 0 && r.settings.rpc != nil:
		r.addCalls(rank)
	case len(r.spec.Backends) > 0:
		r.addStreams(rank)
		r.addWithCanaries(rank)
	default:
		r.add(r.place, rank, r.spec)
	}
}

// narrowed returns a copy of the rule for the requests that also meet some conditions.
func (r *rule) narrowed(suffix string, conditions ...route.ValueMatch) *rule {
	copied := *r
	copied.spec.Name, copied.spec.Match.Headers = r.spec.Name+suffix, slices.Concat(r.spec.Match.Headers, conditions)
	return &copied
}

// applyToAnyAnswer adds what a redirect has too.
func (r *rule) applyToAnyAnswer() {
	r.applyHeaders()
	r.applyTelemetry()
}

func (r *rule) forward() {
	r.applyTimeouts()
	r.applyRewrite()
	r.applyBody()
	r.applyCORS()
	r.applyLimits()
	r.applyAddresses()
	r.applyBasicAuth()
	r.applyExternalAuth()
	r.applyClientHeaders()
	r.applyErrorPages()
	r.applyMirror()
	r.applyAffinity(&r.spec, &r.settings.balancing)
	r.spec.Backends = r.backendsOf(ownedPath{r.object, r.path}, r.fallback())
}

// fail closes the rule over one of its annotations.
func (r *rule) fail(name string, refusal *report.Refusal) {
	r.failed = r.problems.Refused(r.settings.at(name), model.AnswersError, refusal) || r.failed
}

// skip reports an annotation that does nothing for the rule.
func (r *rule) skip(name string, refusal *report.Refusal) {
	r.problems.Refused(r.settings.at(name), model.Ignored, refusal)
}

func invalid(err error) *report.Refusal {
	if err == nil {
		return nil
	}
	return report.Refuse(model.InvalidValue, "%v", err)
}

// use gives the rule a filter's settings, unless they are zero.
func (r *rule) use(config route.FilterConfig) {
	if config != (route.FilterConfig{}) {
		r.spec.Filters.Configs = append(r.spec.Filters.Configs, config)
	}
}

// override gives the rule a filter's settings, or none, in place of those of its route table.
func (r *rule) override(table, own route.FilterConfig) {
	switch own {
	case table:
	case route.FilterConfig{}:
		r.use(filter.Off(table.Filter()))
	default:
		r.use(own)
	}
}

func (r *rule) edit(request, response *route.HeaderEdits) {
	if request != nil || response != nil {
		r.spec.Filters = r.spec.Filters.Then(route.Filters{RequestHeaders: request, ResponseHeaders: response})
	}
}

func (p *path) startsWithAny(starts []string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(p.text, start) })
}
