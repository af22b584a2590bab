package route

import (
	"slices"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/weight"
	"github.com/xdskit/xdskit/internal/wire"
)

// activeBackends returns the backends that get requests, each with a weight.
func (s Spec) activeBackends() []Backend {
	return weight.Active(s.Backends, func(b *Backend) *uint32 { return &b.Weight })
}

func (b Backend) resolved() bool { return b.Cluster != cluster.Name{} }

// forward makes built send its requests to the spec's backends.
func forward(built *routev3.Route, s Spec, site Site) {
	action := &routev3.RouteAction{
		Timeout:     durationpb.New(s.Timeout), // unset would mean 15 seconds
		RetryPolicy: s.Retry.build(),
	}
	built.Action = &routev3.Route_Route{Route: action}
	if s.IdleTimeout != nil {
		action.IdleTimeout = durationpb.New(*s.IdleTimeout)
	} else if idle := site.StreamIdleTimeout; idle > 0 && s.Timeout > idle {
		action.IdleTimeout = durationpb.New(s.Timeout)
	}
	s.Filters.Rewrite.apply(action, site)
	for _, key := range s.Hash {
		action.HashPolicy = append(action.HashPolicy, key.build())
	}
	for _, limit := range s.RateLimits {
		action.RateLimits = append(action.RateLimits, limit.build())
	}
	for _, mirror := range s.Filters.Mirrors {
		action.RequestMirrorPolicies = append(action.RequestMirrorPolicies, mirror.build())
	}
	if len(s.Backends) == 1 {
		action.ClusterSpecifier = &routev3.RouteAction_Cluster{Cluster: s.Backends[0].Cluster.String()}
		return
	}

	// Envoy lets a route's edits override a cluster's, the reverse of the order
	// that a spec promises. So if any cluster has edits, each carries the route's too.
	var inherited Filters
	if slices.ContainsFunc(s.Backends, func(b Backend) bool { return b.Filters != nil }) {
		inherited = s.Filters
		action.HostRewriteSpecifier = nil
		editHeaders(built, Filters{})
	}
	weighted := &routev3.WeightedCluster{}
	if s.HashBackends {
		weighted.RandomValueSpecifier = &routev3.WeightedCluster_UseHashPolicy{UseHashPolicy: wrapperspb.Bool(true)}
	}
	for _, b := range s.Backends {
		weighted.Clusters = append(weighted.Clusters, buildWeighted(b, inherited.forBackend(b)))
		if !b.resolved() && !site.Unavailable {
			action.ClusterNotFoundResponseCode = routev3.RouteAction_INTERNAL_SERVER_ERROR
		}
	}
	action.ClusterSpecifier = &routev3.RouteAction_WeightedClusters{WeightedClusters: weighted}
}

func buildWeighted(b Backend, filters Filters) *routev3.WeightedCluster_ClusterWeight {
	built := &routev3.WeightedCluster_ClusterWeight{Name: wire.UnresolvedCluster, Weight: wrapperspb.UInt32(b.Weight)}
	if !b.resolved() {
		return built
	}
	built.Name = b.Cluster.String()
	built.RequestHeadersToAdd, built.RequestHeadersToRemove = filters.RequestHeaders.build()
	built.ResponseHeadersToAdd, built.ResponseHeadersToRemove = filters.ResponseHeaders.build()
	if filters.Rewrite != nil && filters.Rewrite.Hostname != "" {
		built.HostRewriteSpecifier = &routev3.WeightedCluster_ClusterWeight_HostRewriteLiteral{
			HostRewriteLiteral: filters.Rewrite.Hostname,
		}
	}
	return built
}
