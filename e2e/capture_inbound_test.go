//go:build e2e && linux

package e2e

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

// captureWorkload starts the workload's servers, of which those from port 9090 up are not
// listed. Each has a Service, by which the workload calls itself through both sides of its sidecar.
func captureWorkload(t *testing.T) (manifests []string) {
	t.Helper()
	for i, service := range []sidecarService{
		{protocol: "http", pods: captureHTTPPod(t, "listed-http", captureWorkloadIP+":8080")},
		{protocol: "http", pods: captureHTTPPod(t, "listed-detected", captureWorkloadIP+":8081")},
		{protocol: "tcp", pods: captureTCPPod(t, "listed-tcp", captureWorkloadIP+":8082")},
		{protocol: "http", pods: captureHTTPPod(t, "unlisted-http", captureWorkloadIP+":9090")},
		{protocol: "tcp", pods: captureTCPPod(t, "unlisted-tcp", captureWorkloadIP+":9091")},
	} {
		pod := &service.pods[0]
		pod.meshed = true
		service.id, service.port, service.clusterIP = "shop/"+pod.name, pod.address.Port(), fmt.Sprint("10.96.1.", i+1)
		manifests = append(manifests, service.yaml())
	}
	return manifests
}

func (capturedPod) servesInbound(t *testing.T) {
	for _, c := range []struct {
		port, backend string
		asHTTP        bool
	}{{"8080", "listed-http", true}, {"8081", "listed-detected", true}, {"9090", "unlisted-http", false}} {
		got := captureDial(t, capturePeerIP, captureWorkloadIP+":"+c.port, nil).Send(t, envoytest.Request{Host: "any.test"})
		equal(t, "backend", got.Echo.Backend, c.backend)
		equal(t, "whether the sidecar read HTTP on "+c.port, got.Echo.Header.Get("X-Request-Id") != "", c.asHTTP)
		peer, _, _ := strings.Cut(got.Echo.Peer, ":")
		equal(t, "source at the workload", peer, "127.0.0.6")
	}
	// A client that says nothing is served once detection gives up.
	equal(t, "backend", captureDial(t, capturePeerIP, captureWorkloadIP+":8082", nil).Greeting(t, ""), "listed-tcp")
	equal(t, "backend", captureDial(t, capturePeerIP, captureWorkloadIP+":9091", nil).Greeting(t, captureOpening), "unlisted-tcp")
}

func (p capturedPod) servesInboundMutualTLS(t *testing.T) {
	equal(t, "backend", captureGet(t, "10.96.1.1:8080", "listed-http").Echo.Backend, "listed-http")
	equal(t, "backend", captureGet(t, "10.96.1.2:8081", "listed-detected").Echo.Backend, "listed-detected")
	equal(t, "backend", captureGreeting(t, "10.96.1.3:8082", ""), "listed-tcp")
	equal(t, "backend", captureGet(t, "10.96.1.4:9090", "unlisted-http").Echo.Backend, "unlisted-http")
	equal(t, "backend", captureGreeting(t, "10.96.1.5:9091", ""), "unlisted-tcp")
	equal(t, "inbound handshakes", p.Stat(t, "_15006.ssl.handshake"), 5)
}

// closesOwnPorts would see a loop as further connections to the sidecar.
func (p capturedPod) closesOwnPorts(t *testing.T) {
	for _, route := range []struct{ source, destination string }{
		{captureWorkloadIP, "127.0.0.1"},
		{captureWorkloadIP, captureWorkloadIP},
		{capturePeerIP, captureWorkloadIP},
	} {
		for _, port := range []uint16{model.OutboundCapturePort, model.InboundCapturePort} {
			address := netip.AddrPortFrom(netip.MustParseAddr(route.destination), port).String()
			before := p.Stat(t, "PassthroughCluster.upstream_cx_total")
			equal(t, "answer from "+address, captureDial(t, route.source, address, nil).Greeting(t, captureOpening), "")
			equal(t, "connections passed on for "+address, p.Stat(t, "PassthroughCluster.upstream_cx_total")-before, 0)
		}
	}
}
