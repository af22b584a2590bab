package filter

import (
	"time"

	delayv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/common/fault/v3"
	faultv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/fault/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/route"
)

const faultName = "envoy.filters.http.fault"

// Fault delays some requests, fails some, and slows responses.
type Fault struct {
	Delay           time.Duration
	DelayPerMillion uint32
	// A request fails with HTTPStatus if that is set, and else with GRPCStatus.
	HTTPStatus, GRPCStatus uint32
	AbortPerMillion        uint32
	// KiBPerSecond, if set, limits each response.
	KiBPerSecond uint64
}

func faultFilter(disabled bool) listener.HTTPFilter {
	return listener.HTTPFilter{Name: faultName, Config: &faultv3.HTTPFault{}, Disabled: disabled}
}

// Config returns the settings of a route, or why Envoy would refuse them.
func (f Fault) Config() (route.FilterConfig, error) {
	share := func(perMillion uint32) *typev3.FractionalPercent {
		return &typev3.FractionalPercent{Numerator: perMillion, Denominator: typev3.FractionalPercent_MILLION}
	}
	settings := &faultv3.HTTPFault{}
	if f.Delay > 0 && f.DelayPerMillion > 0 {
		settings.Delay = &delayv3.FaultDelay{
			FaultDelaySecifier: &delayv3.FaultDelay_FixedDelay{FixedDelay: durationpb.New(f.Delay)},
			Percentage:         share(f.DelayPerMillion),
		}
	}
	if f.AbortPerMillion > 0 {
		settings.Abort = &faultv3.FaultAbort{ErrorType: &faultv3.FaultAbort_GrpcStatus{GrpcStatus: f.GRPCStatus}, Percentage: share(f.AbortPerMillion)}
		if f.HTTPStatus != 0 {
			settings.Abort.ErrorType = &faultv3.FaultAbort_HttpStatus{HttpStatus: f.HTTPStatus}
		}
	}
	if f.KiBPerSecond > 0 {
		limit := &delayv3.FaultRateLimit_FixedLimit_{FixedLimit: &delayv3.FaultRateLimit_FixedLimit{LimitKbps: f.KiBPerSecond}}
		settings.ResponseRateLimit = &delayv3.FaultRateLimit{LimitType: limit, Percentage: &typev3.FractionalPercent{Numerator: 100}}
	}
	return route.NewFilterConfig(faultName, settings)
}
