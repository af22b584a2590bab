//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
)

// tally sends some requests for a host, and counts them by backend. Failures count for "".
func (g servedGateway) tally(t *testing.T, host string, requests int, headers ...string) map[string]int {
	t.Helper()
	conn, request := g.open(t, exchange{url: "http://" + host, headers: headers})
	counts := map[string]int{}
	for range requests {
		counts[conn.Send(t, request).Echo.Backend]++
	}
	return counts
}

func TestIstioHashing(t *testing.T) {
	t.Parallel()
	var manifests []string
	for name, hash := range map[string]string{"header": "httpHeaderName: x-user", "cookie": "httpCookie: {name: user, ttl: 1h}, maglev: {}"} {
		manifests = append(manifests, istioHost(name), istioPolicy(name, "loadBalancer: {consistentHash: {"+hash+"}}"),
			istioService(name, istioEchoPod(t, name+"-1", ""), istioEchoPod(t, name+"-2", "")))
	}
	g := istioScenario{manifests: manifests}.serve(t)
	for host, header := range map[string]string{"header.test": "X-User: ", "cookie.test": "Cookie: user="} {
		used := map[string]bool{}
		for user := range 30 {
			counts := g.tally(t, host, 3, fmt.Sprint(header, user))
			equal(t, "backends of one user of "+host, len(counts), 1)
			for backend := range counts {
				used[backend] = true
			}
		}
		equal(t, "backends of all users of "+host, len(used), 2)
	}

	first := envoytest.Send(t, g.address(80), envoytest.Request{Host: "cookie.test"})
	cookie, err := http.ParseSetCookie(first.Header.Get("Set-Cookie"))
	must(t, err)
	equal(t, "the cookie's seconds", cookie.MaxAge, 3600)
	equal(t, "requests that return to the first backend", g.tally(t, "cookie.test", 20, "Cookie: user="+cookie.Value)[first.Echo.Backend], 20)
}

func TestIstioOutliersAndLocalities(t *testing.T) {
	t.Parallel()
	const ejects = "outlierDetection: {consecutive5xxErrors: 2, baseEjectionTime: 1h, maxEjectionPercent: 100}"
	in := func(locality string) string { return "istio-locality: " + locality }
	pod := func(name, locality string) istioPod { return istioEchoPod(t, name, in(locality)) }
	failing := func(name, locality string) istioPod { return istioFailingPod(t, name, in(locality), &atomic.Int64{}) }
	g := istioScenario{
		locality: "eu/a",
		manifests: []string{
			istioHost("outliers"), istioPolicy("outliers", ejects+", loadBalancer: {simple: ROUND_ROBIN}"),
			istioService("outliers", failing("sick", "eu.a"), pod("well", "eu.a")),

			istioHost("anywhere"), istioPolicy("anywhere", "loadBalancer: {simple: ROUND_ROBIN}"),
			istioService("anywhere", pod("here", "eu.a"), pod("there", "us.a")),

			istioHost("nearest"), istioPolicy("nearest", ejects),
			istioService("nearest", failing("same-zone", "eu.a"), pod("same-region", "eu.b"), pod("abroad", "us.a")),

			istioHost("failover"), istioPolicy("failover", ejects+", loadBalancer: {localityLbSetting: {failover: [{from: eu, to: us}]}}"),
			istioService("failover", failing("home", "eu.a"), pod("other", "asia.a"), pod("chosen", "us.a")),

			istioHost("spread"), istioPolicy("spread", "loadBalancer: {localityLbSetting: {distribute: [{from: 'eu/*', to: {'eu/a/*': 20, 'us/*': 80}}]}}"),
			istioService("spread", pod("eu", "eu.a"), pod("us-a", "us.a"), pod("us-b", "us.b"), pod("unlisted", "eu.b")),
		},
	}.serve(t)
	for host, survivor := range map[string]string{"outliers.test": "well", "nearest.test": "same-region", "failover.test": "chosen"} {
		// An ejection takes effect a little after the error that causes it.
		counts := map[string]int{}
		envoytest.Eventually(t, host+" is served by "+survivor+" alone", func() bool {
			batch := g.tally(t, host, 20)
			for backend, count := range batch {
				counts[backend] += count
			}
			return batch[survivor] == 20
		})
		if len(counts) != 2 || counts[""] < 2 {
			t.Errorf("%s was served by %v, want only the failing Pod and then %s", host, counts, survivor)
		}
	}
	equal(t, "backends without outlier detection", fmt.Sprint(g.tally(t, "anywhere.test", 20)), "map[here:10 there:10]")
	checkShares(t, g.sample(t, "http://spread.test/"), map[outcome]float64{
		istioServed("spread.test", "eu"): 0.2, istioServed("spread.test", "us-a"): 0.4, istioServed("spread.test", "us-b"): 0.4,
	})
}
