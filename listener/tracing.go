package listener

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	tracev3 "github.com/envoyproxy/go-control-plane/envoy/config/trace/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	samplersv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/tracers/opentelemetry/samplers/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/wire"
)

// Tracer is the protocol of a collector.
type Tracer string

const (
	// OpenTelemetry is OTLP over gRPC. It is the default.
	OpenTelemetry Tracer = "opentelemetry"
	// Zipkin is its JSON over HTTP/1.1.
	Zipkin Tracer = "zipkin"
	// SkyWalking is its own protocol over gRPC.
	SkyWalking Tracer = "skywalking"
)

// Tracing sends spans to a collector.
type Tracing struct {
	Tracer Tracer `yaml:"tracer"`
	// Cluster leads to the collector. For gRPC it must speak HTTP/2.
	Cluster string `yaml:"cluster"`
	// Timeout is that of its gRPC service, unless it is zero. Envoy's OpenTelemetry exporter does not heed it.
	Timeout time.Duration `yaml:"timeout"`
	// Token authenticates the proxy to SkyWalking.
	Token string `yaml:"token"`
	// ServiceName is "envoy" if empty.
	ServiceName string `yaml:"serviceName"`
	// SamplePercent is the share of untraced requests that start a trace. Nil means 100.
	SamplePercent *float64 `yaml:"samplePercent"`
	// ByRoute must be set for the SamplePercent of a route's own tracing settings to count.
	ByRoute bool `yaml:"-"`
}

// Format keeps the token out of whatever prints the settings.
func (t Tracing) Format(f fmt.State, verb rune) {
	type settings Tracing // which has no Format
	if t.Token != "" {
		t.Token = "[redacted]"
	}
	_, _ = fmt.Fprintf(f, fmt.FormatString(f, verb), settings(t)) // fmt reports its own write errors
}

func (t Tracing) validate() error {
	var faults check.Faults
	faults.Add("cluster", check.Name(t.Cluster))
	faults.Require(slices.Contains([]Tracer{"", OpenTelemetry, Zipkin, SkyWalking}, t.Tracer), "tracer", "must be opentelemetry, zipkin or skywalking")
	faults.Add("timeout", check.Timeout(&t.Timeout))
	faults.Add("token", check.HeaderValue(t.Token))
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
	built := &hcmv3.HttpConnectionManager_Tracing{Provider: &tracev3.Tracing_Http{
		Name:       "envoy.tracers." + string(cmp.Or(t.Tracer, OpenTelemetry)),
		ConfigType: &tracev3.Tracing_Http_TypedConfig{TypedConfig: wire.Pack(t.buildTracer())},
	}}
	if t.Tracer == SkyWalking { // it passes a trace on only from such a span
		built.SpawnUpstreamSpan = wrapperspb.Bool(true)
	}
	if t.SamplePercent != nil && !t.hasSampler() {
		built.RandomSampling = &typev3.Percent{Value: *t.SamplePercent}
	}
	return built
}

// A sampler of the tracer's own overrules routes.
func (t Tracing) hasSampler() bool {
	return t.SamplePercent != nil && !t.ByRoute && cmp.Or(t.Tracer, OpenTelemetry) == OpenTelemetry
}

func (t Tracing) buildTracer() proto.Message {
	service := &corev3.GrpcService{TargetSpecifier: &corev3.GrpcService_EnvoyGrpc_{EnvoyGrpc: &corev3.GrpcService_EnvoyGrpc{ClusterName: t.Cluster}}}
	if t.Timeout > 0 {
		service.Timeout = durationpb.New(t.Timeout)
	}
	switch name := cmp.Or(t.ServiceName, "envoy"); {
	case t.Tracer == Zipkin:
		return &tracev3.ZipkinConfig{
			CollectorCluster:         t.Cluster,
			CollectorHostname:        cluster.Named(t.Cluster).Host,
			CollectorEndpoint:        "/api/v2/spans",
			CollectorEndpointVersion: tracev3.ZipkinConfig_HTTP_JSON,
		}
	case t.Tracer == SkyWalking:
		client := &tracev3.ClientConfig{ServiceName: name}
		if t.Token != "" {
			client.BackendTokenSpecifier = &tracev3.ClientConfig_BackendToken{BackendToken: t.Token}
		}
		return &tracev3.SkyWalkingConfig{GrpcService: service, ClientConfig: client}
	case t.hasSampler():
		return &tracev3.OpenTelemetryConfig{GrpcService: service, ServiceName: name, Sampler: buildSampler(*t.SamplePercent)}
	default:
		return &tracev3.OpenTelemetryConfig{GrpcService: service, ServiceName: name}
	}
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
