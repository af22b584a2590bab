package explain

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"
)

// A place is a route with all that surrounds it. Host and route are nil if none matched.
type place struct {
	filters []*hcmv3.HttpFilter
	table   *routev3.RouteConfiguration
	host    *routev3.VirtualHost
	route   *routev3.Route
}

func (w *walk) route(table *routev3.RouteConfiguration, filters []*hcmv3.HttpFilter) {
	at, hostname := place{filters: filters, table: table}, strings.ToLower(w.request.headers[":authority"])
	if table.GetIgnorePortInHostMatching() {
		hostname, _ = splitPort(hostname)
	}
	if at.host = findHost(table, hostname); at.host == nil {
		w.answerUnrouted(at, Outcome{Action: Answers, Status: http.StatusNotFound, Why: "no host has the name " + hostname})
		w.missHosts(table, hostname)
		return
	}
	if w.Host = at.host.Name; w.request.headers[forwardedProto] == "" {
		w.answerUnrouted(at, Outcome{Action: Answers, Status: http.StatusNotFound, Why: "Envoy routes no request whose X-Forwarded-Proto is empty"})
		return
	}
	if at.host.RequireTls == routev3.VirtualHost_ALL && w.request.headers[forwardedProto] != "https" {
		location := "https://" + w.request.headers[":authority"] + w.request.headers[":path"]
		w.answerUnrouted(at, Outcome{Action: Redirects, Status: http.StatusMovedPermanently, Location: location, Why: "the host is served only by HTTPS"})
		return
	}
	// Envoy draws one number for a request, and holds it against the fraction of each route in turn.
	taken := 0.0
	for _, at.route = range at.host.Routes {
		if upTo := fractionOf(at.route.Match.GetRuntimeFraction().GetDefaultValue(), 1); upTo > taken && len(w.failures(at.route.Match)) == 0 {
			w.follow(at, upTo-taken)
			if taken = upTo; taken >= 1 {
				break
			}
		}
	}
	if taken == 0 {
		w.answerUnrouted(place{filters, table, at.host, nil}, Outcome{Action: Answers, Status: http.StatusNotFound, Why: "no rule of the host matches"})
	}
	if taken == 0 || isLastResort(w.Outcomes[0].Route) {
		w.missRoutes(at.host)
		if slices.Contains(at.host.Domains, "*") {
			w.missHosts(table, hostname)
		}
	}
}

// isLastResort is true of the routes that take what nothing else does.
func isLastResort(route string) bool {
	return strings.HasSuffix(route, "/host/no-match") || route == "unknown-host" || route == "passthrough"
}

func fractionOf(percent *typev3.FractionalPercent, unset float64) float64 {
	if percent == nil {
		return unset
	}
	return min(1, float64(percent.Numerator)/[...]float64{100, 10_000, 1_000_000}[percent.Denominator])
}

// findHost prefers an exact name, then the longest suffix, then the longest prefix.
func findHost(table *routev3.RouteConfiguration, hostname string) (best *routev3.VirtualHost) {
	const suffixRank = 1 << 16
	bestRank := 0
	for _, host := range table.GetVirtualHosts() {
		for _, domain := range host.Domains {
			domain, rank := strings.ToLower(domain), 0
			switch fixed := strings.Trim(domain, "*"); {
			case domain == hostname:
				return host
			case domain == "*":
				rank = 1
			case len(hostname) <= len(fixed):
			case domain[0] == '*' && strings.HasSuffix(hostname, fixed):
				rank = suffixRank + len(domain)
			case domain[len(domain)-1] == '*' && strings.HasPrefix(hostname, fixed):
				rank = len(domain)
			}
			if rank > bestRank {
				best, bestRank = host, rank
			}
		}
	}
	return best
}

// failures returns the conditions of a match that the request does not meet.
func (w *walk) failures(match *routev3.RouteMatch) (failed []string) {
	if want, matches := w.matchPath(match); !matches {
		failed = append(failed, "the path must "+want)
	}
	for _, header := range match.Headers {
		if !w.matchesHeader(header) {
			subject := map[string]string{":method": "method", ":authority": "host", ":path": "path with its query", ":scheme": "scheme"}[header.Name]
			if subject == "" {
				subject = "header " + header.Name
			}
			must := "must"
			if header.InvertMatch {
				must = "must not"
			}
			failed = append(failed, fmt.Sprintf("the %s %s %s", subject, must, describe(header.GetStringMatch())))
		}
	}
	for _, param := range match.QueryParameters {
		if value, found := w.request.param(param.Name); !found || param.GetStringMatch() != nil && !w.matchesText(param.GetStringMatch(), value) {
			failed = append(failed, "the query parameter "+param.Name+" must "+describe(param.GetStringMatch()))
		}
	}
	for _, cookie := range match.Cookies {
		if value, found := w.request.cookie(cookie.Name); (found && w.matchesText(cookie.StringMatch, value)) == cookie.InvertMatch {
			failed = append(failed, "the cookie "+cookie.Name+" must "+describe(cookie.StringMatch))
		}
	}
	if match.TlsContext.GetPresented().GetValue() || match.TlsContext.GetValidated().GetValue() {
		failed = append(failed, "the client must show a certificate")
	}
	return failed
}

func (w *walk) matchPath(match *routev3.RouteMatch) (want string, matches bool) {
	path, _ := w.request.path()
	fold := func(text string) string { return text }
	if match.CaseSensitive != nil && !match.CaseSensitive.Value {
		fold = strings.ToLower
	}
	switch specifier := match.PathSpecifier.(type) {
	case *routev3.RouteMatch_Path:
		return "be " + specifier.Path, fold(path) == fold(specifier.Path)
	case *routev3.RouteMatch_Prefix:
		return "start with " + specifier.Prefix, strings.HasPrefix(fold(path), fold(specifier.Prefix))
	case *routev3.RouteMatch_PathSeparatedPrefix:
		return "be " + specifier.PathSeparatedPrefix + " or lie below it", strings.HasPrefix(fold(path)+"/", fold(specifier.PathSeparatedPrefix)+"/")
	case *routev3.RouteMatch_SafeRegex:
		return "match " + specifier.SafeRegex.Regex, w.matchesWhole(specifier.SafeRegex.Regex, path)
	}
	return "be of a kind that cannot be explained", false
}

func (w *walk) matchesHeader(header *routev3.HeaderMatcher) bool {
	value, found := w.request.headers[header.Name]
	switch text := header.GetStringMatch(); {
	case text == nil:
		return found != header.InvertMatch
	case !found && !header.TreatMissingHeaderAsEmpty:
		return false
	default:
		return w.matchesText(text, value) != header.InvertMatch
	}
}

func (w *walk) matchesText(matcher *matcherv3.StringMatcher, text string) bool {
	if pattern := matcher.GetSafeRegex(); pattern != nil {
		return w.matchesWhole(pattern.Regex, text)
	}
	want := matcher.GetExact() + matcher.GetPrefix() + matcher.GetSuffix() + matcher.GetContains()
	if matcher.IgnoreCase {
		text, want = strings.ToLower(text), strings.ToLower(want)
	}
	switch matcher.MatchPattern.(type) {
	case *matcherv3.StringMatcher_Prefix:
		return strings.HasPrefix(text, want)
	case *matcherv3.StringMatcher_Suffix:
		return strings.HasSuffix(text, want)
	case *matcherv3.StringMatcher_Contains:
		return strings.Contains(text, want)
	}
	return text == want
}

func describe(matcher *matcherv3.StringMatcher) string {
	switch {
	case matcher == nil:
		return "be there"
	case matcher.GetSafeRegex() != nil:
		return "match " + matcher.GetSafeRegex().Regex
	case matcher.GetPrefix() != "":
		return "start with " + matcher.GetPrefix()
	}
	return "be " + cmp.Or(matcher.GetExact(), "empty")
}

func (w *walk) matchesWhole(pattern, text string) bool {
	found := w.compile(pattern, true).FindStringIndex(text)
	return found != nil && found[0] == 0 && found[1] == len(text)
}

// compile gives a pattern that matches nothing for one that Go cannot read. Translation lets none through.
func (w *walk) compile(pattern string, longest bool) *regexp.Regexp {
	key := fmt.Sprint(longest, pattern)
	if w.patterns[key] == nil {
		compiled, err := regexp.Compile(pattern)
		if err != nil {
			compiled = regexp.MustCompile(`[^\s\S]`)
		}
		if w.patterns[key] = compiled; longest {
			compiled.Longest()
		}
	}
	return w.patterns[key]
}
