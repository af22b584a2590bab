//go:build e2e

package e2e

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/envoytest"
)

// istioFailingPod answers 503, and counts its requests.
func istioFailingPod(t *testing.T, name, labels string, requests *atomic.Int64) istioPod {
	t.Helper()
	return istioPod{name, labels, envoytest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusServiceUnavailable)
	}))}
}

func TestIstioRetries(t *testing.T) {
	t.Parallel()
	var requests atomic.Int64
	g := istioScenario{
		manifests: []string{
			istioService("failing", istioFailingPod(t, "failing", "", &requests)),
			istioService("down", istioPod{name: "down", address: freeAddress(t)}),
			istioService("mixed", istioPod{name: "gone", address: freeAddress(t)}, istioEchoPod(t, "up", "")),
			istioHost("mixed"), istioPolicy("mixed", "loadBalancer: {simple: ROUND_ROBIN}"),
			istioRoutes("web", "'*'", `http:
- {match: [{uri: {exact: /default}}], route: &failing [{destination: {host: failing}}]}
- {match: [{uri: {exact: /condition}}], route: *failing, retries: {attempts: 3, retryOn: 5xx, backoff: 1ms}}
- {match: [{uri: {exact: /status}}], route: *failing, retries: {attempts: 1, retryOn: 'reset,503'}}
- {match: [{uri: {exact: /other-status}}], route: *failing, retries: {attempts: 1, retryOn: '502'}}
- {match: [{uri: {exact: /down/default}}], route: &down [{destination: {host: down}}]}
- {match: [{uri: {exact: /down/off}}], route: *down, retries: {attempts: 0}}`),
		},
	}.serve(t)
	send := func(target string) {
		equal(t, "status of "+target, envoytest.Send(t, g.address(80), envoytest.Request{Host: "h", Target: target}).Status, 503)
	}
	for target, tries := range map[string]int64{"/default": 1, "/condition": 4, "/status": 2, "/other-status": 1} {
		send(target)
		equal(t, "tries of "+target, requests.Swap(0), tries)
	}
	send("/down/off")
	equal(t, "connections tried without retries", g.Stat(t, ".upstream_cx_connect_fail"), 1)
	send("/down/default")
	equal(t, "connections tried by default", g.Stat(t, ".upstream_cx_connect_fail")-1, 3)
	equal(t, "requests that get past a dead Pod", g.tally(t, "mixed.test", 4)["up"], 4)
}

func TestIstioTimeoutsAndFaults(t *testing.T) {
	t.Parallel()
	g := istioScenario{
		backends: []string{"a", "slow"},
		manifests: []string{istioRoutes("web", "'*'", `http:
- {match: [{uri: {exact: /timeout}}], route: &a [{destination: {host: a}}], timeout: 50ms}
- {match: [{uri: {exact: /per-try}}], route: [{destination: {host: slow}}], retries: {attempts: 1, perTryTimeout: 200ms, retryOn: 5xx}}
- {match: [{uri: {exact: /delay}}], route: *a, fault: {delay: {fixedDelay: 200ms, percentage: {value: 100}}}}
- {match: [{uri: {exact: /grpc}}], route: *a, fault: {abort: {grpcStatus: UNAVAILABLE, percentage: {value: 100}}}}
- {route: *a, fault: {abort: {httpStatus: 418, percentage: {value: 25}}}}`)},
	}.serve(t)
	g.check(t, []exchange{
		{url: "http://h/timeout", headers: delay("1m"), status: 504},
		{url: "http://h/per-try", headers: delay("1m"), status: 504},
		{method: "POST", url: "http://h/grpc", headers: []string{"Content-Type: application/grpc"}, responseHeaders: http.Header{"Grpc-Status": {"14"}}},
	})
	equal(t, "tries that timed out", g.Stat(t, ".upstream_rq_per_try_timeout"), 2)

	start := time.Now()
	g.check(t, []exchange{{url: "http://h/delay", backend: "a"}})
	if took := time.Since(start); took < 190*time.Millisecond {
		t.Errorf("a request with a delay of 200ms took %s", took)
	}
	checkShares(t, g.sample(t, "http://h/"), map[outcome]float64{istioServed("h", "a"): 0.75, {status: 418}: 0.25})
}
