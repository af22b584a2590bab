package route

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"google.golang.org/protobuf/proto"
)

// Site says where a route is served. The zero value is any host on port 80.
type Site struct {
	// Host, Port and TLS complete a redirect's URL. Host may be a wildcard.
	Host string
	Port uint16
	TLS  bool
	// StreamIdleTimeout is the listener's. A route that is given longer overrides it.
	StreamIdleTimeout time.Duration
	// StockRegexLimit says that the proxy's bootstrap keeps Envoy's small limit on
	// regexes. Each large one then carries its own, for which Envoy logs a warning.
	StockRegexLimit bool
	// Unavailable has a backend that could not be resolved answer 503, in place of 500.
	Unavailable bool
	// GRPC says that the proxy is a gRPC client, which carries out no filter but Configs.
	GRPC bool
}

// Build returns the Envoy routes of a valid spec, which must stay together and in
// order. Most specs need one. Where there are more, the names of the later ones
// end in ".1", ".2" and so on.
func Build(s Spec, site Site) []*routev3.Route {
	s.Backends = s.activeBackends()
	var returning, routes []*routev3.Route
	if s.BackendCookie != nil && len(s.Backends) > 1 {
		returning, s.Backends = buildReturning(s, site), s.BackendCookie.markBackends(s.Backends)
	}
	if slices.ContainsFunc(s.Backends, func(b Backend) bool { return !b.Filters.fitsWeightedCluster() }) {
		routes = buildPerBackend(s, site)
	} else {
		routes = buildPerPrefixSwap(s, site)
	}
	routes = slices.Insert(routes, 0, returning...)
	if site.GRPC {
		routes = forGRPC(routes)
	}
	for i := 1; i < len(routes) && s.Name != ""; i++ {
		routes[i].Name += "." + strconv.Itoa(i)
	}
	return routes
}

// buildPerBackend gives each backend routes of its own. Envoy draws one number
// for a request and tests it against every fraction. So the routes' fractions
// accumulate, and a mirror's is a part of its own route's range.
func buildPerBackend(s Spec, site Site) []*routev3.Route {
	var total, passed uint64
	for _, b := range s.Backends {
		total += uint64(b.Weight)
	}
	var routes []*routev3.Route
	for _, b := range s.Backends {
		from := uint32(passed * million / total)
		passed += uint64(b.Weight)
		to := uint32(passed * million / total)
		alone := s
		alone.Backends = []Backend{b}
		for _, built := range buildPerPrefixSwap(alone, site) {
			if to < million {
				built.Match.RuntimeFraction = perMillion(to)
			}
			for _, mirror := range built.GetRoute().GetRequestMirrorPolicies() {
				if share := mirror.GetRuntimeFraction().GetDefaultValue(); share != nil {
					share.Numerator = from + uint32(uint64(share.Numerator)*uint64(to-from)/million)
				}
			}
			routes = append(routes, built)
		}
	}
	return routes
}

func buildPerPrefixSwap(s Spec, site Site) []*routev3.Route {
	if len(s.Backends) == 1 {
		s.Filters = s.Filters.forBackend(s.Backends[0])
	}
	routes := buildAction(s, site)
	change := s.Filters.pathChange()
	if !change.replacesPrefix() || routes[0].GetDirectResponse() != nil {
		return routes
	}
	var swapped []*routev3.Route
	for _, swap := range prefixSwaps(s.Match.Path, *change) {
		for _, whole := range routes {
			built := proto.CloneOf(whole)
			swap.apply(built)
			swapped = append(swapped, built)
		}
	}
	return swapped
}

func buildAction(s Spec, site Site) []*routev3.Route {
	built := &routev3.Route{Name: s.Name, Match: s.Match.build(site), StatPrefix: s.StatPrefix}
	for _, config := range s.Filters.Configs {
		config.AddTo(built)
	}
	editHeaders(built, s.Filters)
	s.Tracing.apply(built)
	switch {
	case s.Response != nil:
		built.Action = s.Response.build()
	case s.Filters.Redirect != nil:
		return s.Filters.Redirect.apply(built, site)
	case slices.ContainsFunc(s.Backends, Backend.resolved):
		forward(built, s, site)
	case site.Unavailable:
		built.Action = Response{Status: http.StatusServiceUnavailable}.build()
	default:
		built.Action = Response{Status: http.StatusInternalServerError}.build()
	}
	return []*routev3.Route{built}
}

func editHeaders(built *routev3.Route, filters Filters) {
	built.RequestHeadersToAdd, built.RequestHeadersToRemove = filters.RequestHeaders.build()
	built.ResponseHeadersToAdd, built.ResponseHeadersToRemove = filters.ResponseHeaders.build()
}

func (r Response) build() *routev3.Route_DirectResponse {
	action := &routev3.DirectResponseAction{Status: uint32(r.Status)}
	if r.Body != "" {
		action.Body = &corev3.DataSource{Specifier: &corev3.DataSource_InlineBytes{InlineBytes: []byte(r.Body)}}
	}
	return &routev3.Route_DirectResponse{DirectResponse: action}
}
