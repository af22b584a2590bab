package ingress

import (
	"net/http"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// These multiply the routes of other Ingresses too, and so have limits of their own.
const (
	maxAliases  = 1000
	maxCanaries = 100
)

func (l *lowering) isTooLarge() bool { return l.weight > hosts.MaxRoutes }

// foreseeAliases spares the work of reaching the limit, where the names of its hosts alone take an Ingress past it.
func (l *lowering) foreseeAliases() {
	if len(l.object.paths)*maxAliases <= hosts.MaxRoutes {
		return
	}
	least := 0
	for i := range l.object.paths {
		if _, h := l.servedPath(i); h != nil {
			least += 1 + len(h.aliases)
		}
	}
	if least > hosts.MaxRoutes {
		l.weight = least
	}
}

// refuseAll drops an Ingress's rules. Where they might have kept clients out, one on each host closes all that they span.
func (l *lowering) refuseAll() {
	l.placed = nil
	if !l.minds(l.settings) && !l.settings.isGuarded() && l.settings.closed == Nothing {
		l.problems.Problems = []model.Problem{hosts.TooManyRoutes(l.object.Key, model.Dropped)}
		return
	}
	l.problems.Problems = []model.Problem{hosts.TooManyRoutes(l.object.Key, model.AnswersError)}
	spans := map[string]*hosts.Span{}
	for i := range l.object.paths {
		if p, h := l.servedPath(i); h != nil {
			if spans[p.host] == nil {
				spans[p.host] = &hosts.Span{}
			}
			match, rank, _ := l.matchOf(p, h) // an unusable one has a prefix
			if (route.Match{Path: match.Path}).Validate() == nil {
				spans[p.host].Add(match.Path, rank)
			}
		}
	}
	for _, name := range l.object.hosts {
		if span := spans[name]; span != nil {
			match := route.Match{Path: withEscapedSlashes(span.Match().Path)}
			for at := range l.placesOf(name, l.hosts.Get(l.run, hostKey{l.id, name})) {
				l.add(at, span.Rank, answer(hosts.RuleName(l.object.Key, 0, 0), match, http.StatusServiceUnavailable))
			}
		}
	}
}
