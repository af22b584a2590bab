package listener

import (
	"cmp"
	"math"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	tracev3 "github.com/envoyproxy/go-control-plane/envoy/config/trace/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	samplersv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/tracers/opentelemetry/samplers/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/wire"
)

// Tracing sends spans to an OpenTelemetry collector over gRPC.
type Tracing struct {
	// Cluster leads to the collector, and must speak HTTP/2.
	Cluster string `yaml:"cluster"`
	// ServiceName is "envoy" if empty.
	ServiceName string `yaml:"serviceName"`
	// SamplePercent is the share of untraced requests that start a trace. Nil means 100.
	SamplePercent *float64 `yaml:"samplePercent"`
}

func (t Tracing) validate() error {
	var faults check.Faults
	faults.Add("cluster", check.Name(t.Cluster))
	if t.ServiceName != "" {
		faults.Add("serviceName", check.Name(t.ServiceName))
	}
	if percent := t.SamplePercent; percent != nil {
		faults.Require(*percent >= 0 && *percent <= 100, "samplePercent", "must be 0 to 100")
	}
	return faults.Err()
}

func (t *Tracing) build() *hcmv3.HttpConnectionManager_Tracing {
	if t == nil {
		return nil
	}
	collector := &tracev3.OpenTelemetryConfig{
		ServiceName: cmp.Or(t.ServiceName, "envoy"),
		GrpcService: &corev3.GrpcService{
			TargetSpecifier: &corev3.GrpcService_EnvoyGrpc_{EnvoyGrpc: &corev3.GrpcService_EnvoyGrpc{ClusterName: t.Cluster}},
		},
	}
	if t.SamplePercent != nil {
		collector.Sampler = buildSampler(*t.SamplePercent)
	}
	return &hcmv3.HttpConnectionManager_Tracing{Provider: &tracev3.Tracing_Http{
		Name:       "envoy.tracers.opentelemetry",
		ConfigType: &tracev3.Tracing_Http_TypedConfig{TypedConfig: wire.Pack(collector)},
	}}
}

// The connection manager's own sampling would also cut traces that a client began.
func buildSampler(percent float64) *corev3.TypedExtensionConfig {
	ratio := &samplersv3.TraceIdRatioBasedSamplerConfig{SamplingPercentage: &typev3.FractionalPercent{
		Numerator:   uint32(math.Round(percent * 10_000)),
		Denominator: typev3.FractionalPercent_MILLION,
	}}
	return &corev3.TypedExtensionConfig{
		Name: "envoy.tracers.opentelemetry.samplers.parent_based",
		TypedConfig: wire.Pack(&samplersv3.ParentBasedSamplerConfig{WrappedSampler: &corev3.TypedExtensionConfig{
			Name:        "envoy.tracers.opentelemetry.samplers.trace_id_ratio_based",
			TypedConfig: wire.Pack(ratio),
		}}),
	}
}
