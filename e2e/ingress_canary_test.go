//go:build e2e

package e2e

import (
	"maps"
	"net/http"
	"slices"
	"testing"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

func canaryAnnotationTests() []annotationTest {
	all := []string{"canary", "canary-by-header", "canary-by-header-value", "canary-by-header-pattern", "canary-by-cookie", "canary-weight", "canary-weight-total"}
	return []annotationTest{{"nginx canaries", all, nginxCanaries}, {"higress canaries", all, higressCanaries}}
}

// withCanary returns an Ingress, and a canary of its one path to the Service "canary".
func withCanary(main ingressOf, annotations map[string]string) []model.Object {
	built := main.object()
	rule := built.Spec.Rules[0]
	path := rule.HTTP.Paths[0]
	canary := ingressOf{name: main.name + "-canary", host: rule.Host, paths: []string{string(*path.PathType) + " " + path.Path + " canary"}, nginx: map[string]string{"canary": "true"}}
	maps.Copy(canary.nginx, annotations)
	return []model.Object{built, canary.object()}
}

// sentWith is a request for the root of a host, and the backend that must get it.
func sentWith(host, backend string, headers ...string) exchange {
	name := host
	for _, header := range headers {
		name += " " + header
	}
	return exchange{name: name, url: "http://" + host + "/", headers: headers, backend: backend}
}

func nginxCanaries(t *testing.T, serve serveIngress) {
	rewritten := ingressOf{name: "wild", host: "*.wild.test", secret: "wild", paths: []string{"ImplementationSpecific /shop/(.*) a"},
		nginx: map[string]string{"rewrite-target": "/$1", "upstream-vhost": "inner.test"}}
	p := serve(ingressScenario{
		backends: []string{"a", "b", "canary"},
		objects: slices.Concat(
			withCanary(ingressOf{name: "cascade"}, map[string]string{"canary-by-header": "X-Canary", "canary-by-cookie": "beta", "canary-weight": "100"}),
			withCanary(ingressOf{name: "opt-in"}, map[string]string{"canary-by-header": "X-Canary", "canary-by-cookie": "beta"}),
			withCanary(ingressOf{name: "value"}, map[string]string{"canary-by-header": "X-Canary", "canary-by-header-value": "5.0%$", "canary-by-header-pattern": "eu"}),
			withCanary(ingressOf{name: "pattern"}, map[string]string{"canary-by-header": "X-Canary", "canary-by-header-pattern": "eu-[0-9]|^us$"}),
			withCanary(ingressOf{name: "total"}, map[string]string{"canary-weight": "250", "canary-weight-total": "1000"}),
			withCanary(ingressOf{name: "low-total"}, map[string]string{"canary-weight": "10", "canary-weight-total": "10"}),
			withCanary(rewritten, map[string]string{"canary-by-header": "X-Canary", "canary-weight": "50"}),
			withCanary(ingressOf{name: "guarded", nginx: map[string]string{"allowlist-source-range": "192.0.2.0/24"}}, map[string]string{"canary-by-header": "X-Canary"}),
			withCanary(ingressOf{name: "faulty"}, map[string]string{"canary": "yes", "canary-weight": "100"}),
			ingresses(
				// Of two canaries of one age, the later name wins.
				ingressOf{name: "another", host: "opt-in.test", paths: []string{"/ b"}, nginx: map[string]string{"canary": "true", "canary-weight": "100"}},
				ingressOf{name: "alone", nginx: map[string]string{"canary": "true", "canary-weight": "100"}},
			),
			[]model.Object{xdstest.TLSSecret(t, "default", "wild", "*.wild.test")},
		),
		problems: []model.Reason{model.InvalidValue, model.Conflict, model.NotAttached},
	})
	p.check(t, []exchange{
		sentWith("cascade.test", "canary"),
		sentWith("cascade.test", "a", "X-Canary: never", "Cookie: beta=always"),
		sentWith("cascade.test", "a", "X-Canary: maybe", "Cookie: a=1; beta=never"),
		sentWith("cascade.test", "canary", "X-Canary: always", "Cookie: beta=never"),
		sentWith("opt-in.test", "a"),
		sentWith("opt-in.test", "canary", "X-Canary: always"),
		sentWith("opt-in.test", "canary", "Cookie: a=1; beta=always"),
		sentWith("opt-in.test", "a", "Cookie: no-beta=always; beta=always-not"),
		sentWith("value.test", "canary", "X-Canary: 5.0%$"),
		sentWith("value.test", "a", "X-Canary: 500%"),
		sentWith("value.test", "a", "X-Canary: always"),
		sentWith("value.test", "a", "X-Canary: eu"),
		sentWith("pattern.test", "canary", "X-Canary: in eu-1a"),
		sentWith("pattern.test", "canary", "X-Canary: us"),
		sentWith("pattern.test", "a", "X-Canary: russia"),
		sentWith("pattern.test", "a", "X-Canary: always"),
		sentWith("faulty.test", "a"),
		{url: "https://x.wild.test/shop/cart", headers: []string{"X-Canary: always"}, backend: "canary", backendHost: "inner.test", backendTarget: "/cart"},
		{url: "http://x.wild.test/shop/cart", headers: []string{"X-Canary: always"}, status: 308, location: "https://x.wild.test/shop/cart"},
		{url: "http://guarded.test/", headers: []string{"X-Canary: always"}, status: 403},
		{url: "http://alone.test/", status: 404},
	})
	checkShares(t, p.sample(t, "http://total.test/"), map[outcome]float64{istioServed("total.test", "a"): 0.75, istioServed("total.test", "canary"): 0.25})
	checkShares(t, p.sample(t, "http://low-total.test/"), map[outcome]float64{istioServed("low-total.test", "a"): 0.9, istioServed("low-total.test", "canary"): 0.1})
	sides := map[string]bool{}
	conn, request := p.open(t, exchange{url: "https://x.wild.test/shop/cart"})
	for range 40 {
		echo := conn.Send(t, request).Echo
		sides[echo.Backend] = true
		equal(t, "URL at "+echo.Backend, echo.Host+echo.Target, "inner.test/cart")
	}
	equal(t, "sides of a rewritten path", len(sides), 2)
}

func higressCanaries(t *testing.T, serve serveIngress) {
	edits := func(side string) map[string]string {
		return map[string]string{"request-header-control-add": "X-Side " + side}
	}
	p := serve(ingressScenario{
		dialect:   model.Higress,
		backends:  []string{"a", "b", "canary"},
		manifests: []string{service("empty", "ports: [{port: 80}]")},
		objects: slices.Concat(
			withCanary(ingressOf{name: "header"}, map[string]string{"canary-by-header": "X-Canary", "canary-by-cookie": "beta", "canary-weight": "100"}),
			withCanary(ingressOf{name: "value"}, map[string]string{"canary-by-header": "X-Canary", "canary-by-header-value": "eu-[0-9]"}),
			withCanary(ingressOf{name: "pattern"}, map[string]string{"canary-by-header": "X-Canary", "canary-by-header-pattern": "eu-[0-9]"}),
			withCanary(ingressOf{name: "cookie"}, map[string]string{"canary-by-cookie": "beta"}),
			withCanary(ingressOf{name: "several"}, map[string]string{"canary-weight": "1", "canary-weight-total": "4"}),
			ingresses(
				ingressOf{name: "several-b", host: "several.test", paths: []string{"/ b"}, higress: map[string]string{"canary": "true", "canary-weight": "2", "canary-weight-total": "4"}},
				ingressOf{name: "edits", higress: edits("main")},
				ingressOf{name: "edits-header", host: "edits.test", paths: []string{"/ b"}, higress: edits("header"), nginx: map[string]string{"canary": "true", "canary-by-header": "X-Canary"}},
				ingressOf{name: "edits-weight", host: "edits.test", paths: []string{"/ canary"}, higress: edits("weight"), nginx: map[string]string{"canary": "true", "canary-weight": "50"}},
				ingressOf{name: "empty"},
				ingressOf{name: "empty-canary", host: "empty.test", paths: []string{"/ empty"}, higress: map[string]string{"canary": "true", "canary-weight": "100"}},
			),
		),
	})
	p.check(t, []exchange{
		sentWith("header.test", "canary", "X-Canary: always"),
		sentWith("header.test", "a", "Cookie: beta=always"),
		sentWith("value.test", "canary", "X-Canary: eu-1"),
		sentWith("value.test", "canary", "X-Canary: always"),
		sentWith("value.test", "a", "X-Canary: eu-1a"),
		sentWith("pattern.test", "canary", "X-Canary: in eu-1a"),
		sentWith("pattern.test", "a", "X-Canary: us-1"),
		sentWith("cookie.test", "canary", "Cookie: a=1; beta=always"),
		sentWith("cookie.test", "a"),
		{url: "http://empty.test/", status: http.StatusServiceUnavailable},
		{url: "http://edits.test/", headers: []string{"X-Canary: always"}, backend: "b", backendHeaders: http.Header{"X-Side": {"header"}}},
	})
	checkShares(t, p.sample(t, "http://several.test/"), map[outcome]float64{
		istioServed("several.test", "a"): 0.25, istioServed("several.test", "canary"): 0.25, istioServed("several.test", "b"): 0.5,
	})
	for range 30 {
		echo := p.responseTo(t, exchange{url: "http://edits.test/"}).Echo
		hasHeaders(t, echo.Backend+"'s request", echo.Header, http.Header{"X-Side": {map[string]string{"a": "main", "canary": "weight"}[echo.Backend]}})
	}
}
