package route

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"time"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
)

// buildReturning returns the routes of the clients that have a spec's BackendCookie.
func buildReturning(s Spec, site Site) []*routev3.Route {
	var routes []*routev3.Route
	for i, b := range s.Backends {
		if b.resolved() {
			alone := s
			alone.Backends = []Backend{b}
			alone.Match.Cookies = append(slices.Clip(s.Match.Cookies), ValueMatch{Name: s.BackendCookie.Name, Value: markOf(s.Backends, i)})
			routes = append(routes, buildPerPrefixSwap(alone, site)...)
		}
	}
	return routes
}

// markOf stands for a backend without telling clients its name. Several may have one
// cluster, and differ in their filters.
func markOf(backends []Backend, i int) string {
	name := backends[i].Cluster.String()
	for _, earlier := range backends[:i] {
		if earlier.Cluster == backends[i].Cluster {
			name += "|again"
		}
	}
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:8])
}

// markBackends returns backends whose responses set the cookie.
func (c *Cookie) markBackends(backends []Backend) []Backend {
	attributes := "; HttpOnly"
	if c.Path != "" {
		attributes += "; Path=" + c.Path
	}
	if c.TTL != nil && *c.TTL > 0 {
		attributes += "; Max-Age=" + strconv.FormatInt(int64(*c.TTL/time.Second), 10)
	}
	for _, attribute := range c.Attributes {
		if attributes += "; " + attribute.Name; attribute.Value != "" {
			attributes += "=" + attribute.Value
		}
	}
	marked := slices.Clone(backends)
	for i, b := range marked {
		setting := Filters{ResponseHeaders: &HeaderEdits{Add: []Header{{Name: "set-cookie", Value: c.Name + "=" + markOf(backends, i) + attributes}}}}
		marked[i].Filters = new(Filters{}.forBackend(b).Then(setting))
	}
	return marked
}
