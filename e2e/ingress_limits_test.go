//go:build e2e

package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func rateLimitTests() []annotationTest {
	return []annotationTest{
		{"client limits", []string{"limit-rps", "limit-rpm", "limit-burst-multiplier", "limit-allowlist", "limit-whitelist"}, testClientLimits},
		{"route limits", []string{"route-limit-rps", "route-limit-rpm", "route-limit-burst-multiplier"}, testRouteLimits},
		{"bandwidth limit", []string{"limit-rate"}, testBandwidthLimit},
	}
}

// A burst is requests in a row, of which some must pass and the next be refused.
type burst struct {
	from    string
	request envoytest.Request
	passes  int
	// perSecond is how fast the bucket refills meanwhile, which lets more pass on a slow machine.
	perSecond float64
	refusal   int
}

func (p ingressProxy) checkBurst(t *testing.T, b burst) {
	t.Helper()
	for start, passed := time.Now(), 0; ; passed++ {
		status := p.dialFrom(t, b.from).Send(t, b.request).Status
		if status >= http.StatusBadRequest {
			if status != b.refusal || passed < b.passes {
				t.Errorf("%v from %s: %d after %d requests, want %d after %d", b.request, b.from, status, passed, b.refusal, b.passes)
			}
			return
		}
		if most := b.passes + int(time.Since(start).Seconds()*b.perSecond); passed >= most {
			t.Errorf("%v from %s: more than %d requests pass", b.request, b.from, most)
			return
		}
	}
}

// awaitRefill fails at a rate of one or two a minute.
func (p ingressProxy) awaitRefill(t *testing.T, host string) {
	t.Helper()
	conn := p.dialFrom(t, "")
	envoytest.Eventually(t, "the bucket of "+host+" refills", func() bool { return conn.Send(t, envoytest.Request{Host: host}).Status == http.StatusOK })
}

func testClientLimits(t *testing.T, serve serveIngress) {
	twice := map[string]string{"limit-rpm": "1", "limit-burst-multiplier": "1"}
	p := serve(ingressScenario{
		backends: []string{"a"},
		objects: ingresses(
			ingressOf{name: "second", nginx: map[string]string{"limit-rps": "2"}},
			ingressOf{name: "minute", nginx: map[string]string{"limit-rpm": "1"}},
			ingressOf{name: "twice", paths: []string{"/ a", "/other a"}, nginx: twice},
			ingressOf{name: "alike", nginx: twice},
			ingressOf{name: "both", nginx: map[string]string{"limit-rps": "100", "limit-rpm": "1"}},
			ingressOf{name: "allowlist", nginx: map[string]string{"limit-rpm": "1", "limit-allowlist": "127.0.1.0/24, 127.0.0.2"}},
			ingressOf{name: "whitelist", nginx: map[string]string{"limit-rpm": "1", "limit-whitelist": "127.0.0.2"}},
			ingressOf{name: "open"},
			ingressOf{name: "invalid", nginx: map[string]string{"limit-rps": "10r/s"}},
		),
		problems: []model.Reason{model.InvalidValue},
	})
	for _, b := range []burst{
		{request: envoytest.Request{Host: "second.test"}, passes: 11, perSecond: 2},
		{request: envoytest.Request{Host: "minute.test"}, passes: 6},
		{request: envoytest.Request{Host: "both.test"}, passes: 6},
		{request: envoytest.Request{Host: "twice.test"}, passes: 2},
		// The bucket is the client's, for all of one Ingress.
		{request: envoytest.Request{Host: "twice.test", Target: "/other"}},
		{request: envoytest.Request{Host: "twice.test", Headers: []string{"X-Forwarded-For: 127.0.0.9"}}},
		{request: envoytest.Request{Host: "twice.test"}, from: "127.0.0.2", passes: 2},
		{request: envoytest.Request{Host: "twice.test", Headers: asWebsocket()}, passes: 2},
		{request: envoytest.Request{Host: "alike.test"}, passes: 2},
		{request: envoytest.Request{Host: "allowlist.test"}, passes: 6},
		{request: envoytest.Request{Host: "allowlist.test", Headers: []string{"X-Forwarded-For: 127.0.0.2"}}},
		{request: envoytest.Request{Host: "whitelist.test"}, passes: 6},
		{request: envoytest.Request{Host: "invalid.test"}},
	} {
		b.refusal = http.StatusServiceUnavailable
		p.checkBurst(t, b)
	}
	for range 8 {
		p.checkVisits(t, []visit{
			{host: "open.test"}, {host: "allowlist.test", from: "127.0.1.5"}, {host: "allowlist.test", from: "127.0.0.2"}, {host: "whitelist.test", from: "127.0.0.2"},
		})
	}
	p.awaitRefill(t, "second.test")

	// Another Ingress, with a rate that is in use already, refills nothing.
	p.apply(t, ingressOf{name: "new", nginx: twice}.object())
	p.checkVisits(t, []visit{{host: "new.test"}, {host: "twice.test", status: 503}})
}

func testRouteLimits(t *testing.T, serve serveIngress) {
	p := serve(ingressScenario{
		dialect:  model.Higress,
		backends: []string{"a"},
		objects: ingresses(
			ingressOf{name: "second", higress: map[string]string{"route-limit-rps": "2"}},
			ingressOf{name: "minute", higress: map[string]string{"route-limit-rpm": "1", "route-limit-rps": "100"}},
			ingressOf{name: "twice", paths: []string{"/ a", "/other a"}, higress: map[string]string{"route-limit-rpm": "1", "route-limit-burst-multiplier": "2"}},
			ingressOf{name: "client", nginx: map[string]string{"limit-rpm": "1"}},
			ingressOf{name: "invalid", higress: map[string]string{"route-limit-rps": "-1"}},
		),
		problems: []model.Reason{model.UnknownAnnotation, model.InvalidValue},
	})
	for _, b := range []burst{
		{request: envoytest.Request{Host: "second.test"}, passes: 10, perSecond: 2, refusal: 429},
		{request: envoytest.Request{Host: "minute.test"}, passes: 5, refusal: 429},
		{request: envoytest.Request{Host: "twice.test"}, passes: 2, refusal: 429},
		// The bucket is the route's, for all its clients.
		{request: envoytest.Request{Host: "twice.test"}, from: "127.0.0.2", refusal: 429},
		{request: envoytest.Request{Host: "twice.test", Headers: asWebsocket()}, refusal: 429},
		{request: envoytest.Request{Host: "twice.test", Target: "/other"}, passes: 2, refusal: 429},
		{request: envoytest.Request{Host: "client.test"}, passes: 6, refusal: 503},
		{request: envoytest.Request{Host: "invalid.test"}, refusal: 503},
	} {
		p.checkBurst(t, b)
	}
	p.awaitRefill(t, "second.test")
}

func testBandwidthLimit(t *testing.T, serve serveIngress) {
	p := serve(ingressScenario{
		backends: []string{"a"},
		config:   map[string]string{"limit-rate": "1"},
		objects: ingresses(
			ingressOf{name: "slow", nginx: map[string]string{"limit-rate": "40"}},
			ingressOf{name: "unlimited", nginx: map[string]string{"limit-rate": "0"}},
			ingressOf{name: "inherited"},
		),
	})
	// The backend sends back the request's headers.
	timeFor := func(host string, kibibytes int) time.Duration {
		start := time.Now()
		p.visit(t, visit{host: host, headers: []string{"X-Padding: " + strings.Repeat("x", kibibytes<<10)}})
		return time.Since(start)
	}
	if took := timeFor("slow.test", 20); took < 400*time.Millisecond || took > 15*time.Second {
		t.Errorf("20 KiB at 40 a second took %s", took)
	}
	if took := timeFor("unlimited.test", 20); took > 15*time.Second {
		t.Errorf("20 KiB without a limit took %s", took)
	}
	if took := timeFor("inherited.test", 0); took < 150*time.Millisecond {
		t.Errorf("a quarter of a KiB and more, at one a second, took %s", took)
	}
}
