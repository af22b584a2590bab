//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/xdskit/xdskit/model"
)

func retryAnnotationTests() []annotationTest {
	both := []string{"proxy-next-upstream", "proxy-next-upstream-tries"}
	return []annotationTest{{"nginx retries", both, nginxRetries}, {"higress retries", both, higressRetries}}
}

// A failingRequest is one that a scriptedPod fails each time, and how often it must be sent there.
type failingRequest struct {
	method, host string
	script       []string
	tries        int
}

func (p ingressProxy) checkTries(t *testing.T, pod scriptedPod, requests []failingRequest) {
	t.Helper()
	for _, r := range requests {
		before := len(pod.echo.Requests())
		p.responseTo(t, exchange{method: r.method, url: "http://" + r.host, headers: append(r.script, "Content-Length: 0")})
		equal(t, fmt.Sprint("tries of ", cmp.Or(r.method, "GET"), " ", r.host, " with ", r.script), len(pod.echo.Requests())-before, r.tries)
	}
}

func nginxRetries(t *testing.T, serve serveIngress) {
	pod := startScriptedPod(t, "a")
	p := serve(ingressScenario{
		manifests: []string{istioService("a", pod.istioPod), istioService("half-dead", istioPod{name: "dead", address: freeAddress(t)}, istioEchoPod(t, "alive", ""))},
		objects: ingresses(
			ingressOf{name: "default"},
			ingressOf{name: "off", nginx: map[string]string{"proxy-next-upstream": "off"}},
			ingressOf{name: "statuses", nginx: map[string]string{"proxy-next-upstream": "http_502 http_404"}},
			ingressOf{name: "any-method", nginx: map[string]string{"proxy-next-upstream": "error http_503 non_idempotent"}},
			ingressOf{name: "once", nginx: map[string]string{"proxy-next-upstream-tries": "1"}},
			ingressOf{name: "four", nginx: map[string]string{"proxy-next-upstream-tries": "4"}},
			ingressOf{name: "zero", nginx: map[string]string{"proxy-next-upstream-tries": "0"}},
			ingressOf{name: "half-dead", paths: []string{"/ half-dead"}},
		),
	})
	p.checkTries(t, pod, []failingRequest{
		{host: "default.test", script: hangUp(), tries: 3},
		{host: "default.test", script: answerStatus(503), tries: 1},
		{method: "PUT", host: "default.test", script: hangUp(), tries: 3},
		{method: "POST", host: "default.test", script: hangUp(), tries: 1},
		{method: "PATCH", host: "default.test", script: hangUp(), tries: 1},
		{method: "LOCK", host: "default.test", script: hangUp(), tries: 1},
		{host: "off.test", script: hangUp(), tries: 1},
		{host: "statuses.test", script: answerStatus(404), tries: 3},
		{host: "statuses.test", script: answerStatus(502), tries: 3},
		{host: "statuses.test", script: answerStatus(500), tries: 1},
		{host: "statuses.test", script: hangUp(), tries: 1},
		{method: "POST", host: "any-method.test", script: answerStatus(503), tries: 3},
		{host: "once.test", script: hangUp(), tries: 1},
		{host: "four.test", script: hangUp(), tries: 4},
		{host: "zero.test", script: hangUp(), tries: 10},
	})
	equal(t, "requests that get past a dead Pod", p.tally(t, "half-dead.test", 6)["alive"], 6)
}

func higressRetries(t *testing.T, serve serveIngress) {
	pod := startScriptedPod(t, "a")
	serve(ingressScenario{dialect: model.Higress, manifests: []string{istioService("a", pod.istioPod)}, objects: ingresses(
		ingressOf{name: "default"},
		ingressOf{name: "error", higress: map[string]string{"proxy-next-upstream": "error"}},
		ingressOf{name: "statuses", higress: map[string]string{"proxy-next-upstream": "http_502,non_idempotent"}},
		ingressOf{name: "once", higress: map[string]string{"proxy-next-upstream-tries": "1"}},
		ingressOf{name: "zero", higress: map[string]string{"proxy-next-upstream-tries": "0"}},
	)}).checkTries(t, pod, []failingRequest{
		{host: "default.test", script: answerStatus(500), tries: 1},
		{host: "error.test", script: answerStatus(500), tries: 4},
		{method: "POST", host: "error.test", script: answerStatus(500), tries: 1},
		{method: "POST", host: "statuses.test", script: answerStatus(502), tries: 4},
		{host: "statuses.test", script: answerStatus(500), tries: 1},
		{host: "once.test", script: hangUp(), tries: 2},
		{host: "zero.test", script: hangUp(), tries: 1},
	})
}
