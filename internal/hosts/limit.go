package hosts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// MaxRoutes limits what one object multiplies into on one proxy. Each route counts by its [Weight].
const MaxRoutes = 100_000

// bytesPerRoute is about the size of a plain route. That much text counts as one more.
const bytesPerRoute = 256

// Weight counts a route once for each backend, once more for each mirror and header edit, and for its long texts.
func Weight(rule *route.Spec) int {
	weight := max(len(rule.Backends), 1) + FilterWeight(&rule.Filters) + MatchWeight(&rule.Match)
	if rule.Response != nil {
		weight += TextWeight(rule.Response.Body)
	}
	for i := range rule.Backends {
		weight += FilterWeight(rule.Backends[i].Filters)
	}
	return weight
}

// FilterWeight is what filters, which may be nil, add to a [Weight].
func FilterWeight(filters *route.Filters) int {
	if filters == nil {
		return 0
	}
	weight := len(filters.Mirrors)
	for _, edits := range [...]*route.HeaderEdits{filters.RequestHeaders, filters.ResponseHeaders} {
		if edits != nil {
			weight += headersWeight(edits.Set) + headersWeight(edits.Add) + headersWeight(edits.Default) + len(edits.Remove)
		}
	}
	return weight
}

func headersWeight(headers []route.Header) (weight int) {
	for _, h := range headers {
		weight += 1 + TextWeight(h.Value)
	}
	return weight
}

// TextWeight is what a text adds to a [Weight].
func TextWeight(text string) int { return len(text) / bytesPerRoute }

// MatchWeight is what a match adds to a [Weight].
func MatchWeight(match *route.Match) int {
	size := len(match.Path.Value)
	for _, conditions := range [...][]route.ValueMatch{match.Headers, match.QueryParams, match.Cookies} {
		for _, condition := range conditions {
			size += len(condition.Name) + len(condition.Value)
		}
	}
	return size / bytesPerRoute
}

// TooManyRoutes returns the problem of an object that is past [MaxRoutes].
func TooManyRoutes(object model.Key, effect model.Effect) model.Problem {
	field := "spec.rules"
	switch object.GroupKind() {
	case kind.NeutralRoute:
		field = "rules"
	case kind.VirtualService:
		field = "spec"
	}
	message := fmt.Sprintf("its hosts, matches, backends and header edits multiply into more than %d routes; split it into several objects", MaxRoutes)
	return model.Problem{Object: object, Field: field, Reason: model.InvalidValue, Effect: effect, Message: message}
}

// OnHosts returns a route as it is served on some number of virtual hosts. Past [MaxRoutes] its rules
// are dropped or, if any may keep clients out, give way to one that closes all that they span.
func (r Route) OnHosts(count int, object model.Key) Route {
	if r.KeepsOrder { // a VirtualService is limited at its source, for the mesh too
		return r
	}
	weight := 0
	for i := range r.Rules {
		weight += Weight(&r.Rules[i])
	}
	for i := range r.Streams {
		weight += len(r.Streams[i].Forward.Backends)
	}
	if weight <= 1 || weight <= MaxRoutes/max(count, 1) { // one route on each host is no product
		return r
	}
	refused, effect := Route{Created: r.Created, LostMatches: true}, model.Dropped
	if slices.ContainsFunc(r.Rules, mayGuard) {
		var span Span
		for i := range r.Rules {
			span.Add(r.Rules[i].Match.Path, r.rankOf(i))
		}
		refused.Rules = []route.Spec{Closed(route.Spec{Name: RuleName(object, 0, 0), Match: span.Match()})}
		refused.Ranks, effect = []uint64{span.Rank}, model.AnswersError
	}
	for _, stream := range r.Streams {
		refused.Streams = append(refused.Streams, Stream{Match: stream.Match, Forward: listener.Forward{Backends: []listener.Backend{{}}}})
		effect = model.AnswersError
	}
	refused.Problems = append(slices.Clip(r.Problems), TooManyRoutes(object, effect))
	return refused
}

func (r Route) rankOf(i int) uint64 {
	if r.Ranks != nil {
		return r.Ranks[i]
	}
	return r.Rules[i].Match.Specificity()
}

// mayGuard holds for a rule that does not simply forward.
func mayGuard(rule route.Spec) bool {
	hasFilter := func(b route.Backend) bool { return b.Filters != nil && len(b.Filters.Configs) > 0 }
	return len(rule.Backends) == 0 || len(rule.Filters.Configs) > 0 || slices.ContainsFunc(rule.Backends, hasFilter)
}

// Span is the least that one route must match, and the rank that it needs, to take every request of some others.
type Span struct {
	Rank       uint64
	prefix     string
	ignoreCase bool
}

// Add widens the span to one more path.
func (s *Span) Add(path route.Path, rank uint64) {
	start := strings.TrimSuffix(path.Value, "/")
	if path.Type == route.PathRegex || start == "" {
		start = "/"
	}
	if s.prefix == "" {
		s.prefix = start
	}
	for !strings.HasPrefix(start, s.prefix) && len(s.prefix) > 1 {
		s.prefix = s.prefix[:len(s.prefix)-1]
	}
	s.Rank, s.ignoreCase = max(s.Rank, rank), s.ignoreCase || path.IgnoreCase
}

// Match returns that of the whole span.
func (s *Span) Match() route.Match {
	// Half of an escape would not match the character that Envoy decodes it to.
	prefix, _, _ := strings.Cut(s.prefix, "%")
	return route.Match{Path: route.Path{Type: route.PathTextPrefix, Value: cmp.Or(prefix, "/"), IgnoreCase: s.ignoreCase}}
}
