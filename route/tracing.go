package route

import (
	"math"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/check"
)

// Tracing replaces a listener's settings for a route's spans. Zero fields keep them.
type Tracing struct {
	// SamplePercent is the share of untraced requests that start a trace.
	SamplePercent *float64
	// Operation names the spans.
	Operation string
}

func (t *Tracing) validate() error {
	var faults check.Faults
	if t != nil && t.SamplePercent != nil {
		faults.Add("samplePercent", check.Percent(*t.SamplePercent))
	}
	if t != nil {
		faults.Add("operation", check.HeaderValue(t.Operation))
	}
	return faults.Err()
}

func (t *Tracing) apply(built *routev3.Route) {
	if t == nil {
		return
	}
	if t.SamplePercent != nil {
		built.Tracing = &routev3.Tracing{RandomSampling: perMillion(uint32(math.Round(*t.SamplePercent * million / 100))).DefaultValue}
	}
	if t.Operation != "" {
		built.Decorator = &routev3.Decorator{Operation: t.Operation, Propagate: wrapperspb.Bool(false)}
	}
}
