//go:build e2e

package e2e

import (
	"crypto/tls"
	"net/http"
	"slices"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func TestIstioNetworks(t *testing.T) {
	t.Parallel()
	const accounts = "spiffe://cluster.local/ns/default/sa/"
	authority := istioNewAuthority(t)
	meshPod := func(name, account, version string) istioPod {
		pod := authority.tlsPod(name, accounts+account, tls.RequireAndVerifyClientCert)
		pod.labels = "security.istio.io/tlsMode: istio, version: " + version
		return pod
	}
	services := []string{
		istioServiceIn("east", "web", istioEchoPod(t, "web-east", "version: v1")),
		istioServiceIn("west", "web", meshPod("web-west-1", "web", "v1"), meshPod("web-west-2", "web", "v2")),
		istioObject("DestinationRule", "web", "host: web\nsubsets: [{name: v2, labels: {version: v2}}]"),
		istioServiceIn("east", "local", istioEchoPod(t, "local-east", "")),
		istioServiceIn("west", "local", meshPod("local-west", "local", "v1")),
		istioServiceIn("west", "impostor", meshPod("impostor", "web", "v1")),
		istioServiceIn("west", "plain", istioEchoPod(t, "plain", "")),
	}
	options := func(account string, westGateways ...model.NetworkGateway) model.Options {
		return model.Options{Mesh: model.MeshOptions{
			Identity:     &model.Identity{Files: new(authority.files(accounts + account))},
			ClusterLocal: []string{"local.default.svc.cluster.local"},
			Networks:     []model.Network{{Name: "one", ClusterIDs: []string{"east"}}, {Name: "two", ClusterIDs: []string{"west"}, Gateways: westGateways}},
		}}
	}
	west := istioScenario{
		cluster:   "west",
		servers:   "[{port: {number: 8443, protocol: TLS}, hosts: ['*.local'], tls: {mode: AUTO_PASSTHROUGH}}]",
		manifests: services,
		options:   options("relay"),
	}.serve(t)
	east := istioScenario{
		cluster: "east",
		manifests: slices.Concat(services, []string{
			istioHost("web"), istioHost("local"), istioHost("impostor"), istioHost("plain"),
			istioRoutes("v2", "v2.test", "http: [{route: [{destination: {host: web, subset: v2}}]}]"),
		}),
		options:  options("edge", model.NetworkGateway{Address: envoytest.Loopback(), Port: west.ports[8443]}),
		problems: []model.Reason{model.UnsupportedProtocol},
	}.serve(t)

	east.check(t, []exchange{
		{name: "a subset, with TLS from end to end", url: "http://v2.test/", backend: "web-west-2", backendHeaders: http.Header{
			"X-Client": {accounts + "edge"}, "X-Server-Name": {"outbound_.80_.v2_.web.default.svc.cluster.local"},
		}},
		{name: "a backend with another's account", url: "http://impostor.test/", status: 503},
		{name: "a backend without mutual TLS", url: "http://plain.test/", status: 503},
	})
	equal(t, "connections that were relayed", west.Stat(t, "v2_.web.default.svc.cluster.local.upstream_cx_total"), 1)
	equal(t, "requests that stay in their cluster", east.tally(t, "local.test", 30)["local-east"], 30)

	for alpn, want := range map[string]string{"istio": "web-west-2", "h2": ""} {
		config := envoytest.SNI("outbound_.80_.v2_.web.default.svc.cluster.local")
		config.NextProtos, config.Certificates = []string{alpn, "http/1.1"}, []tls.Certificate{*authority.certificate(accounts + "client")}
		equal(t, "backend that the relay gives a client of "+alpn, istioAnswerer(t, west.address(8443), config, "h"), want)
	}

	// The relay picks a Pod for each connection, so only the sum of its Pods has a known share.
	counts := east.tally(t, "web.test", sampleSize)
	checkShares(t, map[outcome]int{{backend: "east"}: counts["web-east"], {backend: "west"}: counts["web-west-1"] + counts["web-west-2"], {}: counts[""]},
		map[outcome]float64{{backend: "east"}: 1.0 / 3, {backend: "west"}: 2.0 / 3, {}: 0})

	east.underLoad(t, "web.test", func() {
		east.awaitLive(t, east.server.cache.Store(east.set.WithoutCluster("west")))
		envoytest.Eventually(t, "all requests stay in the east", func() bool { return east.tally(t, "web.test", 30)["web-east"] == 30 })
	})
}
