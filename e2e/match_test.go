//go:build e2e

package e2e

import (
	"testing"

	"github.com/xdskit/xdskit/model"
)

func TestMatches(t *testing.T) {
	t.Parallel()
	scenario{
		backends: []string{"a", "rest"},
		manifests: []string{httpRoute("web", "", `
- backendRefs: [{name: rest, port: 80}]
- backendRefs: [{name: a, port: 80}]
  matches:
  - path: {type: Exact, value: /exact}
  - path: {value: /prefix}
  - path: {value: /slash/}
  - path: {value: /%7Euser}
  - path: {value: /a.b}
  - path: {type: RegularExpression, value: '/id/\w{32}'}
  - {path: {value: /method}, method: POST}
  - {path: {value: /header}, headers: [{name: X-One, value: a}, {name: x-two, type: RegularExpression, value: 'v\d'}]}
  - {path: {value: /host}, headers: [{name: Host, value: one.test}]}
  - {path: {value: /query}, queryParams: [{name: q, value: a%20b}, {name: n, type: RegularExpression, value: '\d+'}]}
  - path: {type: RegularExpression, value: '/bad/\p{Greek}|.*'}`)},
		problems: []model.Reason{model.InvalidValue},
	}.serve(t).check(t, []exchange{
		{url: "http://h/exact?q=1", backend: "a", backendTarget: "/exact?q=1"},
		{url: "http://h/exact/", backend: "rest"},
		{url: "http://h/Exact", backend: "rest"},
		{url: "http://h/prefix", backend: "a"},
		{url: "http://h/prefix?q=1", backend: "a"},
		{url: "http://h/prefix/x", backend: "a"},
		{url: "http://h/prefixed", backend: "rest"},
		{url: "http://h/slash", backend: "a"},
		{url: "http://h/~user", backend: "a"},
		{url: "http://h/%7euser", backend: "a"},
		{url: "http://h/aXb", backend: "rest"},
		{url: "http://h/x/../prefix", backend: "a", backendTarget: "/prefix"},
		{url: "http://h/x/%2e%2e/prefix", backend: "a", backendTarget: "/prefix"},
		{url: "http://h//prefix//x", backend: "a", backendTarget: "/prefix/x"},
		{url: "http://h/prefix/a%2Fb", backend: "a", backendTarget: "/prefix/a%2Fb"},
		{url: "http://h/id/0123456789abcdef0123456789abcdef?q=1", backend: "a"},
		{url: "http://h/id/0123456789abcdef0123456789abcdef/x", backend: "rest"},
		{name: "the method", method: "POST", url: "http://h/method", backend: "a"},
		{name: "another method", url: "http://h/method", backend: "rest"},
		{name: "both headers", url: "http://h/header", headers: []string{"x-ONE: a", "X-Two: v1"}, backend: "a"},
		{name: "one header", url: "http://h/header", headers: []string{"X-One: a"}, backend: "rest"},
		{name: "a value's case", url: "http://h/header", headers: []string{"X-One: A", "X-Two: v1"}, backend: "rest"},
		{name: "part of a value", url: "http://h/header", headers: []string{"X-One: a", "X-Two: v12"}, backend: "rest"},
		{url: "http://one.test/host", backend: "a"},
		{url: "http://two.test/host", backend: "rest"},
		{url: "http://h/query?n=12&q=a%20b", backend: "a"},
		{url: "http://h/query?n=12x&q=a%20b", backend: "rest"},
		{url: "http://h/query?n=12&Q=a%20b", backend: "rest"},
		{url: "http://h/query?n=12&q=first&q=a%20b", backend: "rest"},
		{name: "a bad match is dropped", url: "http://h/bad/x", backend: "rest"},
	})
}

func TestPrecedence(t *testing.T) {
	t.Parallel()
	all := []string{"X-One: 1", "X-Two: 2"}
	scenario{
		backends: []string{"short", "query", "header", "headers", "method", "long", "regex", "exact", "first", "second"},
		manifests: []string{
			// From the weakest to the strongest, so that the written order would fail.
			httpRoute("ranks", "ranks.test", `
- {backendRefs: [{name: short, port: 80}], matches: [{path: {value: /p}}]}
- {backendRefs: [{name: query, port: 80}], matches: [{path: {value: /p}, queryParams: [{name: q, value: '1'}]}]}
- {backendRefs: [{name: header, port: 80}], matches: [{path: {value: /p}, headers: [{name: X-One, value: '1'}]}]}
- {backendRefs: [{name: headers, port: 80}], matches: [{path: {value: /p}, headers: [{name: X-One, value: '1'}, {name: X-Two, value: '2'}]}]}
- {backendRefs: [{name: method, port: 80}], matches: [{path: {value: /p}, method: PUT}]}
- {backendRefs: [{name: long, port: 80}], matches: [{path: {value: /p/long}}]}
- {backendRefs: [{name: regex, port: 80}], matches: [{path: {type: RegularExpression, value: '/p/long/\d'}}]}
- {backendRefs: [{name: exact, port: 80}], matches: [{path: {type: Exact, value: /p/long/1}}]}`),
			httpRoute("name-b", "name.test", allTo("second")),
			httpRoute("name-a", "name.test", allTo("first")),
			httpRoute("age-a, creationTimestamp: '2024-01-01T00:00:00Z'", "age.test", allTo("second")),
			httpRoute("age-b, creationTimestamp: '2020-01-01T00:00:00Z'", "age.test", allTo("first")),
			httpRoute("index", "index.test", "[{backendRefs: [{name: first, port: 80}]}, {backendRefs: [{name: second, port: 80}]}]"),
		},
	}.serve(t).check(t, []exchange{
		{name: "exact", method: "PUT", url: "http://ranks.test/p/long/1?q=1", headers: all, backend: "exact"},
		{name: "regex", method: "PUT", url: "http://ranks.test/p/long/2?q=1", headers: all, backend: "regex"},
		{name: "longest prefix", method: "PUT", url: "http://ranks.test/p/long?q=1", headers: all, backend: "long"},
		{name: "method", method: "PUT", url: "http://ranks.test/p?q=1", headers: all, backend: "method"},
		{name: "most headers", url: "http://ranks.test/p?q=1", headers: all, backend: "headers"},
		{name: "header", url: "http://ranks.test/p?q=1", headers: all[:1], backend: "header"},
		{name: "query", url: "http://ranks.test/p?q=1", backend: "query"},
		{name: "prefix alone", url: "http://ranks.test/p", backend: "short"},
		{name: "no match", url: "http://ranks.test/", status: 404},
		{name: "oldest route", url: "http://age.test/", backend: "first"},
		{name: "first name", url: "http://name.test/", backend: "first"},
		{name: "first rule", url: "http://index.test/", backend: "first"},
	})
}

func TestMatchIsNormalizedAsRequestsAre(t *testing.T) {
	t.Parallel()
	for _, prefix := range []string{`/q{x}`, "/\"<>^`|", "/[a]!$&()*+,;=:@", "/%7Euser"} {
		rules := `[{matches: [{path: {value: '` + prefix + `'}}], backendRefs: [{name: a, port: 80}]}]`
		g := scenario{backends: []string{"a"}, manifests: []string{httpRoute("web", "", rules)}}.serve(t)
		g.check(t, []exchange{{url: "http://h" + prefix, backend: "a"}})
	}
}
