//go:build e2e

package e2e

import (
	"bytes"
	"io"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	bootstrapv3 "github.com/envoyproxy/go-control-plane/envoy/config/bootstrap/v3"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/listener"
)

// startCollector reports whether spans with the service name have come by gRPC.
func startCollector(t *testing.T, serviceName string) (address netip.AddrPort, exported func() bool) {
	t.Helper()
	var seen atomic.Bool
	return envoytest.Serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		isExport := r.ProtoMajor == 2 && r.URL.Path == "/opentelemetry.proto.collector.trace.v1.TraceService/Export"
		if err == nil && isExport && bytes.Contains(body, []byte(serviceName)) {
			seen.Store(true)
		}
	})), seen.Load
}

// Envoy otherwise holds a span back for five seconds.
func withPromptExport(b *bootstrapv3.Bootstrap) {
	b.LayeredRuntime.Layers[0].GetStaticLayer().Fields["tracing.opentelemetry.min_flush_spans"] = structpb.NewNumberValue(1)
}

func tracedScenario(tracing listener.Tracing) scenario {
	s := scenario{backends: []string{"a"}, manifests: []string{httpRoute("web", "", allTo("a"))}}
	s.options.Listeners.HTTP.Tracing = &tracing
	return s
}

// sampled reports whether a request reaches its backend as part of a recorded trace.
func (g gateway) sampled(t *testing.T, headers ...string) bool {
	t.Helper()
	echo := envoytest.Send(t, g.address(80), envoytest.Request{Host: "h", Headers: headers}).Echo
	equal(t, "backend", echo.Backend, "a")
	return strings.HasSuffix(echo.Header.Get("Traceparent"), "-01")
}

func TestTracingToBuiltCluster(t *testing.T) {
	t.Parallel()
	collector, exported := startCollector(t, "shop-gateway")
	name := cluster.Name{Host: "localhost", Port: collector.Port()}
	g := tracedScenario(listener.Tracing{Cluster: name.String(), ServiceName: "shop-gateway"}).serve(t, withPromptExport)
	equal(t, "sampled", g.sampled(t), true)
	envoytest.Eventually(t, "the collector has a span", exported)
}

func TestTracingToBootstrapCluster(t *testing.T) {
	t.Parallel()
	collector, exported := startCollector(t, "shop-gateway")
	s := tracedScenario(listener.Tracing{Cluster: "otel", ServiceName: "shop-gateway"})
	s.options.Bootstrap.Clusters = []string{"otel"}
	g := s.serve(t, withPromptExport, withCluster("otel", collector))
	equal(t, "sampled", g.sampled(t), true)
	envoytest.Eventually(t, "the collector has a span", exported)
}

func TestSamplePercent(t *testing.T) {
	t.Parallel()
	collector := cluster.Name{Host: "localhost", Port: envoytest.FreePort(t)}
	g := tracedScenario(listener.Tracing{Cluster: collector.String(), SamplePercent: new(0.0)}).serve(t)
	equal(t, "sampled", g.sampled(t), false)
	equal(t, "a client's trace is sampled", g.sampled(t, "Traceparent: 00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"), true)
}
