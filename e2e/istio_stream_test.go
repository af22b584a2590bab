//go:build e2e

package e2e

import (
	"crypto/tls"
	"net/http"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func TestIstioTLSStreams(t *testing.T) {
	t.Parallel()
	authority := istioNewAuthority(t)
	g := istioScenario{
		servers: `
- {port: {number: 443, protocol: HTTPS}, hosts: [web.test], tls: {mode: SIMPLE, credentialName: edge}}
- {port: {number: 443, protocol: TLS}, hosts: ['*.passed.test'], tls: {mode: PASSTHROUGH}}
- {port: {number: 443, protocol: TLS}, hosts: [ended.test], tls: {mode: SIMPLE, credentialName: edge}}
- {port: {number: 8443, protocol: HTTPS}, hosts: ['*'], tls: {mode: PASSTHROUGH}}`,
		objects:  []model.Object{authority.secret("edge", "edge.test", false)},
		backends: []string{"web", "ended"},
		manifests: []string{
			istioHost("web"),
			istioRoutes("ended", "ended.test", "tcp: [{route: [{destination: {host: ended}}]}]"),
			istioService("one", authority.tlsPod("one", "one.test", tls.NoClientCert)),
			istioService("rest", authority.tlsPod("rest", "rest.test", tls.NoClientCert)),
			istioRoutes("passed", "'*.passed.test'", `tls:
- {match: [{sniHosts: [one.passed.test]}], route: [{destination: {host: one}}]}
- {match: [{sniHosts: [broken.passed.test]}], route: [{destination: {host: missing}}]}
- {match: [{sniHosts: ['*.passed.test'], port: 443}], route: [{destination: {host: rest}}]}`),
		},
		problems: []model.Reason{model.ServiceNotFound},
	}.serve(t)
	g.check(t, []exchange{
		{url: "https://web.test/", backend: "web", certificate: "edge.test"},
		{name: "ended, and not read as HTTP", url: "https://ended.test/a/../b", host: "any.test", backend: "ended", certificate: "edge.test", backendTarget: "/a/../b"},
		{url: "https://one.passed.test/", backend: "one", certificate: "one.test", backendHeaders: http.Header{"X-Server-Name": {"one.passed.test"}}},
		{url: "https://one.passed.test:8443/", backend: "one", certificate: "one.test"},
		{url: "https://x.passed.test/", backend: "rest", certificate: "rest.test"},
	})
	for host, port := range map[string]uint16{"broken.passed.test": 443, "other.test": 443, "x.passed.test": 8443} {
		equal(t, "backend of "+host, istioAnswerer(t, g.address(port), envoytest.SNI(host), host), "")
	}
}

func TestIstioTCPWeights(t *testing.T) {
	t.Parallel()
	g := istioScenario{
		servers:  "[{port: {number: 80, protocol: TCP}, hosts: ['*']}, {port: {number: 8080, protocol: TCP}, hosts: [db.test]}]",
		backends: []string{"a", "b", "c"},
		manifests: []string{istioRoutes("db", "db.test", `tcp:
- {match: [{port: 8080}], route: [{destination: {host: c}}]}
- route: [{destination: {host: a}, weight: 60}, {destination: {host: b}, weight: 20}, {destination: {host: missing}, weight: 20}]`)},
		problems: []model.Reason{model.ServiceNotFound},
	}.serve(t)
	equal(t, "backend of port 8080", istioAnswerer(t, g.address(8080), nil, "h"), "c")
	counts := map[outcome]int{}
	for range sampleSize {
		counts[outcome{backend: istioAnswerer(t, g.address(80), nil, "h")}]++
	}
	checkShares(t, counts, map[outcome]float64{{backend: "a"}: 0.6, {backend: "b"}: 0.2, {}: 0.2})
}
