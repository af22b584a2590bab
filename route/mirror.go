package route

import (
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
)

// Envoy's finest fraction.
const million = 1_000_000

// Mirror sends a copy of requests to a cluster, and ignores its responses.
type Mirror struct {
	Cluster cluster.Name
	// PerMillion is how many of a million requests are copied. Nil means all.
	PerMillion *uint32
	// Hostname replaces the copy's Host header, unless it is empty.
	Hostname string
}

func (m Mirror) validate() error {
	var faults check.Faults
	faults.Add("cluster", m.Cluster.Validate())
	if m.Hostname != "" {
		faults.Add("hostname", check.Authority(m.Hostname))
	}
	faults.Require(m.PerMillion == nil || *m.PerMillion <= million, "perMillion", "must be at most 1000000")
	return faults.Err()
}

func (m Mirror) build() *routev3.RouteAction_RequestMirrorPolicy {
	built := &routev3.RouteAction_RequestMirrorPolicy{Cluster: m.Cluster.String(), DisableShadowHostSuffixAppend: true, HostRewriteLiteral: m.Hostname}
	if m.PerMillion != nil && *m.PerMillion < million {
		built.RuntimeFraction = perMillion(*m.PerMillion)
	}
	return built
}

func perMillion(numerator uint32) *corev3.RuntimeFractionalPercent {
	return &corev3.RuntimeFractionalPercent{
		DefaultValue: &typev3.FractionalPercent{Numerator: numerator, Denominator: typev3.FractionalPercent_MILLION},
	}
}
