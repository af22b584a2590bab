package filter

import (
	"strconv"
	"strings"

	xdsmatcherv3 "github.com/cncf/xds/go/xds/type/matcher/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"

	"github.com/xdskit/xdskit/cluster"
)

// PluginMatch picks requests. Each list that is not empty must have an entry that matches.
type PluginMatch struct {
	// Routes are what their names start with or, after a "/", hold.
	Routes []string
	// Hostnames are in lower case, and may start or end with "*".
	Hostnames []string
	// Services have a host, and a port unless any will do.
	Services []cluster.Name
}

// TakesAll reports whether it has no conditions.
func (m PluginMatch) TakesAll() bool { return len(m.Routes)+len(m.Hostnames)+len(m.Services) == 0 }

// build returns nil if it has no conditions.
func (m PluginMatch) build() *predicate {
	if m.TakesAll() {
		return nil
	}
	var routes, hostnames, services, all []*predicate
	for _, part := range m.Routes {
		if strings.HasPrefix(part, "/") {
			routes = append(routes, routedBy("route_name", "contains", part))
		} else {
			routes = append(routes, routedBy("route_name", "startsWith", part))
		}
	}
	for _, pattern := range m.Hostnames {
		hostnames = append(hostnames, hostIs(pattern)...)
	}
	for _, service := range m.Services {
		both := []*predicate{routedBy("cluster_name", "endsWith", "|"+service.Host)}
		if service.Port != 0 {
			both = append(both, routedBy("cluster_name", "startsWith", "outbound|"+strconv.Itoa(int(service.Port))+"|"))
		}
		services = append(services, allOf(both...))
	}
	for _, alternatives := range [][]*predicate{routes, hostnames, services} {
		if len(alternatives) > 0 {
			all = append(all, anyOf(alternatives...))
		}
	}
	return allOf(all...)
}

func authorityMatches(text *xdsmatcherv3.StringMatcher) *predicate {
	return inputMatches(&matcherv3.HttpRequestHeaderMatchInput{HeaderName: ":authority"}, text)
}

// hostIs takes each spelling that routing does: in any case, with a final dot, and with a port.
func hostIs(pattern string) []*predicate {
	var tests []*xdsmatcherv3.StringMatcher
	switch suffix, isSuffix := strings.CutPrefix(pattern, "*"); {
	case isSuffix:
		for _, spelling := range []string{suffix, suffix + "."} {
			tests = append(tests,
				&xdsmatcherv3.StringMatcher{MatchPattern: &xdsmatcherv3.StringMatcher_Suffix{Suffix: spelling}},
				&xdsmatcherv3.StringMatcher{MatchPattern: &xdsmatcherv3.StringMatcher_Contains{Contains: spelling + ":"}})
		}
	case strings.HasSuffix(pattern, "*"):
		tests = append(tests, &xdsmatcherv3.StringMatcher{MatchPattern: &xdsmatcherv3.StringMatcher_Prefix{Prefix: strings.TrimSuffix(pattern, "*")}})
	default:
		for _, spelling := range []string{pattern, pattern + "."} {
			tests = append(tests,
				&xdsmatcherv3.StringMatcher{MatchPattern: &xdsmatcherv3.StringMatcher_Exact{Exact: spelling}},
				&xdsmatcherv3.StringMatcher{MatchPattern: &xdsmatcherv3.StringMatcher_Prefix{Prefix: spelling + ":"}})
		}
	}
	predicates := make([]*predicate, len(tests))
	for i, test := range tests {
		test.IgnoreCase = true
		predicates[i] = authorityMatches(test)
	}
	return predicates
}

// hostIsMalformed finds a Host such as "a.test:.b.test:80", which [hostIs] and routing would read differently.
func hostIsMalformed() *predicate {
	wellFormed := &xdsmatcherv3.RegexMatcher{
		EngineType: &xdsmatcherv3.RegexMatcher_GoogleRe2{GoogleRe2: &xdsmatcherv3.RegexMatcher_GoogleRE2{}},
		Regex:      `(?:\[[0-9A-Fa-f:.]+\]|[^:\[\]]*)(?::\d*)?`,
	}
	return not(authorityMatches(&xdsmatcherv3.StringMatcher{MatchPattern: &xdsmatcherv3.StringMatcher_SafeRegex{SafeRegex: wellFormed}}))
}
