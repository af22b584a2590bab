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
	for _, b := range s.Backends {
		if b.resolved() {
			alone := s
			alone.Backends = []Backend{b}
			alone.Match.Cookies = append(slices.Clip(s.Match.Cookies), ValueMatch{Name: s.BackendCookie.Name, Value: b.mark()})
			routes = append(routes, buildPerPrefixSwap(alone, site)...)
		}
	}
	return routes
}

// mark stands for a backend without telling clients its name.
func (b Backend) mark() string {
	sum := sha256.Sum256([]byte(b.Cluster.String()))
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
		setting := Filters{ResponseHeaders: &HeaderEdits{Add: []Header{{Name: "set-cookie", Value: c.Name + "=" + b.mark() + attributes}}}}
		marked[i].Filters = new(Filters{}.forBackend(b).Then(setting))
	}
	return marked
}
