//go:build e2e

package e2e

import (
	"testing"

	"github.com/xdskit/xdskit/model"
)

func matchAnnotationTests() []annotationTest {
	return []annotationTest{
		{"nginx paths", []string{"use-regex"}, nginxRegexPaths},
		{"higress paths", []string{"use-regex", "full-path-regex", "ignore-path-case"}, higressRegexPaths},
		{"higress conditions", []string{
			"match-method", "exact-match-header-", "prefix-match-header-", "regex-match-header-",
			"exact-match-pseudo-header-", "prefix-match-pseudo-header-", "regex-match-pseudo-header-",
			"exact-match-query-", "prefix-match-query-", "regex-match-query-",
		}, higressConditions},
	}
}

func nginxRegexPaths(t *testing.T, serve serveIngress) {
	regex := map[string]string{"use-regex": "true"}
	serve(ingressScenario{
		backends: []string{"a", "b", "c"},
		objects: ingresses(
			ingressOf{name: "api", nginx: regex, paths: []string{"ImplementationSpecific /v[0-9]+/ a", "ImplementationSpecific /v[0-9]+/users$ b"}},
			ingressOf{name: "neighbour", host: "api.test", paths: []string{"Exact /health c"}},
			ingressOf{name: "off", paths: []string{"ImplementationSpecific /v.+ a"}},
			ingressOf{name: "anchored", nginx: regex, paths: []string{"ImplementationSpecific /(one|two)$ a"}},
			ingressOf{name: "wild", host: "*.wild.test", nginx: regex, paths: []string{`ImplementationSpecific /.*\.png a`}},
			ingressOf{name: "pcre", nginx: regex, paths: []string{"ImplementationSpecific /files/(?!secret) a", "/ b"}},
		),
		problems: []model.Reason{model.Conflict, model.InvalidValue},
	}).check(t, []exchange{
		{url: "http://api.test/v12/orders", backend: "a"},
		{name: "case is ignored", url: "http://api.test/V1/orders", backend: "a"},
		{name: "the start is anchored", url: "http://api.test/x/v1/", status: 404},
		{name: "the longer pattern wins", url: "http://api.test/v1/users?page=2", backend: "b"},
		{url: "http://api.test/v1/users/7", backend: "a"},
		{name: "another Ingress's exact path is a pattern too", url: "http://api.test/HEALTHY", backend: "c"},
		{name: "another host's is not", url: "http://off.test/v1", status: 404},
		{url: "http://anchored.test/two", backend: "a"},
		{url: "http://anchored.test/twofold", status: 404},
		{url: "http://x.wild.test/img/logo.png", backend: "a"},
		{url: "http://x.y.wild.test/img/logo.png", status: 404},
		{name: "lookahead closes its literal start", url: "http://pcre.test/files/public", status: 503},
		{url: "http://pcre.test/other", backend: "b"},
	})
}

func higressRegexPaths(t *testing.T, serve serveIngress) {
	versioned := []string{"ImplementationSpecific /v[0-9]+ a"}
	serve(ingressScenario{dialect: model.Higress, backends: []string{"a", "b"}, objects: ingresses(
		ingressOf{name: "start", paths: versioned, nginx: map[string]string{"use-regex": "true"}},
		ingressOf{name: "neighbour", host: "start.test", paths: []string{"Exact /health b", "/v1/kept b"}},
		ingressOf{name: "whole", paths: versioned, higress: map[string]string{"full-path-regex": "true"}},
		ingressOf{name: "whole-case", paths: versioned, higress: map[string]string{"full-path-regex": "true", "ignore-path-case": "true"}},
		ingressOf{name: "case", paths: []string{"/shop a", "Exact /Cart b"}, nginx: map[string]string{"ignore-path-case": "true"}},
	)}).check(t, []exchange{
		{url: "http://start.test/v1/orders", backend: "a"},
		{name: "case counts", url: "http://start.test/V1", status: 404},
		{name: "another Ingress's path stays exact", url: "http://start.test/healthy", status: 404},
		{name: "a prefix wins over a pattern", url: "http://start.test/v1/kept", backend: "b"},
		{url: "http://whole.test/v12?q=1", backend: "a"},
		{url: "http://whole.test/v12/orders", status: 404},
		{url: "http://whole-case.test/V12", backend: "a"},
		{url: "http://case.test/SHOP/x", backend: "a", backendTarget: "/SHOP/x"},
		{url: "http://case.test/SHOPPING", status: 404},
		{url: "http://case.test/cART", backend: "b"},
	})
}

func higressConditions(t *testing.T, serve serveIngress) {
	// Each condition has a path of its own, and the requests that miss it get the rest of the host.
	on := func(name, annotation, value string) ingressOf {
		return ingressOf{name: name, host: "*.shop.test", paths: []string{"/" + name + " met"}, higress: map[string]string{annotation: value}}
	}
	const site = "http://eu.shop.test"
	serve(ingressScenario{dialect: model.Higress, backends: []string{"met", "rest"}, objects: ingresses(
		ingressOf{name: "rest", host: "*.shop.test", paths: []string{"/ rest", "/method rest"}},
		on("method", "match-method", "POST put"),
		on("header-exact", "exact-match-header-X-Tier", "100% $gold"),
		on("header-prefix", "prefix-match-header-x-tier", "go"),
		on("header-regex", "regex-match-header-x-tier", "g.+d"),
		on("pseudo-exact", "exact-match-pseudo-header-authority", "eu.shop.test"),
		on("pseudo-prefix", "prefix-match-pseudo-header-path", "/pseudo-prefix/a"),
		on("pseudo-regex", "regex-match-pseudo-header-method", "P.T"),
		on("query-exact", "exact-match-query-Tier", "gold"),
		on("query-prefix", "prefix-match-query-tier", "go"),
		on("query-regex", "regex-match-query-tier", "g.+d"),
		ingressOf{name: "all", host: "*.shop.test", paths: []string{"/all met"},
			higress: map[string]string{"match-method": "GET", "exact-match-header-a": "1", "exact-match-header-b": "2", "exact-match-query-c": "3"}},
	)}).check(t, []exchange{
		{method: "POST", url: site + "/method", backend: "met"},
		{method: "PUT", url: site + "/method", backend: "met"},
		{url: site + "/method", backend: "rest"},
		{url: site + "/header-exact", headers: []string{"x-tier: 100% $gold"}, backend: "met"},
		{url: site + "/header-exact", headers: []string{"x-tier: 100% $golden"}, backend: "rest"},
		{url: site + "/header-exact", backend: "rest"},
		{url: site + "/header-prefix", headers: []string{"X-Tier: gold"}, backend: "met"},
		{url: site + "/header-prefix", headers: []string{"X-Tier: ago"}, backend: "rest"},
		{url: site + "/header-regex", headers: []string{"X-Tier: gold"}, backend: "met"},
		{url: site + "/header-regex", headers: []string{"X-Tier: golden"}, backend: "rest"},
		{url: site + "/pseudo-exact", backend: "met"},
		{url: "http://us.shop.test/pseudo-exact", backend: "rest"},
		{url: site + "/pseudo-prefix/abc", backend: "met"},
		{url: site + "/pseudo-prefix/b", backend: "rest"},
		{method: "PUT", url: site + "/pseudo-regex", backend: "met"},
		{method: "POST", url: site + "/pseudo-regex", backend: "rest"},
		{url: site + "/query-exact?a=1&Tier=gold", backend: "met"},
		{url: site + "/query-exact?Tier=golden", backend: "rest"},
		{url: site + "/query-exact?tier=gold", backend: "rest"},
		{url: site + "/query-prefix?tier=gold", backend: "met"},
		{url: site + "/query-prefix?tier=ago", backend: "rest"},
		{url: site + "/query-regex?tier=gold", backend: "met"},
		{url: site + "/query-regex?tier=golden", backend: "rest"},
		{name: "all hold", url: site + "/all?c=3", headers: []string{"A: 1", "B: 2"}, backend: "met"},
		{name: "all but a header", url: site + "/all?c=3", headers: []string{"A: 1"}, backend: "rest"},
		{name: "all but the query", url: site + "/all", headers: []string{"A: 1", "B: 2"}, backend: "rest"},
		{name: "all but the method", method: "PUT", url: site + "/all?c=3", headers: []string{"A: 1", "B: 2"}, backend: "rest"},
	})
}
