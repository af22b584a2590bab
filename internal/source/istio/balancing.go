package istio

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/wrapperspb"
	networking "istio.io/api/networking/v1alpha3"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func (l *ruleLowering) lowerBalancing(written *networking.LoadBalancerSettings, at *report.Field) *service.Balancing {
	if written == nil {
		return nil
	}
	var v values
	b := &service.Balancing{Spread: lowerSpread(written.LocalityLbSetting, &v)}
	switch written.GetSimple() {
	case networking.LoadBalancerSettings_ROUND_ROBIN:
		b.Algorithm = new(cluster.RoundRobin)
	case networking.LoadBalancerSettings_LEAST_REQUEST, networking.LoadBalancerSettings_LEAST_CONN: //nolint:staticcheck // people still write it
		b.Algorithm = new(cluster.LeastRequest)
	case networking.LoadBalancerSettings_RANDOM:
		b.Algorithm = new(cluster.Random)
	case networking.LoadBalancerSettings_PASSTHROUGH:
		b.ByClient = true
	}
	if hash := written.GetConsistentHash(); hash != nil {
		v.Add("consistentHash", lowerHash(hash, b))
	}
	if window := cmp.Or(written.Warmup.GetDuration(), written.WarmupDurationSecs); window != nil { //nolint:staticcheck // people still write it
		b.Balancer.Warmup = &cluster.Warmup{
			Duration:       window.AsDuration(),
			MinimumPercent: cmp.Or(written.Warmup.GetMinimumPercent(), wrapperspb.Double(10)).Value,
			Aggression:     cmp.Or(written.Warmup.GetAggression(), wrapperspb.Double(1)).Value,
		}
		v.Add("", cluster.Balancer{Warmup: b.Balancer.Warmup}.Validate())
	}
	if written.GetBackendUtilization() != nil {
		l.problems.Addf(at.Child("backendUtilization"), model.Unsupported, model.Ignored, "is not supported; use simple or consistentHash")
	}
	if written.ZoneAwareLbSetting != nil {
		l.problems.Addf(at.Child("zoneAwareLbSetting"), model.Unsupported, model.Ignored, "is not supported; use localityLbSetting")
	}
	if l.problems.Invalid(at, model.Ignored, v.Err()) {
		return nil
	}
	return b
}

func lowerHash(written *networking.LoadBalancerSettings_ConsistentHashLB, b *service.Balancing) error {
	b.Algorithm = new(cluster.RingHash)
	b.Balancer.MinimumRingSize = cmp.Or(written.GetRingHash().GetMinimumRingSize(), written.MinimumRingSize) //nolint:staticcheck // people still write it
	if maglev := written.GetMaglev(); maglev != nil {
		b.Algorithm, b.Balancer.TableSize = new(cluster.Maglev), maglev.TableSize
	}
	b.Hash = &route.HashKey{Header: written.GetHttpHeaderName(), QueryParam: written.GetHttpQueryParameterName(), ClientAddress: written.GetUseSourceIp()}
	var v values
	v.Add("", b.Balancer.Validate())
	if cookie := written.GetHttpCookie(); cookie != nil {
		b.Hash.Cookie = &route.Cookie{Name: cookie.Name, Path: cookie.Path}
		if cookie.Ttl != nil {
			b.Hash.Cookie.TTL = new(cookie.Ttl.AsDuration())
		}
		for _, attribute := range cookie.Attributes {
			b.Hash.Cookie.Attributes = append(b.Hash.Cookie.Attributes, route.Header{Name: attribute.Name, Value: attribute.Value})
		}
		v.Add("httpCookie", b.Hash.Cookie.Validate())
	} else if err := b.Hash.Validate(); err != nil {
		v.Require(false, "", check.FaultsOf(err)[0].Message)
	}
	return v.Err()
}

func lowerSpread(written *networking.LocalityLoadBalancerSetting, outer *values) service.Spread {
	if written == nil {
		return service.Spread{}
	}
	var v values
	spread := service.Spread{Disabled: written.Enabled != nil && !written.Enabled.Value, Priorities: written.FailoverPriority, Failover: map[string]string{}}
	v.Require(len(spread.Priorities) <= service.MaxPriorities, "failoverPriority", fmt.Sprintf("may list at most %d labels", service.MaxPriorities))
	v.Require(len(written.Distribute) == 0 || len(written.Failover)+len(spread.Priorities) == 0, "distribute", "cannot be combined with failover")
	for i, failover := range slices.Backward(written.Failover) { // the first wins
		v.Require(!strings.ContainsAny(failover.From+failover.To, "/*"), check.Item("failover", i), "must name regions alone")
		spread.Failover[failover.From] = failover.To
	}
	for i, distribute := range written.Distribute {
		distribution := service.Distribution{From: endpoint.ParseLocality(distribute.From)}
		var total uint64
		for _, to := range slices.SortedFunc(maps.Keys(distribute.To), narrowerFirst) {
			distribution.To = append(distribution.To, service.Share{Locality: endpoint.ParseLocality(to), Percent: distribute.To[to]})
			total += uint64(distribute.To[to])
		}
		v.Require(total == 100, check.Item("distribute", i)+".to", "must add up to 100")
		spread.Distributions = append(spread.Distributions, distribution)
	}
	outer.Add("localityLbSetting", v.Err())
	return spread
}

func narrowerFirst(a, b string) int {
	depth := func(locality string) int {
		return len(strings.FieldsFunc(locality, func(r rune) bool { return r == '/' || r == '*' }))
	}
	return cmp.Or(cmp.Compare(depth(b), depth(a)), cmp.Compare(a, b))
}
