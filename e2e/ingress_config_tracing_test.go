//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"math"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

const otlpPath = "/opentelemetry.proto.collector.trace.v1.TraceService/Export"

// startSpanSink keeps the headers of a request to a path whose body holds a text.
func startSpanSink(t *testing.T, path, text string) (netip.AddrPort, *atomic.Pointer[http.Header]) {
	t.Helper()
	exported := &atomic.Pointer[http.Header]{}
	return envoytest.Serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		// SkyWalking's request is a stream that does not end.
		var body []byte
		for chunk := make([]byte, 4096); r.URL.Path == path; {
			n, err := r.Body.Read(chunk)
			if body = append(body, chunk[:n]...); bytes.Contains(body, []byte(text)) {
				exported.Store(new(r.Header.Clone()))
			}
			if err != nil {
				return
			}
		}
	})), exported
}

// awaitSpans goes on sending requests, since Envoy holds spans back until it has several.
func (p ingressProxy) awaitSpans(t *testing.T, exported *atomic.Pointer[http.Header]) http.Header {
	t.Helper()
	conn := p.dialFrom(t, "")
	envoytest.Eventually(t, "the collector has a span", func() bool {
		conn.Send(t, envoytest.Request{Host: "web.test"})
		return exported.Load() != nil
	})
	return *exported.Load()
}

// checkSampled checks the share of requests that reach the backend as part of a recorded trace.
func (p ingressProxy) checkSampled(t *testing.T, share float64) {
	t.Helper()
	const requests = 100
	conn, sampled := p.dialFrom(t, ""), 0
	for range requests {
		if strings.HasSuffix(conn.Send(t, envoytest.Request{Host: "web.test"}).Echo.Header.Get("Traceparent"), "-01") {
			sampled++
		}
	}
	if mean, deviation := share*requests, math.Sqrt(requests*share*(1-share)); math.Abs(float64(sampled)-mean) > 6*deviation {
		t.Errorf("%d of %d requests are sampled, want about %.0f", sampled, requests, mean)
	}
}

func TestIngressConfigNginxTracing(t *testing.T) {
	t.Parallel()
	for sampler, share := range map[string]float64{"AlwaysOn": 1, "AlwaysOff": 0, "TraceIdRatioBased": 0.5} {
		t.Run(sampler, func(t *testing.T) {
			t.Parallel()
			collector, exported := startSpanSink(t, otlpPath, "shop-edge")
			p := ingressScenario{backends: []string{"a"}, objects: ingresses(ingressOf{name: "web"}), config: map[string]string{
				"enable-opentelemetry": "true", "otlp-collector-host": "localhost", "otlp-collector-port": fmt.Sprint(collector.Port()),
				"otel-service-name": "shop-edge", "otel-sampler": sampler, "otel-sampler-ratio": "0.5",
			}}.serve(t)
			if p.checkSampled(t, share); share > 0 {
				p.awaitSpans(t, exported)
			}
		})
	}
}

func serveHigressTracing(t *testing.T, collector netip.AddrPort, tracing string) ingressProxy {
	t.Helper()
	return ingressScenario{
		dialect: model.Higress, backends: []string{"a"}, objects: ingresses(ingressOf{name: "web"}),
		manifests: []string{serviceFor("collector", collector)}, config: map[string]string{"higress": "tracing: {" + tracing + "}"},
	}.serve(t)
}

const higressCollector = `service: collector.default.svc.cluster.local, port: "80"`

func TestIngressConfigHigressTracers(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		tracer, more string
		// path is the collector's, and context the header that carries a trace to the backend.
		path, context string
		headers       http.Header
	}{
		{"opentelemetry", "", otlpPath, "Traceparent", http.Header{"Content-Type": {"application/grpc"}}},
		{"zipkin", "", "/api/v2/spans", "X-B3-Traceid", http.Header{"Content-Type": {"application/json"}}},
		{"skywalking", ", access_token: let-in", "/skywalking.v3.TraceSegmentReportService/collect", "Sw8", http.Header{"Authentication": {"let-in"}}},
	} {
		t.Run(c.tracer, func(t *testing.T) {
			t.Parallel()
			collector, exported := startSpanSink(t, c.path, "web.test")
			p := serveHigressTracing(t, collector, fmt.Sprintf("enable: true, timeout: 30000, %s: {%s%s}", c.tracer, higressCollector, c.more))
			equal(t, "the backend gets "+c.context, p.visit(t, visit{host: "web.test"}).Echo.Header.Get(c.context) != "", true)
			hasHeaders(t, "export", p.awaitSpans(t, exported), c.headers)
		})
	}
}

func TestIngressConfigHigressSampling(t *testing.T) {
	t.Parallel()
	collector, _ := startSpanSink(t, otlpPath, "")
	for settings, share := range map[string]float64{"enable: true, sampling: 50": 0.5, "enable: false": 0} {
		serveHigressTracing(t, collector, settings+", opentelemetry: {"+higressCollector+"}").checkSampled(t, share)
	}
}
