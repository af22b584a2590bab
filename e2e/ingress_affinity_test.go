//go:build e2e

package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

func affinityAnnotationTests() []annotationTest {
	both := []string{"affinity", "affinity-mode", "session-cookie-name", "session-cookie-path", "session-cookie-max-age", "session-cookie-expires"}
	return []annotationTest{
		{"nginx affinity", append([]string{"session-cookie-domain", "session-cookie-samesite", "session-cookie-secure"}, both...), nginxAffinity},
		{"nginx affinity under change", []string{"affinity-mode", "affinity-canary-behavior", "session-cookie-change-on-failure"}, nginxAffinityUnderChange},
		{"higress affinity", both, higressAffinity},
	}
}

// firstVisit returns the one cookie that a new client is given, and the Pod that answered.
func (p ingressProxy) firstVisit(t *testing.T, url string) (_ *http.Cookie, pod string) {
	t.Helper()
	got := p.responseTo(t, exchange{url: url})
	if cookies := got.Header.Values("Set-Cookie"); len(cookies) != 1 {
		t.Fatalf("%s gave the status %d and the cookies %q, want one", url, got.Status, cookies)
	}
	cookie, err := http.ParseSetCookie(got.Header.Get("Set-Cookie"))
	must(t, err)
	return cookie, got.Echo.Backend
}

func cookieLine(cookie *http.Cookie) string { return "Cookie: " + cookie.Name + "=" + cookie.Value }

// checkAffinity takes the cookie as net/http writes it, with no value.
func (p ingressProxy) checkAffinity(t *testing.T, url, want string) {
	t.Helper()
	t.Run(url, func(t *testing.T) {
		cookie, pod := p.firstVisit(t, url)
		conn, request := p.open(t, exchange{url: url, headers: []string{cookieLine(cookie)}})
		for range 10 {
			equal(t, "Pod of a later visit", conn.Send(t, request).Echo.Backend, pod)
		}
		cookie.Value, cookie.Quoted = "", false
		equal(t, "cookie", cookie.String(), want)
	})
}

func nginxAffinity(t *testing.T, serve serveIngress) {
	tuned := func(mode string) map[string]string {
		return map[string]string{
			"affinity": "cookie", "affinity-mode": mode, "session-cookie-name": "route%", "session-cookie-path": "/a%20b",
			"session-cookie-max-age": "600", "session-cookie-expires": "60", "session-cookie-domain": "shop.test",
			"session-cookie-samesite": "strict", "session-cookie-secure": "true",
		}
	}
	cookie := map[string]string{"affinity": "cookie"}
	p := serve(ingressScenario{
		manifests: []string{pairOfPods(t, "a"), scriptedService(t, "scripted")},
		objects: append(ingresses(
			ingressOf{name: "plain", paths: []string{"/shop a"}, nginx: cookie},
			ingressOf{name: "persistent-plain", nginx: map[string]string{"affinity": "cookie", "affinity-mode": "persistent"}},
			ingressOf{name: "wild", host: "*.wild.test", secret: "wild", nginx: cookie},
			ingressOf{name: "regex", paths: []string{"ImplementationSpecific /shop/(.*) a"}, nginx: map[string]string{"affinity": "cookie", "rewrite-target": "/$1"}},
			ingressOf{name: "balanced", nginx: tuned("balanced")},
			ingressOf{name: "persistent", nginx: tuned("persistent")},
			ingressOf{name: "expires", nginx: map[string]string{"affinity": "cookie", "session-cookie-expires": "60"}},
			ingressOf{name: "name-alone", nginx: map[string]string{"session-cookie-name": "route"}},
			ingressOf{name: "beside", paths: []string{"/ scripted"}, nginx: map[string]string{"affinity": "cookie", "proxy-cookie-domain": "inner outer"}},
		), xdstest.TLSSecret(t, "default", "wild", "*.wild.test")),
	})
	p.checkAffinity(t, "http://plain.test/shop/cart", "INGRESSCOOKIE=; Path=/shop; HttpOnly")
	p.checkAffinity(t, "http://persistent-plain.test/", "INGRESSCOOKIE=; Path=/; HttpOnly")
	p.checkAffinity(t, "https://x.wild.test/", "INGRESSCOOKIE=; Path=/; HttpOnly; Secure")
	p.checkAffinity(t, "http://regex.test/shop/cart", "INGRESSCOOKIE=; Path=/; HttpOnly")
	p.checkAffinity(t, "http://expires.test/", "INGRESSCOOKIE=; Path=/; Max-Age=60; HttpOnly")
	for _, url := range []string{"http://balanced.test/a%20b/x", "http://persistent.test/a%20b/x"} {
		p.checkAffinity(t, url, "route%=; Path=/a%20b; Domain=shop.test; Max-Age=600; HttpOnly; Secure; SameSite=Strict")
	}
	equal(t, "the cookie of a name alone", p.responseTo(t, exchange{url: "http://name-alone.test/"}).Header.Get("Set-Cookie"), "")
	equal(t, "Pods take turns without affinity", p.takesTurns(t, "name-alone.test"), true)
	beside := p.responseTo(t, exchange{url: "http://beside.test/", headers: answerHeaders("Set-Cookie: a=1", "Set-Cookie: b=2")})
	equal(t, "cookies, with the backend's two", len(beside.Header.Values("Set-Cookie")), 3)
}

func nginxAffinityUnderChange(t *testing.T, serve serveIngress) {
	sticky := func(name, service, annotation, value string) ingressOf {
		return ingressOf{name: name, paths: []string{"/ " + service}, nginx: map[string]string{"affinity": "cookie", annotation: value}}
	}
	first := istioEchoPod(t, "first", "")
	p := serve(ingressScenario{
		backends: []string{"a", "canary"},
		manifests: []string{
			istioService("growing", first),
			istioService("half-dead", istioPod{name: "dead", address: freeAddress(t)}, istioEchoPod(t, "alive", "")),
		},
		objects: slices.Concat(
			withCanary(sticky("sticky", "a", "affinity-mode", "balanced"), map[string]string{"canary-weight": "50", "canary-by-header": "X-Canary"}),
			withCanary(sticky("sticky-persistent", "a", "affinity-mode", "persistent"), map[string]string{"canary-weight": "50"}),
			withCanary(sticky("legacy", "a", "affinity-mode", "balanced"), map[string]string{"canary-weight": "50", "affinity-canary-behavior": "legacy"}),
			ingresses(
				sticky("balanced", "growing", "affinity-mode", "balanced"),
				sticky("persistent", "growing", "affinity-mode", "persistent"),
				sticky("stays", "half-dead", "session-cookie-change-on-failure", "false"),
				sticky("moves", "half-dead", "session-cookie-change-on-failure", "true"),
			),
		),
	})
	// newUsers counts the Pods that answer many clients, each with a cookie of its own.
	newUsers := func(t *testing.T, host string) map[string]int {
		counts := map[string]int{}
		for user := range 32 {
			counts[p.responseTo(t, exchange{url: "http://" + host, headers: []string{fmt.Sprint("Cookie: INGRESSCOOKIE=", user)}}).Echo.Backend]++
		}
		return counts
	}
	t.Run("canaries", func(t *testing.T) {
		for host, sides := range map[string]int{"sticky.test": 1, "sticky-persistent.test": 1, "legacy.test": 2} {
			// A persistent client has a second cookie for its side.
			var jar []string
			for _, line := range p.responseTo(t, exchange{url: "http://" + host}).Header.Values("Set-Cookie") {
				cookie, err := http.ParseSetCookie(line)
				must(t, err)
				jar = append(jar, cookieLine(cookie))
			}
			equal(t, "sides of one client of "+host, len(p.tally(t, host, 40, jar...)), sides)
		}
		equal(t, "sides of all clients", len(newUsers(t, "sticky.test")), 2)
	})
	t.Run("a Pod refuses", func(t *testing.T) {
		if counts := newUsers(t, "stays.test"); counts[""] == 0 {
			t.Errorf("the clients that stay were served by %v, want some to fail", counts)
		}
		equal(t, "clients that may move and were served", newUsers(t, "moves.test")["alive"], 32)
	})
	t.Run("Pods are added", func(t *testing.T) {
		cookie, _ := p.firstVisit(t, "http://persistent.test/")
		p.applyManifests(t, istioService("growing", first, istioEchoPod(t, "second", ""), istioEchoPod(t, "third", "")))
		envoytest.Eventually(t, "balanced clients have moved", func() bool { return len(newUsers(t, "balanced.test")) == 3 })
		envoytest.Eventually(t, "new persistent clients get new Pods", func() bool { return len(p.tally(t, "persistent.test", 6)) == 3 })
		equal(t, "visits that stay with the first Pod", p.tally(t, "persistent.test", 10, cookieLine(cookie))["first"], 10)
		equal(t, "the cookie has its address", revealsAddress(cookie, first), true)
	})
}

func revealsAddress(cookie *http.Cookie, pod istioPod) bool {
	decoded, _ := base64.StdEncoding.DecodeString(cookie.Value) // empty for any other kind of cookie
	return strings.Contains(string(decoded), pod.address.String())
}

func higressAffinity(t *testing.T, serve serveIngress) {
	shop := []string{"/shop a"}
	p := serve(ingressScenario{dialect: model.Higress, manifests: []string{pairOfPods(t, "a")}, objects: append(ingresses(
		ingressOf{name: "plain", secret: "plain", paths: shop, higress: map[string]string{"affinity": "cookie", "affinity-mode": "persistent"}},
		ingressOf{name: "name", higress: map[string]string{"session-cookie-name": "route", "session-cookie-expires": "60"}},
		ingressOf{name: "path", nginx: map[string]string{"session-cookie-path": "/shop", "session-cookie-expires": "60"}, higress: map[string]string{"session-cookie-max-age": "600"}},
	), xdstest.TLSSecret(t, "default", "plain", "plain.test"))})
	p.checkAffinity(t, "https://plain.test/shop", "INGRESSCOOKIE=; Path=/; HttpOnly")
	p.checkAffinity(t, "http://name.test/", "route=; Path=/; Max-Age=60; HttpOnly")
	p.checkAffinity(t, "http://path.test/", "INGRESSCOOKIE=; Path=/shop; Max-Age=600; HttpOnly")
}
