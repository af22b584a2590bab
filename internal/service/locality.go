package service

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// Spread says how a proxy's own place decides among a service's endpoints. With the zero
// value, and outlier detection to tell when, it fails over from the nearest to the farthest.
type Spread struct {
	Disabled bool
	// Distributions replace failover. The first whose From has the proxy applies.
	Distributions []Distribution
	// Failover gives, for a proxy's region, the region that comes next.
	Failover map[string]string
	// Priorities are labels, as KEY or KEY=VALUE. An endpoint is the nearer the more of
	// them, from the first, it has in common with the proxy.
	Priorities []string
}

// Distribution shares out the traffic that comes from a locality. Any part of a
// locality that is empty or "*" stands for all.
type Distribution struct {
	From endpoint.Locality
	// To has the narrower localities first. Endpoints in none of them get no traffic.
	To []Share
}

// Share is a percentage of the traffic.
type Share struct {
	Locality endpoint.Locality
	Percent  uint32
}

// MaxPriorities is how many labels a spread may rank by, so that every rank fits an endpoint's priority.
const MaxPriorities = 32

// Ranks of distance between localities.
const (
	sameSubZone = iota
	sameZone
	sameRegion
	nextRegion
	otherRegion
	distances
)

func within(pattern, locality endpoint.Locality) bool {
	fits := func(want, got string) bool { return want == "" || want == "*" || want == got }
	return fits(pattern.Region, locality.Region) && fits(pattern.Zone, locality.Zone) && fits(pattern.SubZone, locality.SubZone)
}

func (s Sections) spread() Spread {
	if s.Balancing == nil {
		return Spread{}
	}
	return s.Balancing.Spread
}

func (s Sections) distributes() bool {
	return !s.spread().Disabled && len(s.spread().Distributions) > 0
}

// Without outlier detection no endpoint is ever unhealthy, so nothing would fail over.
func (s Sections) failsOver() bool {
	return s.Outliers != nil && !s.spread().Disabled && !s.distributes()
}

// prioritize ranks candidates by their distance from the proxy.
func (r *Resolver) prioritize(run *memo.Run, viewer model.Proxy, policy *Policy, candidates []candidate) []candidate {
	if !policy.failsOver() {
		return candidates
	}
	spread, from := policy.spread(), endpoint.ParseLocality(viewer.Locality)
	byLocality := viewer.Locality != "" && (len(spread.Priorities) == 0 || len(spread.Failover) > 0)
	own := place{viewer.Labels.Map(), from, viewer.Network, viewer.ClusterID}
	for i := range candidates {
		c := &candidates[i]
		rank := 0
		if len(spread.Priorities) > 0 {
			rank = distances * own.labelsMissed(spread.Priorities, place{c.Labels, c.Locality, r.networkOf(run, *c), c.cluster})
		}
		if byLocality {
			rank += distance(from, c.Locality, spread.Failover[from.Region])
		}
		c.Priority = uint8(rank)
	}
	return candidates
}

func distance(from, to endpoint.Locality, next string) int {
	switch {
	case from == to:
		return sameSubZone
	case from.Region == to.Region && from.Zone == to.Zone:
		return sameZone
	case from.Region == to.Region:
		return sameRegion
	case next == "" || next == to.Region:
		return nextRegion
	}
	return otherRegion
}

// A place is where a proxy or an endpoint runs.
type place struct {
	labels           map[string]string
	locality         endpoint.Locality
	network, cluster string
}

// label also answers for the labels that Istio derives.
func (p place) label(key string) string {
	var derived string
	switch key {
	case corev1.LabelTopologyRegion:
		derived = p.locality.Region
	case corev1.LabelTopologyZone:
		derived = p.locality.Zone
	case subZoneLabel:
		derived = p.locality.SubZone
	case NetworkLabel:
		derived = p.network
	case clusterLabel:
		derived = p.cluster
	}
	return cmp.Or(derived, p.labels[key])
}

// labelsMissed counts the priorities from the first on which another place differs.
func (p place) labelsMissed(priorities []string, other place) int {
	for i, priority := range priorities {
		key, wanted, fixed := strings.Cut(priority, "=")
		if !fixed {
			wanted = p.label(key)
		}
		if other.label(key) != wanted {
			return len(priorities) - i
		}
	}
	return 0
}

// distribute returns the endpoints that get a share, and the weights of their localities.
func (p *Policy) distribute(viewer model.Proxy, endpoints []endpoint.Endpoint) ([]endpoint.Endpoint, map[endpoint.Locality]uint32) {
	if !p.distributes() || viewer.Locality == "" {
		return endpoints, nil
	}
	from, distributions := endpoint.ParseLocality(viewer.Locality), p.spread().Distributions
	at := slices.IndexFunc(distributions, func(d Distribution) bool { return within(d.From, from) })
	if at < 0 {
		return endpoints, nil
	}
	shares := distributions[at].To
	shareOf := func(l endpoint.Locality) int {
		return slices.IndexFunc(shares, func(s Share) bool { return within(s.Locality, l) })
	}
	endpoints = slices.DeleteFunc(endpoints, func(e endpoint.Endpoint) bool {
		share := shareOf(e.Locality)
		return share < 0 || shares[share].Percent == 0
	})
	// The localities of one share split it by the weights of their endpoints.
	sizes, totals := map[endpoint.Locality]uint64{}, make([]uint64, len(shares))
	for _, e := range endpoints {
		sizes[e.Locality] += uint64(max(e.Weight, 1))
		totals[shareOf(e.Locality)] += uint64(max(e.Weight, 1))
	}
	const precision = 100
	weights := make(map[endpoint.Locality]uint32, len(sizes))
	for locality, size := range sizes {
		share := shareOf(locality)
		weights[locality] = uint32(max(precision*uint64(shares[share].Percent)*size/totals[share], 1))
	}
	return endpoints, weights
}
