//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/envoytest"
)

func TestIstioConnectionPools(t *testing.T) {
	t.Parallel()
	const upgrade = "connectionPool: {http: {h2UpgradePolicy: UPGRADE}}"
	g := istioScenario{
		backends: []string{"plain", "upgraded", "by-port", "once", "limited"},
		manifests: []string{
			istioHost("plain"),
			istioHost("upgraded"), istioPolicy("upgraded", upgrade),
			istioHost("by-port"), istioPolicy("by-port", upgrade+", portLevelSettings: [{port: {number: 80}, loadBalancer: {simple: RANDOM}}]"),
			istioHost("once"), istioPolicy("once", "connectionPool: {http: {maxRequestsPerConnection: 1}}"),
			istioHost("limited"), istioPolicy("limited", "connectionPool: {http: {http2MaxRequests: 1}}"),
		},
	}.serve(t)
	send := func(host string) envoytest.Response {
		return envoytest.Send(t, g.address(80), envoytest.Request{Host: host})
	}
	for host, protocol := range map[string]string{"plain.test": "HTTP/1.1", "upgraded.test": "HTTP/2.0", "by-port.test": "HTTP/1.1"} {
		equal(t, "protocol at "+host, send(host).Echo.Protocol, protocol)
	}
	for host, reused := range map[string]bool{"plain.test": true, "once.test": false} {
		first, second := send(host), send(host)
		equal(t, "a connection to "+host+" is reused", first.Echo.Peer == second.Echo.Peer, reused)
	}

	holder, request := g.open(t, exchange{url: "http://limited.test/", headers: delay("1m")})
	go func() { _, _ = holder.Do(request) }() // it ends when the test closes the connection
	envoytest.Eventually(t, "the one allowed request is in flight", func() bool { return len(g.backends["limited"].Requests()) == 1 })
	equal(t, "status of a second", send("limited.test").Status, 503)
	equal(t, "requests at the backend", len(g.backends["limited"].Requests()), 1)
}

func TestIstioProxyProtocol(t *testing.T) {
	t.Parallel()
	backend, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(freeAddress(t)))
	must(t, err)
	defer func() { must(t, backend.Close()) }()
	address := netip.MustParseAddrPort(backend.Addr().String())
	g := istioScenario{
		servers: "[{port: {number: 80, protocol: TCP}, hosts: ['*']}, {port: {number: 8080, protocol: TCP}, hosts: ['*']}]",
		manifests: []string{
			service("db", "ports: [{port: 5432}]"), endpointSlice("db", address),
			istioObject("DestinationRule", "db", `host: db
trafficPolicy: {proxyProtocol: {version: V1}}
subsets: [{name: binary, trafficPolicy: {proxyProtocol: {version: V2}}}]`),
			istioRoutes("db", "'*'", "tcp: [{match: [{port: 80}], route: [{destination: {host: db}}]}, {route: [{destination: {host: db, subset: binary}}]}]"),
		},
	}.serve(t)
	deadline := time.Now().Add(30 * time.Second)
	must(t, backend.SetDeadline(deadline))
	for _, port := range []uint16{80, 8080} {
		client, err := envoytest.Dial(t, g.address(port), nil)
		must(t, err)
		_, err = io.WriteString(client, "hello")
		must(t, err)
		want := "\r\n\r\n\x00\r\nQUIT\n" // the signature of version 2
		if port == 80 {
			want = fmt.Sprintf("PROXY TCP4 127.0.0.1 127.0.0.1 %d %d\r\nhello", netip.MustParseAddrPort(client.LocalAddr().String()).Port(), g.ports[port])
		}

		accepted, err := backend.Accept()
		must(t, err)
		must(t, accepted.SetDeadline(deadline))
		got := make([]byte, len(want))
		_, err = io.ReadFull(accepted, got)
		must(t, err)
		must(t, accepted.Close())
		equal(t, "the backend's first bytes", string(got), want)
	}
}
