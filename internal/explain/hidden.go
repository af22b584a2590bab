package explain

import (
	"cmp"
	"fmt"
	"maps"
	"regexp/syntax"
	"slices"
	"strings"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// maxCombined is the number of a route's conditions up to which every subset is looked up.
const maxCombined = 6

// Reach gathers which rules some request can match, on any host of any proxy. It takes time
// in proportion to the routes: each looks up the few forms of match that could cover its own.
type Reach struct {
	sources Sources
	// hiders has the route that hides each match so far, or "" once it is known to be reached.
	hiders map[routeOf]string
}

type routeOf struct{ name, cluster string }

// NewReach returns one that has seen no proxy.
func NewReach(sources Sources) *Reach { return &Reach{sources, map[routeOf]string{}} }

// Add looks at the routes of a proxy in a cluster.
func (r *Reach) Add(result *translate.Result, cluster string) {
	for _, table := range result.Routes() {
		for _, host := range table.VirtualHosts {
			r.addHost(host, cluster)
		}
	}
}

func (r *Reach) addHost(host *routev3.VirtualHost, cluster string) {
	earlier := map[cover]int{}
	for i, route := range host.Routes {
		own, conditions := pathOf(route.Match), conditionsOf(route.Match)
		if isWritten(route.Name) {
			key, hider := routeOf{matchOf(route.Name), cluster}, ""
			if first, isHidden := firstCover(earlier, own, conditions); isHidden {
				hider = host.Routes[first].Name
			}
			if _, seen := r.hiders[key]; !seen || hider == "" {
				r.hiders[key] = hider
			}
		}
		all := cover{own, strings.Join(conditions, "")}
		if _, taken := earlier[all]; !taken && route.Match.RuntimeFraction == nil {
			earlier[all] = i
		}
	}
}

// Problems returns one for each match that no request reaches, in no order.
func (r *Reach) Problems() (problems []model.Problem) {
	hiders := map[Source]string{}
	all := r.withCutOff()
	for _, route := range slices.SortedFunc(maps.Keys(all), func(a, b routeOf) int { return strings.Compare(a.name, b.name) }) {
		source, _ := r.sources.Of(route.name, route.cluster)
		hider := all[route]
		if other, found := r.sources.Of(hider, route.cluster); found && r.maySpareSome(other, hider, source) {
			hider = ""
		} else if found {
			hider = other.String()
		}
		if _, seen := hiders[source]; !seen || hider == "" { // one field can stand behind several routes
			hiders[source] = hider
		}
	}
	for source, hider := range hiders {
		if hider != "" && source.Field != "" && source.Field != defaultBackendField { // a last resort is not meant to be reached
			problems = append(problems, model.Problem{
				Object: source.Object, Field: source.Field, File: source.File, Line: source.Line, Reason: model.Unreachable, Effect: model.Ignored,
				Message: fmt.Sprintf("it can never match, as %s takes all of its requests first; remove it, or narrow that one", hider),
			})
		}
	}
	return problems
}

// A cover is a match in a form that can be looked up.
type cover struct {
	pathMatch
	conditions string
}

type pathMatch struct {
	kind pathKind
	// text is in lower case where the case is ignored.
	text       string
	ignoreCase bool
	// start is what all paths of an expression start with.
	start string
}

type pathKind uint8

const (
	exact pathKind = iota
	segments
	prefix
	expression
)

func pathOf(match *routev3.RouteMatch) pathMatch {
	own := pathMatch{kind: prefix, text: match.GetPrefix(), ignoreCase: match.CaseSensitive != nil && !match.CaseSensitive.Value}
	switch {
	case match.GetPath() != "":
		own.kind, own.text = exact, match.GetPath()
	case match.GetPathSeparatedPrefix() != "":
		own.kind, own.text = segments, match.GetPathSeparatedPrefix()
	case match.GetSafeRegex() != nil:
		own = expressionOf(match.GetSafeRegex().Regex)
	}
	if own.ignoreCase {
		own.text, own.start = strings.ToLower(own.text), strings.ToLower(own.start)
	}
	return own
}

// expressionOf sees through those that are plain text, or that and ".*".
func expressionOf(pattern string) pathMatch {
	own := pathMatch{kind: expression, text: pattern, start: "/"}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return own
	}
	parts := []*syntax.Regexp{parsed}
	if parsed.Op == syntax.OpConcat {
		parts = slices.DeleteFunc(parsed.Sub, func(part *syntax.Regexp) bool { return part.Op == syntax.OpBeginText })
	}
	var plain pathMatch
	if len(parts) > 0 && parts[0].Op == syntax.OpLiteral {
		plain, parts = pathMatch{text: string(parts[0].Rune), ignoreCase: parts[0].Flags&syntax.FoldCase != 0}, parts[1:]
	}
	for len(parts) > 0 && parts[len(parts)-1].Op == syntax.OpEndText {
		parts = parts[:len(parts)-1]
	}
	switch {
	case plain.text != "" && plain.text[0] != '/':
	case len(parts) == 0:
		return plain
	case len(parts) == 1 && parts[0].Op == syntax.OpStar && (parts[0].Sub[0].Op == syntax.OpAnyCharNotNL || parts[0].Sub[0].Op == syntax.OpAnyChar):
		plain.kind, plain.text = prefix, cmp.Or(plain.text, "/")
		return plain
	case !plain.ignoreCase && plain.text != "":
		own.start = plain.text
	}
	return own
}

// covers returns every path match that takes all the paths of this one, as far as their text can tell.
func (m pathMatch) covers() []pathMatch {
	all, known := []pathMatch{m}, m.text
	if m.kind == expression {
		known = m.start
	}
	add := func(kind pathKind, text string) {
		lower := strings.ToLower(text)
		if all = append(all, pathMatch{kind: kind, text: lower, ignoreCase: true}); !m.ignoreCase || lower == strings.ToUpper(text) {
			all = append(all, pathMatch{kind: kind, text: text})
		}
	}
	if m.kind == exact {
		add(exact, known)
	}
	for end := 1; end <= len(known); end++ {
		add(prefix, known[:end])
		if end < len(known) && known[end] == '/' || end == len(known) && m.kind <= segments {
			add(segments, known[:end])
		}
	}
	return all
}

// conditionsOf returns, in order, a text for each but the path.
func conditionsOf(match *routev3.RouteMatch) (conditions []string) {
	add := func(condition proto.Message) {
		packed := wire.Pack(condition)
		conditions = append(conditions, fmt.Sprintf("%s %q", packed.TypeUrl, packed.Value))
	}
	for _, header := range match.Headers {
		add(header)
	}
	for _, param := range match.QueryParameters {
		add(param)
	}
	for _, cookie := range match.Cookies {
		add(cookie)
	}
	if match.TlsContext != nil {
		add(match.TlsContext)
	}
	slices.Sort(conditions)
	return slices.Compact(conditions)
}

// firstCover returns the place of the first earlier route whose path is as wide, and whose conditions are among these.
func firstCover(earlier map[cover]int, path pathMatch, conditions []string) (first int, found bool) {
	subsets := []string{""}
	if len(conditions) > maxCombined {
		subsets = slices.Concat(subsets, conditions, []string{strings.Join(conditions, "")})
		conditions = nil
	}
	for _, condition := range conditions {
		for _, without := range subsets {
			subsets = append(subsets, without+condition)
		}
	}
	for _, wider := range path.covers() {
		for _, subset := range subsets {
			if at, covers := earlier[cover{wider, subset}]; covers && (!found || at < first) {
				first, found = at, true
			}
		}
	}
	return first, found
}
