//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/srds"
	"github.com/xdskit/xdskit/internal/wire"
)

func withScopes(s scenario) scenario {
	s.options.Listeners.ScopedRoutes = true
	return s
}

func TestScopesRouteAsOneTableDoes(t *testing.T) {
	t.Parallel()
	var hosts []string
	for _, character := range "0123456789abcdefghijklmnopqrstuvwxyz" { // each has its own part in the hash
		hosts = append(hosts, fmt.Sprintf("%c-x.test", character))
	}
	s := withScopes(scenario{
		listeners: "[{name: http, port: 80, protocol: HTTP}, {name: inner, port: 8080, protocol: HTTP}]",
		backends:  []string{"exact", "wild", "any", "inner"},
		manifests: []string{
			sectionRoute("wild", "http", `"*.test"`, allTo("wild")),
			sectionRoute("any", "http", "", allTo("any")),
			sectionRoute("inner", "inner", "a-x.test", allTo("inner")),
		},
	})
	var exchanges []exchange
	for i, host := range hosts {
		s.manifests = append(s.manifests, sectionRoute(fmt.Sprint("exact-", i), "http", host, "[{matches: [{path: {value: /own}}], backendRefs: [{name: exact, port: 80}]}]"))
		for _, written := range []string{host, strings.ToUpper(host), host + ".", host + ":12345"} {
			exchanges = append(exchanges, exchange{url: "http://" + host + "/own", host: written, backend: "exact"})
		}
	}
	innerKey := srds.Header + ": " + srds.Name("http/8080", srds.Of("a-x.test"))
	s.serve(t).check(t, append(exchanges,
		exchange{name: "a host falls through to a wildcard", url: "http://a-x.test/", backend: "wild"},
		exchange{url: "http://deep.other.test/own", backend: "wild"},
		exchange{url: "http://elsewhere.example/", backend: "any"},
		exchange{url: "http://a-x.test/", host: "[::1]:80", backend: "any"},
		exchange{url: "http://a-x.test:8080/", backend: "inner"},
		exchange{url: "http://b-x.test:8080/", status: http.StatusNotFound},
		exchange{name: "a client cannot pick a scope", url: "http://a-x.test/own", headers: []string{innerKey, innerKey}, backend: "exact", backendHeaders: http.Header{srds.Header: nil}},
	))
}

func TestEditSendsOneScope(t *testing.T) {
	byEachProtocol(t, func(t *testing.T, p protocol) {
		g := withScopes(routing("v1", "other")).serveBy(t, p)
		before := len(g.server.sent())
		g.underLoad(t, "other.test", func() { g.apply(t, routing("v2", "other")) })
		g.reaches(t, "app.test", "v2")
		sent := map[string]int{}
		for _, push := range g.server.sent()[before:] {
			sent[push.TypeURL] += push.Resources
		}
		equal(t, "route configurations, scopes and listeners", [3]int{sent[wire.RouteType], sent[wire.ScopedRouteType], sent[wire.ListenerType]}, [3]int{1, 0, 0})
	})
}

func TestScopesOfAPortComeBeforeItAndGoAfter(t *testing.T) {
	byEachProtocol(t, func(t *testing.T, p protocol) {
		twoPorts := routing("app")
		twoPorts.listeners = "[{name: http, port: 80, protocol: HTTP}, {name: more, port: 8080, protocol: HTTP}]"
		g := withScopes(routing("app")).serveBy(t, p)
		g.config.DrainTime = time.Millisecond
		g.restart(t, withScopes(routing("app")))

		g.store(t, twoPorts)
		var conn *envoytest.Conn
		for deadline := time.Now().Add(time.Minute); conn == nil && time.Now().Before(deadline); { // a pause would hide the gap
			conn, _ = envoytest.Dial(t, g.address(8080), nil)
		}
		request := envoytest.Request{Host: "app.test"}
		equal(t, "first backend on the new port", conn.Send(t, request).Echo.Backend, "app")

		g.apply(t, routing("app"))
		equal(t, "backend while draining", conn.Send(t, request).Echo.Backend, "app")
		envoytest.Eventually(t, "the port's scopes are gone", func() bool { return g.Stat(t, ".all_scopes") == srds.Count })
	})
}

func TestScopesCanBeTurnedOnAndOff(t *testing.T) {
	byEachProtocol(t, func(t *testing.T, p protocol) {
		plain := routing("app")
		plain.drainsAtOnce = true
		g := plain.serveBy(t, p)
		for _, s := range []scenario{withScopes(plain), plain, withScopes(plain)} {
			g.server.awaitLive(t, g.storeOptions(t, s))
			// Envoy forgets the scopes once the last chain that had them is gone.
			envoytest.Eventually(t, "only the new chain is left", func() bool {
				return g.Stat(t, "total_listeners_warming")+g.Stat(t, "total_filter_chains_draining") == 0
			})
			g.reaches(t, "app.test", "app")
		}
	})
}

func TestErrorPagesFindTheirScope(t *testing.T) {
	t.Parallel()
	for _, run := range []func(*testing.T, serveIngress){nginxErrorPages, higressErrorPages} {
		run(t, func(s ingressScenario) ingressProxy {
			s.options.Listeners.ScopedRoutes = true
			return s.serve(t)
		})
	}
}

func TestAuthServiceIsNotSentTheScope(t *testing.T) {
	t.Parallel()
	auth := startAuthService(t)
	s := ingressScenario{
		backends:  []string{"a"},
		manifests: []string{auth.manifest()},
		objects:   ingresses(ingressOf{name: "web", nginx: map[string]string{"auth-url": authURL}}),
	}
	s.options.Listeners.ScopedRoutes = true
	asked := auth.askedFor(t, s.serve(t), envoytest.Request{Host: "web.test", Headers: []string{"X-Other: kept"}})
	equal(t, "a client's header", asked.Header.Get("X-Other"), "kept")
	equal(t, "the scope's header", asked.Header.Get(srds.Header), "")
}
