package hosts

import (
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// Any is the host name that covers all others.
const Any = "*"

// Wider returns the narrowest wildcard that covers a host name and more:
// "a.b.test" leads to "*.b.test", "*.test", Any and then "".
func Wider(hostname string) string {
	if hostname == Any {
		return ""
	}
	if _, parent, ok := strings.Cut(strings.TrimPrefix(hostname, "*."), "."); ok {
		return "*." + parent
	}
	return Any
}

// Covers reports whether outer matches every host that inner does.
func Covers(outer, inner string) bool {
	suffix, wildcard := strings.CutPrefix(outer, "*")
	return outer == inner || wildcard && strings.HasSuffix(inner, suffix)
}

// Intersect returns the hosts that both names match. Two names are either nested
// or disjoint.
func Intersect(a, b string) (both string, ok bool) {
	if Covers(a, b) {
		return b, true
	}
	return a, Covers(b, a)
}

// Hostnames returns a route's valid host names in lower case, or Any if it lists
// none. If all that it lists are invalid there are none: a typo must not widen a
// route to every host.
func Hostnames[S ~string](written []S, at *report.Field, problems *report.Report) []string {
	if len(written) == 0 {
		return []string{Any}
	}
	hostnames := make([]string, 0, len(written))
	for i, hostname := range written {
		if !problems.Invalid(at.Item(i), model.Dropped, check.HostPattern(string(hostname))) {
			hostnames = append(hostnames, strings.ToLower(string(hostname)))
		}
	}
	slices.Sort(hostnames)
	return slices.Compact(hostnames)
}
