//go:build e2e && linux

package e2e

import (
	"net/http"
	"net/netip"
	"slices"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
)

// captureDestinations starts all that the workload calls. Nothing listens on a cluster IP,
// so only the sidecar can have taken a connection from there to a Pod.
func captureDestinations(t *testing.T, authority sidecarAuthority) []string {
	t.Helper()
	for name, address := range map[string]string{"api": "10.2.0.20:443", "secure": "10.2.0.21:8443", "outside": "10.200.0.1:443"} {
		envoytest.StartGreeter(t, name, netip.MustParseAddrPort(address), authority.config(t, name))
	}
	captureHTTPPod(t, "outside", "10.200.0.1:80")
	for _, port := range []string{"5432", "7000", "9999"} {
		captureTCPPod(t, "outside", "10.200.0.1:"+port)
	}
	captureTCPPod(t, "outside", "10.200.0.2:80")

	guessed := sidecarService{id: "shop/guessed", clusterIP: "10.96.0.3", port: 7000, pods: captureHTTPPod(t, "guessed", "10.2.0.3:7001")}
	manifests := []string{
		guessed.routes("http: [{route: [{destination: {host: guessed}}], headers: {request: {set: {x-routed: sidecar}}}}]"),
		sidecarObject("ServiceEntry", "shop/api", `hosts: [api.example.test]
ports: [{name: tls, number: 443, protocol: TLS}]
resolution: DNS
endpoints: [{address: 10.2.0.20}]`),
	}
	for _, service := range []sidecarService{
		{id: "shop/web", clusterIP: "10.96.0.1", port: 80, protocol: "http", pods: captureHTTPPod(t, "web", "10.2.0.1:8000")},
		{id: "depot/stock", clusterIP: "10.96.0.2", port: 80, protocol: "http", pods: captureHTTPPod(t, "stock", "10.2.0.2:8000")},
		guessed,
		{id: "shop/binary", clusterIP: "10.96.0.4", port: 7000, pods: captureTCPPod(t, "binary", "10.2.0.4:7001")},
		{id: "shop/orders", clusterIP: "10.96.0.5", port: 5432, protocol: "tcp", pods: captureTCPPod(t, "orders", "10.2.0.5:5432")},
		{id: "shop/users", clusterIP: "10.96.0.6", port: 5432, protocol: "tcp", pods: captureTCPPod(t, "users", "10.2.0.6:5432")},
		{id: "shop/mysql", clusterIP: "10.96.0.7", port: 3306, pods: captureTCPPod(t, "mysql", "10.2.0.7:3306")},
		{id: "shop/secure", clusterIP: "10.96.0.8", port: 443, protocol: "https", pods: []sidecarPod{{name: "secure", address: netip.MustParseAddrPort("10.2.0.21:8443")}}},
		{id: "shop/queue", clusterIP: "None", port: 5432, protocol: "tcp",
			pods: slices.Concat(captureTCPPod(t, "queue-0", "10.2.0.10:5432"), captureTCPPod(t, "queue-1", "10.2.0.11:5432"))},
		{id: "shop/shard", clusterIP: "None", port: 80, protocol: "http",
			pods: slices.Concat(captureHTTPPod(t, "shard-0", "10.2.0.12:80"), captureHTTPPod(t, "shard-1", "10.2.0.13:80"))},
	} {
		manifests = append(manifests, service.yaml())
	}
	return manifests
}

func (capturedPod) routesHTTP(t *testing.T) {
	for host, backend := range map[string]string{
		"web":                           "web",
		"web.shop.svc.cluster.local":    "web",
		"web.shop.svc.cluster.local.":   "web",
		"10.96.0.1":                     "web",
		"stock.depot:80":                "stock",
		"stock.depot.svc":               "stock",
		"STOCK.depot.svc.cluster.local": "stock",
		"10.96.0.2:80":                  "stock",
		"stock":                         "outside", // it is not of the workload's namespace
	} {
		// The address plays no part where the Host is known.
		equal(t, "backend of "+host, captureGet(t, "10.200.0.1:80", host).Echo.Backend, backend)
	}
	equal(t, "backend at a cluster IP", captureGet(t, "10.96.0.1:80", "10.96.0.1").Echo.Backend, "web")
}

func (capturedPod) detectsProtocol(t *testing.T) {
	got := captureGet(t, "10.96.0.3:7000", "any.test").Echo
	equal(t, "backend of HTTP", got.Backend, "guessed")
	equal(t, "header from the HTTP route", got.Header.Get("X-Routed"), "sidecar")
	equal(t, "backend of other bytes", captureGreeting(t, "10.96.0.4:7000", captureOpening), "binary")
	equal(t, "backend on a port whose server is known to speak first", captureGreeting(t, "10.96.0.7:3306", ""), "mysql")
}

func (capturedPod) routesTCPByAddress(t *testing.T) {
	equal(t, "backend", captureGreeting(t, "10.96.0.5:5432", ""), "orders")
	equal(t, "backend", captureGreeting(t, "10.96.0.6:5432", ""), "users")
}

func (capturedPod) routesTLSByServerName(t *testing.T) {
	equal(t, "backend of an entry's host", captureTLSGreeting(t, "10.200.0.1:443", "api.example.test"), "api")
	equal(t, "backend at a cluster IP", captureTLSGreeting(t, "10.96.0.8:443", "api.example.test"), "secure")
}

func (capturedPod) keepsChosenPod(t *testing.T) {
	for range 4 { // balancing would soon pick the other
		equal(t, "TCP backend", captureGreeting(t, "10.2.0.10:5432", ""), "queue-0")
		equal(t, "TCP backend", captureGreeting(t, "10.2.0.11:5432", ""), "queue-1")
		equal(t, "HTTP backend", captureGet(t, "10.2.0.12:80", "shard").Echo.Backend, "shard-0")
		equal(t, "HTTP backend", captureGet(t, "10.2.0.13:80", "shard-1.shard.shop.svc.cluster.local").Echo.Backend, "shard-1")
	}
}

// captureUnknownStreams checks who answers at destinations that no service has.
func captureUnknownStreams(t *testing.T, want string) {
	t.Helper()
	equal(t, "backend on a port that no service has", captureGreeting(t, "10.200.0.1:9999", ""), want)
	equal(t, "backend on a TCP service's port", captureGreeting(t, "10.200.0.1:5432", ""), want)
	equal(t, "backend on a detected service's port", captureGreeting(t, "10.200.0.1:7000", ""), want)
	equal(t, "backend of other bytes on an HTTP port", captureGreeting(t, "10.200.0.2:80", captureOpening), want)
	equal(t, "backend of another server name", captureTLSGreeting(t, "10.200.0.1:443", "other.example.test"), want)
}

func (capturedPod) passesUnknownThrough(t *testing.T) {
	equal(t, "backend of an unknown Host", captureGet(t, "10.200.0.1:80", "other.example.test").Echo.Backend, "outside")
	captureUnknownStreams(t, "outside")
}

func (p capturedPod) refusesUnknown(t *testing.T) {
	p.mesh.store(t, append(p.manifests, sidecarObject("Sidecar", "shop/default", "outboundTrafficPolicy: {mode: REGISTRY_ONLY}"))...)
	p.mesh.awaitLive(t, p.proxy)
	// Envoy acknowledges a listener before its worker has it.
	envoytest.Eventually(t, "the new listeners serve", func() bool {
		return p.Stat(t, "listener_manager.total_listeners_warming") == 0 && captureGreeting(t, "10.200.0.1:9999", "") == ""
	})

	equal(t, "status of an unknown Host", captureGet(t, "10.200.0.1:80", "other.example.test").Status, http.StatusBadGateway)
	captureUnknownStreams(t, "")
	equal(t, "backend of a known Host", captureGet(t, "10.96.0.1:80", "web").Echo.Backend, "web")
	t.Run("detected protocol", p.detectsProtocol)
	t.Run("TCP", p.routesTCPByAddress)
	t.Run("TLS", p.routesTLSByServerName)
	t.Run("headless", p.keepsChosenPod)
}
