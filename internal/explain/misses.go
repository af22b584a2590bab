package explain

import (
	"cmp"
	"slices"
	"strings"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/srds"
)

const maxMisses = 3

func (w *walk) missListeners() {
	var names []string
	for _, l := range w.listeners {
		names = append(names, l.Name)
	}
	w.missNames("listener", names, w.request.serverName)
}

func (w *walk) missHosts(table *routev3.RouteConfiguration, hostname string) {
	tables := []*routev3.RouteConfiguration{table}
	for scope := 0; w.scoped != "" && scope < srds.Count; scope++ {
		tables = append(tables, w.table(srds.Name(w.scoped, scope)))
	}
	var names []string
	for _, table := range tables {
		for _, host := range table.GetVirtualHosts() {
			if host.Domains[0] != "*" {
				names = append(names, host.Domains[0])
			}
		}
	}
	slices.Sort(names)
	w.missNames("host", slices.Compact(names), hostname)
}

// missNames puts a likely slip first, and then those that share most with a name at either end.
func (w *walk) missNames(what string, names []string, asked string) {
	slip := check.Nearest(asked, names...)
	likeness := func(name string) int {
		if name == slip {
			return 1 << 16
		}
		return commonStart(name, asked) + commonStart(reversed(name), reversed(asked))
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(likeness(b), likeness(a)) })
	for _, name := range names[:min(len(names), maxMisses)] {
		w.Misses = append(w.Misses, Miss{Name: what + " " + name})
	}
}

// missRoutes puts those first that fail the fewest conditions, and then those whose path is most like the request's.
func (w *walk) missRoutes(host *routev3.VirtualHost) {
	type candidate struct {
		route    string
		failures []string
		likeness int
	}
	path, _ := w.request.path()
	var candidates []candidate
	for _, r := range host.Routes {
		if failures := w.failures(r.Match); len(failures) > 0 && isWritten(r.Name) {
			written := r.Match.GetPath() + r.Match.GetPrefix() + r.Match.GetPathSeparatedPrefix() + r.Match.GetSafeRegex().GetRegex()
			likeness := commonStart(strings.ToLower(written), strings.ToLower(path))
			if _, matches := w.matchPath(r.Match); matches {
				likeness += len(path)
			}
			candidates = append(candidates, candidate{r.Name, failures, likeness})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(len(a.failures), len(b.failures)), cmp.Compare(b.likeness, a.likeness))
	})
	seen := map[string]bool{}
	for _, c := range candidates {
		if rule := matchOf(c.route); !seen[rule] && len(seen) < maxMisses {
			seen[rule], w.Misses = true, append(w.Misses, Miss{Route: c.route, Why: strings.Join(c.failures, ", and ")})
		}
	}
}

func commonStart(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func reversed(text string) string {
	bytes := []byte(text)
	slices.Reverse(bytes)
	return string(bytes)
}
