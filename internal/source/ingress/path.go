package ingress

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

type pathKind uint8

const (
	// prefixPath goes by whole segments, and textPath by characters.
	prefixPath pathKind = iota
	textPath
	exactPath
	// regexPath is mostly Higress's. In ingress-nginx it is the host that makes its paths expressions.
	regexPath
	defaultPath
)

// A pathKey is equal for the paths of one host that claim the same requests.
type pathKey struct {
	kind       pathKind
	text       string
	conditions string
}

// normal ignores a prefix's trailing slash, as matching does.
func (k pathKey) normal() pathKey {
	if k.kind == prefixPath || k.kind == textPath && k.text == "/" {
		k.kind, k.text = prefixPath, strings.TrimSuffix(k.text, "/")
	}
	return k
}

// readPath reports false for one whose requests are not known.
func (r *reading) readPath(p *path, written *networkingv1.HTTPIngressPath) bool {
	if written.Path == "" && len(r.problems.Unread) > 0 && r.problems.TakeLost(p.at(), model.Dropped, "path") {
		return false
	}
	p.text, p.conditions = cmp.Or(written.Path, "/"), r.settings.matching.conditions
	switch ptr.Deref(written.PathType, networkingv1.PathTypeImplementationSpecific) {
	case networkingv1.PathTypeExact:
		p.kind = exactPath
	case networkingv1.PathTypePrefix:
		p.kind = prefixPath
	case networkingv1.PathTypeImplementationSpecific:
		p.kind = textPath
	default:
		r.problems.Addf(p.at().Child("pathType"), model.InvalidValue, model.AnswersError, "must be Exact, Prefix or ImplementationSpecific")
		p.kind, p.closed = textPath, true
	}
	isPlain := func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("/._-", c) }
	if r.config.strictPaths && p.kind != textPath && strings.TrimFunc(p.text, isPlain) != "" {
		r.problems.Addf(p.at().Child("path"), model.InvalidValue, model.AnswersError,
			"with strict-validate-path-type it may hold only letters, digits and /._-; use the type ImplementationSpecific")
		p.closed = true
	}
	if !r.isNginx() {
		r.settings.readAsHigress(p, written.PathType != nil)
	}
	if r.settings.matching.suspected && !isLiteral(strings.ReplaceAll(p.text, ".", "")) { // as text, it would leave its requests to a wider path
		p.kind = regexPath
	}
	return true
}

func (s *settings) readAsHigress(p *path, hasType bool) {
	target := s.rewrite.target
	switch {
	case s.matching.regex || s.matching.wholeRegex || target != "" && (!isLiteral(p.text) || strings.ContainsAny(target, `$\`)):
		p.kind = regexPath
	case !hasType:
		p.kind, p.text = prefixPath, cmp.Or(strings.TrimSuffix(strings.TrimSuffix(p.text, ".*"), "/*"), "/")
	case p.kind == textPath:
		p.kind = prefixPath
	}
}

func isLiteral(pattern string) bool { return !strings.ContainsAny(pattern, `\.+*?()|[]{}^$`) }

// makesRegexHost reports whether a path has ingress-nginx read all of its host's as expressions.
func (s *settings) makesRegexHost(p *path) bool {
	return p.kind != defaultPath && (s.matching.regex || s.rewrite.target != "" && s.rewrite.target != p.text)
}

// patternOf returns the expression for the whole of each path that a regular expression's rule takes.
func (l *lowering) patternOf(p *path) string {
	pattern, m := "(?:"+p.text+")", &l.settings.matching
	if l.isNginx() || m.ignoreCase {
		pattern = "(?i)" + pattern
	}
	if m.wholeRegex {
		return pattern
	}
	return pattern + ".*"
}

// matchOf returns a path's match and rank. An expression that Envoy cannot take gives the
// match of its literal start, and an error.
func (l *lowering) matchOf(p *path, h *host) (match route.Match, rank uint64, err error) {
	m := &l.settings.matching
	match = route.Match{Headers: m.headers, QueryParams: m.query}
	if len(m.methods) > 0 {
		match.Headers = append(slices.Clip(m.headers), route.ValueMatch{Name: ":method", Type: route.ValueRegex, Value: strings.Join(m.methods, "|")})
	}
	pathTypes := [...]route.PathType{textPath: route.PathTextPrefix, exactPath: route.PathExact, defaultPath: route.PathPrefix}
	match.Path = route.Path{Type: pathTypes[p.kind], Value: p.text, IgnoreCase: m.ignoreCase}
	switch {
	case p.kind == defaultPath:
		return route.Match{}, hosts.DefaultBackendRank, nil
	case p.kind == regexPath || h.regex:
		match.Path, err = l.regexPathOf(p)
	}
	return match, l.rankOf(p, h), err
}

func (l *lowering) regexPathOf(p *path) (route.Path, error) {
	ignoreCase := l.isNginx() || l.settings.matching.ignoreCase
	if l.isNginx() && isLiteral(p.text) { // the same, and cheaper
		return route.Path{Type: route.PathTextPrefix, Value: p.text, IgnoreCase: true}, nil
	}
	_, err := check.Regex(p.text) // alone too, or "a)(b" would pass
	_, wholeErr := check.Regex(l.patternOf(p))
	if err := cmp.Or(err, wholeErr); err != nil {
		return route.Path{Type: route.PathTextPrefix, Value: literalStart(p.text), IgnoreCase: ignoreCase}, err
	}
	return route.Path{Type: route.PathRegex, Value: l.patternOf(p)}, nil
}

// literalStart returns what every path that an expression matches starts with.
func literalStart(pattern string) string {
	pattern = strings.TrimPrefix(pattern, "^")
	end := strings.IndexFunc(pattern+"$", func(c rune) bool { return c <= ' ' || c > '~' || c == '#' || !isLiteral(string(c)) })
	if end > 0 && strings.ContainsAny(pattern[end:min(end+1, len(pattern))], "*?{") { // that makes the last character optional
		end--
	}
	if !strings.HasPrefix(pattern[:end], "/") || hasAlternatives(pattern) {
		return "/"
	}
	return pattern[:end]
}

// hasAlternatives reports a "|" outside all groups.
func hasAlternatives(pattern string) bool {
	depth := 0
	for _, c := range regexToken.ReplaceAllString(pattern, "") {
		depth += map[rune]int{'(': 1, ')': -1}[c]
		if c == '|' && depth <= 0 {
			return true
		}
	}
	return false
}

func (l *lowering) rankOf(p *path, h *host) uint64 {
	m, key := &l.settings.matching, p.normal()
	conditions := []int{len(m.methods), len(m.headers), len(m.query)}
	switch {
	case h.regex || l.isNginx() && key.kind == regexPath: // the longest text first, whatever its type
		return hosts.PathRank(hosts.PrefixRank, len(p.text), map[pathKind]int{exactPath: 2, prefixPath: 1}[p.kind])
	case key.kind == exactPath:
		return hosts.PathRank(hosts.ExactRank, len(key.text), conditions...)
	case key.kind == regexPath:
		return hosts.PathRank(hosts.RegexRank, len(key.text), conditions...)
	case key.text == "":
		return hosts.PathRank(hosts.RootRank, 0, conditions...)
	case key.kind == textPath:
		return hosts.PathRank(hosts.PrefixRank, len(key.text))
	case l.isNginx(): // it has "/a/" for the prefix "/a", which is longer than the text "/a"
		return hosts.PathRank(hosts.PrefixRank, len(key.text), 1)
	}
	return hosts.PathRank(hosts.PrefixRank, len(key.text), conditions...)
}
