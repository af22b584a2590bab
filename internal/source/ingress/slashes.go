package ingress

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/route"
)

// nginx read "%2F" as a slash when it matched a path, and a backend may do so too. Envoy
// does not, so such a spelling must not lead around a guard.
const anySlash = `(?:(?:/|%2[fF])+)`

// hiddenDotSegment finds a "." or ".." beside an escaped slash, which Envoy does not resolve.
const hiddenDotSegment = `.*(?:%2[fF]\.\.?(?:/|%2[fF]|$)|/\.\.?%2[fF]).*`

// isGuarded reports whether an Ingress's own annotations keep some clients out.
func (s *settings) isGuarded() bool {
	return s.closed != Nothing || s.has("auth-type", "auth-url", "allowlist-source-range", "whitelist-source-range", "denylist-source-range")
}

// minds reports whether it matters by which spelling an Ingress's paths are asked for.
func (w *work) minds(s *settings) bool {
	standard := &w.config.defaults.addresses
	return w.isNginx() && (s.isGuarded() || w.config.globalAuth != route.FilterConfig{} || len(standard.allow)+len(standard.deny) > 0)
}

// withEscapedSlashes widens a guarded path to the spellings of it that would else go to a wider one.
func withEscapedSlashes(p route.Path) route.Path {
	pattern := p.Value
	switch {
	case p.Type == route.PathRegex:
	case strings.Trim(p.Value, "/") == "" || strings.ContainsAny(p.Value, "%\"<>^`{|}"): // Envoy respells these
		return p
	case p.Type == route.PathPrefix:
		pattern = quotePath(strings.TrimSuffix(p.Value, "/")) + "(?:/.*)?"
	case p.Type == route.PathTextPrefix:
		pattern = quotePath(p.Value) + ".*"
	default:
		pattern = quotePath(p.Value)
	}
	if p.IgnoreCase {
		pattern = "(?i)" + pattern
	}
	pattern = regexToken.ReplaceAllStringFunc(pattern, func(token string) string {
		if token == "/" || token == `\/` {
			return anySlash
		}
		return token
	})
	if _, err := check.Regex(pattern); err != nil { // too long
		return p
	}
	return route.Path{Type: route.PathRegex, Value: pattern}
}

// quotePath returns the expression for a path, in which each reserved character may also be escaped.
func quotePath(path string) string {
	var pattern strings.Builder
	for _, c := range path {
		if quoted := regexp.QuoteMeta(string(c)); strings.ContainsRune("!$&'()*+,;=:@[]", c) {
			fmt.Fprintf(&pattern, "(?:%s|(?i:%%%X))", quoted, c)
		} else {
			pattern.WriteString(quoted)
		}
	}
	return pattern.String()
}

// regexToken finds the slashes of an expression, and the quotes, escapes and classes in which one is left alone.
var regexToken = regexp.MustCompile(`\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|/`)
