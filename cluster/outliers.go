package cluster

import (
	"time"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	commonv3 "github.com/envoyproxy/go-control-plane/envoy/config/common/matcher/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	httpv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/upstreams/http/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/check"
)

// Outliers takes endpoints that keep failing out of use for a while.
type Outliers struct {
	// These are the failures in a row that eject an endpoint. Zero means never.
	ServerErrors, GatewayErrors uint32
	// LocalErrors, if set, counts failures to connect apart from the backend's answers.
	LocalErrors *uint32
	// FailurePercent ejects an endpoint with that share of failures. Zero means never.
	FailurePercent uint32
	// ErrorStatuses, if any, are those that count as errors, in place of every 5xx.
	ErrorStatuses []uint32

	// Zero leaves these to Envoy: 10 seconds, 30 seconds and 10 percent.
	Interval, BaseEjectionTime time.Duration
	MaxEjectionPercent         uint32
	// MinHealthPercent is the share of healthy endpoints below which all are used again.
	MinHealthPercent uint32
}

// Validate reports all that would make Envoy refuse the settings.
func (o Outliers) Validate() error {
	var faults check.Faults
	faults.Add("failurePercent", check.Percent(float64(o.FailurePercent)))
	for i, status := range o.ErrorStatuses {
		faults.AddItem("errorStatuses", i, check.Status(status))
	}
	faults.Add("interval", check.Timeout(&o.Interval))
	faults.Add("baseEjectionTime", check.Timeout(&o.BaseEjectionTime))
	faults.Add("maxEjectionPercent", check.Percent(float64(o.MaxEjectionPercent)))
	faults.Add("minHealthPercent", check.Percent(float64(o.MinHealthPercent)))
	return faults.Err()
}

func (o *Outliers) apply(built *clusterv3.Cluster) {
	if o == nil {
		return
	}
	enforcing := func(threshold uint32) *wrapperspb.UInt32Value { return wrapperspb.UInt32(100 * min(threshold, 1)) }
	detection := &clusterv3.OutlierDetection{
		Consecutive_5Xx:                    countIfSet(o.ServerErrors),
		EnforcingConsecutive_5Xx:           enforcing(o.ServerErrors),
		ConsecutiveGatewayFailure:          countIfSet(o.GatewayErrors),
		EnforcingConsecutiveGatewayFailure: enforcing(o.GatewayErrors),
		FailurePercentageThreshold:         countIfSet(o.FailurePercent),
		EnforcingFailurePercentage:         enforcing(o.FailurePercent),
		EnforcingSuccessRate:               enforcing(0),
		Interval:                           durationIfSet(o.Interval),
		BaseEjectionTime:                   durationIfSet(o.BaseEjectionTime),
		MaxEjectionPercent:                 countIfSet(o.MaxEjectionPercent),
	}
	if o.LocalErrors != nil {
		detection.SplitExternalLocalOriginErrors = true
		detection.ConsecutiveLocalOriginFailure = countIfSet(*o.LocalErrors)
		detection.EnforcingConsecutiveLocalOriginFailure = enforcing(*o.LocalErrors)
		detection.EnforcingLocalOriginSuccessRate = enforcing(0)
	}
	built.OutlierDetection = detection
	commonBalancing(built).HealthyPanicThreshold = &typev3.Percent{Value: float64(o.MinHealthPercent)}
}

func (o *Outliers) buildErrorMatcher() *httpv3.HttpProtocolOptions_OutlierDetection {
	if o == nil || len(o.ErrorStatuses) == 0 {
		return nil
	}
	var rules []*commonv3.MatchPredicate
	for _, status := range o.ErrorStatuses {
		rules = append(rules, &commonv3.MatchPredicate{Rule: &commonv3.MatchPredicate_HttpResponseHeadersMatch{
			HttpResponseHeadersMatch: &commonv3.HttpHeadersMatch{Headers: []*routev3.HeaderMatcher{{
				Name:                 ":status",
				HeaderMatchSpecifier: &routev3.HeaderMatcher_RangeMatch{RangeMatch: &typev3.Int64Range{Start: int64(status), End: int64(status) + 1}},
			}}},
		}})
	}
	anyRule := rules[0]
	if len(rules) > 1 { // Envoy refuses a set of one
		anyRule = &commonv3.MatchPredicate{Rule: &commonv3.MatchPredicate_OrMatch{OrMatch: &commonv3.MatchPredicate_MatchSet{Rules: rules}}}
	}
	return &httpv3.HttpProtocolOptions_OutlierDetection{ErrorMatcher: anyRule}
}
