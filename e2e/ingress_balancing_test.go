//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func balancingAnnotationTests() []annotationTest {
	both := []string{"load-balance", "upstream-hash-by"}
	return []annotationTest{{"nginx balancing", both, nginxBalancing}, {"higress balancing", both, higressBalancing}}
}

// pairOfPods returns a Service with the echo Pods NAME-1 and NAME-2.
func pairOfPods(t *testing.T, name string) string {
	t.Helper()
	return istioService(name, istioEchoPod(t, name+"-1", ""), istioEchoPod(t, name+"-2", ""))
}

// takesTurns reports whether no Pod of a host gets two requests in a row.
func (p ingressProxy) takesTurns(t *testing.T, host string) bool {
	t.Helper()
	conn, request := p.open(t, exchange{url: "http://" + host})
	last := ""
	for range 40 {
		got := conn.Send(t, request)
		equal(t, "status", got.Status, 200)
		if got.Echo.Backend == last {
			return false
		}
		last = got.Echo.Backend
	}
	return true
}

// checkSparesBusyPod keeps one of two Pods busy with a websocket. Envoy draws two Pods for each
// request, which may be the same, so the busy one still gets a quarter.
func (p ingressProxy) checkSparesBusyPod(t *testing.T, host string) {
	t.Helper()
	upgraded := p.responseTo(t, exchange{url: "http://" + host, headers: []string{"Connection: Upgrade", "Upgrade: websocket"}})
	equal(t, "status of the upgrade", upgraded.Status, 101)
	_, most := shareBounds(0.25)
	counts := p.tally(t, host, sampleSize)
	if busy := upgraded.Header.Get(envoytest.BackendHeader); counts[busy] > most || counts[""] > 0 {
		t.Errorf("%s was served by %v, want at most %d for the busy %s", host, counts, most, busy)
	}
}

// checkHashes has each of many users stay with one of two Pods, and both be used.
func checkHashes(t *testing.T, key string, backendOf func(user, visit int) string) {
	t.Helper()
	used := map[string]bool{}
	for user := range 32 {
		first := backendOf(user, 0)
		used[first] = true
		if second := backendOf(user, 1); second != first {
			t.Errorf("by %s a user went to %q and then to %q", key, first, second)
			return
		}
	}
	if len(used) != 2 || used[""] {
		t.Errorf("by %s the users went to %v, want two Pods", key, used)
	}
}

// checkHashesRequests takes a function that varies the key with the user, and the rest with the visit.
func (p ingressProxy) checkHashesRequests(t *testing.T, key string, requestOf func(user, visit int) envoytest.Request) {
	t.Helper()
	conn, _ := p.open(t, exchange{url: "http://any/"})
	checkHashes(t, key, func(user, visit int) string { return conn.Send(t, requestOf(user, visit)).Echo.Backend })
}

func nginxBalancing(t *testing.T, serve serveIngress) {
	hashed := func(name, key string) ingressOf {
		return ingressOf{name: name, nginx: map[string]string{"upstream-hash-by": key, "load-balance": "round_robin"}}
	}
	p := serve(ingressScenario{
		manifests: []string{pairOfPods(t, "a")},
		config:    map[string]string{"load-balance": "random"},
		objects: ingresses(
			ingressOf{name: "default"},
			ingressOf{name: "turns", nginx: map[string]string{"load-balance": "round_robin"}},
			ingressOf{name: "ewma", nginx: map[string]string{"load-balance": "ewma"}},
			hashed("uri", "$request_uri"), hashed("header", "$http_x_user"), hashed("query", "user-${arg_user}"), hashed("cookie", "$cookie_user"),
			hashed("two", "$http_x_team$http_x_user"), hashed("client", "$remote_addr"),
			ingressOf{name: "host", host: "*.wild.test", nginx: map[string]string{"upstream-hash-by": "$host"}},
		),
	})
	equal(t, "the ConfigMap's random takes turns", p.takesTurns(t, "default.test"), false)
	equal(t, "round_robin takes turns", p.takesTurns(t, "turns.test"), true)
	p.checkSparesBusyPod(t, "ewma.test")

	p.checkHashesRequests(t, "$request_uri", func(user, _ int) envoytest.Request {
		return envoytest.Request{Host: "uri.test", Target: fmt.Sprint("/?user=", user)}
	})
	p.checkHashesRequests(t, "$host", func(user, visit int) envoytest.Request {
		return envoytest.Request{Host: fmt.Sprint("u", user, ".wild.test"), Target: fmt.Sprint("/", visit)}
	})
	p.checkHashesRequests(t, "$arg_user", func(user, visit int) envoytest.Request {
		return envoytest.Request{Host: "query.test", Target: fmt.Sprint("/?visit=", visit, "&user=", user)}
	})
	for host, header := range map[string]string{"header.test": "X-User: ", "cookie.test": "Cookie: user=", "two.test": "X-User: "} {
		p.checkHashesRequests(t, host, func(user, visit int) envoytest.Request {
			return envoytest.Request{Host: host, Target: fmt.Sprint("/", visit), Headers: []string{"X-Team: red", fmt.Sprint(header, user)}}
		})
	}
	// Only Linux has more than one loopback address, so this shows one client staying put.
	used := map[string]bool{}
	for range 30 {
		used[p.responseTo(t, exchange{url: "http://client.test/"}).Echo.Backend] = true
	}
	equal(t, "Pods of one client's connections", len(used), 1)
}

func higressBalancing(t *testing.T, serve serveIngress) {
	p := serve(ingressScenario{dialect: model.Higress, manifests: []string{pairOfPods(t, "a")}, objects: ingresses(
		ingressOf{name: "default"},
		ingressOf{name: "random", higress: map[string]string{"load-balance": "random"}},
		ingressOf{name: "least", higress: map[string]string{"load-balance": "least_conn"}},
		ingressOf{name: "header", higress: map[string]string{"upstream-hash-by": "$http_x-user"}},
	)})
	equal(t, "the default takes turns", p.takesTurns(t, "default.test"), true)
	equal(t, "random takes turns", p.takesTurns(t, "random.test"), false)
	p.checkSparesBusyPod(t, "least.test")
	// Higress takes all that follows the prefix for the header's name.
	p.checkHashesRequests(t, "$http_x-user", func(user, _ int) envoytest.Request {
		return envoytest.Request{Host: "header.test", Headers: []string{fmt.Sprint("X-User: ", user)}}
	})
}
