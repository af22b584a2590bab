// Package route builds Envoy routes. Start with [Build].
//
// Every string in a spec is literal text, but for those that are named regular
// expressions or formats: none is read as a pattern or a format string.
//
// The builders are pure, and safe for concurrent use. They modify no spec, and their messages belong to
// the caller, but may share slices with the spec. Validate first: from an invalid spec they may give
// what Envoy refuses, or panic.
package route

import (
	"math"
	"net/http"
	"time"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
)

// Spec describes what happens to the requests that one match selects. They get
// Response if it is set, or else the redirect in Filters, or else go to Backends.
// With none of these they get a 500.
type Spec struct {
	Name     string
	Match    Match
	Response *Response
	Filters  Filters
	Backends []Backend
	// Timeout limits the time to the end of the response. Zero means no limit.
	Timeout time.Duration
	// IdleTimeout ends a request during which no bytes move. Nil means the listener's, and zero never.
	IdleTimeout *time.Duration
	Retry       *Retry
	// Hash is for backends that hash. All of its keys that a request has are combined.
	Hash []HashKey
	// HashBackends has Hash pick among Backends too, so that a client stays with one.
	HashBackends bool
	// BackendCookie, if set, tells each client which of Backends it got, and keeps it there
	// whatever becomes of the weights.
	BackendCookie *Cookie
	// RateLimits say under which names a rate limit filter counts each client's requests. They do
	// nothing where the listener has no such filter.
	RateLimits []RateLimit
	Tracing    *Tracing
	// StatPrefix, if set, has Envoy count the route's requests under that name.
	StatPrefix string
}

// Response is an answer that the proxy gives itself.
type Response struct {
	Status int
	// Body is at most 4096 bytes.
	Body string
}

// Backend takes a share of a route's requests.
type Backend struct {
	// Cluster is left zero for a backend that could not be resolved. Its share of
	// the requests gets a 500.
	Cluster cluster.Name
	// Weight is relative to the other backends'. If all are zero, they share equally.
	Weight uint32
	// Filters apply to this backend's share, after the route's own.
	Filters *Filters
}

// Validate reports all that would make Envoy refuse the route or fail its requests.
func (s Spec) Validate() error {
	var faults check.Faults
	if s.Name != "" {
		faults.Add("name", check.Name(s.Name))
	}
	faults.Add("match", s.Match.Validate())
	if s.Response != nil {
		faults.Require(s.Response.Status >= http.StatusOK && s.Response.Status <= 599, "response.status", "must be 200 to 599")
		faults.Require(len(s.Response.Body) <= check.MaxResponseBody, "response.body", "is longer than 4096 bytes")
		faults.Require(s.Filters.Redirect == nil, "response", "cannot be combined with a redirect")
	}
	answers := s.Response != nil || s.Filters.Redirect != nil
	faults.Require(!answers || len(s.Backends) == 0, "backends", "cannot be combined with a response or a redirect")
	faults.Add("filters", s.Filters.validate(s.Match))
	var totalWeight uint64
	for i, b := range s.Backends {
		faults.AddItem("backends", i, b.validate(s.Match))
		totalWeight += uint64(b.Weight)
	}
	faults.Require(totalWeight <= math.MaxUint32, "backends", "the weights add up to more than 4294967295; use smaller ones")
	faults.Add("timeout", check.Timeout(&s.Timeout))
	faults.Add("idleTimeout", check.Timeout(s.IdleTimeout))
	for i, limit := range s.RateLimits {
		faults.AddItem("rateLimits", i, limit.validate())
	}
	faults.Add("tracing", s.Tracing.validate())
	if s.Retry != nil {
		faults.Add("retry", s.Retry.Validate())
	}
	for i, key := range s.Hash {
		faults.AddItem("hash", i, key.Validate())
	}
	if s.BackendCookie != nil {
		faults.Add("backendCookie", s.BackendCookie.Validate())
	}
	if s.StatPrefix != "" {
		faults.Add("statPrefix", check.Name(s.StatPrefix))
	}
	return faults.Err()
}

func (b Backend) validate(match Match) error {
	var faults check.Faults
	if b.resolved() {
		faults.Add("cluster", b.Cluster.Validate())
	}
	if b.Filters != nil {
		faults.Add("filters", b.Filters.validate(match))
	}
	return faults.Err()
}

// Clusters returns the clusters that can get the route's requests or copies of
// them, and those that its filters call, possibly with repeats.
func (s Spec) Clusters() []cluster.Name {
	names := s.Filters.appendCalled(nil)
	for _, b := range s.activeBackends() {
		filters := s.Filters.forBackend(b)
		if b.Filters != nil {
			names = b.Filters.appendCalled(names)
		}
		if !b.resolved() || filters.Redirect != nil {
			continue
		}
		names = append(names, b.Cluster)
		for _, mirror := range filters.Mirrors {
			names = append(names, mirror.Cluster)
		}
	}
	return names
}
