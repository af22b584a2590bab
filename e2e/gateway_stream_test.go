//go:build e2e

package e2e

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func streamRoute(kind, name, spec string) string {
	return object(gatewayAPI, kind, name, "parentRefs: [{name: edge}]\n"+spec)
}

// serviceAt returns one whose port 80 leads to an address.
func serviceAt(name string, address netip.AddrPort) string {
	return service(name, "ports: [{port: 80}]") + "\n---\n" + endpointSlice(name, address)
}

func greeterService(t *testing.T, name string, config *tls.Config) string {
	return serviceAt(name, envoytest.StartGreeter(t, name, netip.AddrPortFrom(envoytest.Loopback(), 0), config))
}

// greeting returns who answers a new connection, or "" if nobody does.
func (g gateway) greeting(t *testing.T, port uint16, config *tls.Config) string {
	t.Helper()
	conn, err := envoytest.Dial(t, g.address(port), config)
	if err != nil {
		return ""
	}
	defer func() { _ = conn.Close() }()
	return conn.Greeting(t, "")
}

func TestTCPRouteSharesConnectionsAndRejectsAnInvalidBackends(t *testing.T) {
	t.Parallel()
	g := scenario{
		listeners: "[{name: db, port: 8080, protocol: TCP}]",
		manifests: []string{
			greeterService(t, "one", nil), greeterService(t, "two", nil),
			streamRoute("TCPRoute", "a", "rules: [{backendRefs: [{name: one, port: 80, weight: 3}, {name: absent, port: 80}, {name: two, port: 80, weight: 0}]}]"),
			streamRoute("TCPRoute", "b", "rules: "+allTo("two")),
		},
		problems: []model.Reason{model.ServiceNotFound, model.Conflict},
	}.serve(t)
	got := map[outcome]int{}
	for range sampleSize {
		got[outcome{backend: g.greeting(t, 8080, nil)}]++
	}
	checkShares(t, got, map[outcome]float64{{backend: "one"}: 0.75, {}: 0.25})
}

func TestOnePortPassesTerminatesAndServesTLS(t *testing.T) {
	t.Parallel()
	authority := istioNewAuthority(t)
	g := scenario{
		listeners: `[
			{name: passed, port: 443, protocol: TLS, hostname: "*.passed.test", tls: {mode: Passthrough}},
			{name: ended, port: 443, protocol: TLS, hostname: ended.test, tls: {certificateRefs: [{name: cert}]}},
			{name: web, port: 443, protocol: HTTPS, hostname: web.test, tls: {certificateRefs: [{name: cert}]}}]`,
		backends: []string{"web"},
		objects:  []model.Object{authority.secret("cert", "web.test", true)},
		manifests: []string{
			greeterService(t, "secure", &tls.Config{Certificates: []tls.Certificate{*authority.certificate("backend.test")}}), greeterService(t, "plain", nil),
			backendTLSPolicy("secure", "hostname: backend.test, caCertificateRefs: [{group: '', kind: Secret, name: cert}]"),
			streamRoute("TLSRoute", "passed", "hostnames: [db.passed.test]\nrules: "+allTo("secure")),
			streamRoute("TLSRoute", "ended", "hostnames: [ended.test]\nrules: "+allTo("plain")),
			streamRoute("TLSRoute", "a-wider", "hostnames: ['*.test']\nrules: [{}]"),
			httpRoute("web", "", allTo("web")),
		},
		problems: []model.Reason{model.Conflict}, // the wider route's, for ended.test
	}.serve(t)
	for serverName, want := range map[string]string{"db.passed.test": "secure", "ended.test": "plain", "other.passed.test": "", "unknown.test": ""} {
		equal(t, "who answers "+serverName, g.greeting(t, 443, envoytest.SNI(serverName)), want)
	}
	g.check(t, []exchange{{url: "https://web.test/", backend: "web"}})
}

// udpService has TCP on its port number too, which datagrams must not go to.
func udpService(t *testing.T, name string) string {
	conn, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(envoytest.Loopback(), 0)))
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	go func() {
		buffer := make([]byte, 64)
		for _, client, err := conn.ReadFrom(buffer); err == nil; _, client, err = conn.ReadFrom(buffer) {
			_, _ = conn.WriteTo([]byte(name), client) // the client notices a loss
		}
	}()
	ports := fmt.Sprintf("ports: [{name: tcp, port: 1}, {name: udp, protocol: UDP, port: %d}]", conn.LocalAddr().(*net.UDPAddr).Port)
	return service(name, "ports: [{name: tcp, port: 80}, {name: udp, port: 80, protocol: UDP}]") + "\n---\n" +
		strings.Replace(endpointSlice(name, netip.AddrPortFrom(envoytest.Loopback(), 1)), "ports: [{port: 1}]", ports, 1)
}

func askByUDP(t *testing.T, address netip.AddrPort) string {
	conn, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(address))
	must(t, err)
	defer func() { _ = conn.Close() }()
	must(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	_, err = conn.Write([]byte("who"))
	must(t, err)
	answer := make([]byte, 64)
	n, err := conn.Read(answer)
	must(t, err)
	return string(answer[:n])
}

func TestUDPRouteSharesClientsBesideTCPOnItsPort(t *testing.T) {
	t.Parallel()
	g := scenario{
		listeners: "[{name: udp, port: 8080, protocol: UDP}, {name: tcp, port: 8080, protocol: TCP}]",
		manifests: []string{
			udpService(t, "one"), udpService(t, "two"), udpService(t, "three"), greeterService(t, "stream", nil),
			streamRoute("UDPRoute", "dns", "rules: [{backendRefs: [{name: one, port: 80, weight: 6}, {name: two, port: 80, weight: 3}, {name: three, port: 80}]}]"),
			streamRoute("TCPRoute", "dns", "rules: "+allTo("stream")),
		},
	}.serve(t)
	got := map[outcome]int{}
	for range sampleSize {
		got[outcome{backend: askByUDP(t, g.address(8080))}]++
	}
	checkShares(t, got, map[outcome]float64{{backend: "one"}: 0.6, {backend: "two"}: 0.3, {backend: "three"}: 0.1})
	equal(t, "who answers TCP", g.greeting(t, 8080, nil), "stream")
}
