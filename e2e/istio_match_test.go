//go:build e2e

package e2e

import (
	"testing"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

const istioWebServers = `
- {port: {number: 80, protocol: HTTP}, hosts: ['*']}
- {port: {number: 8080, protocol: HTTP}, hosts: ['*']}
- {port: {number: 443, protocol: HTTPS}, hosts: ['*'], tls: {mode: SIMPLE, credentialName: web}}`

func TestIstioMatches(t *testing.T) {
	t.Parallel()
	istioScenario{
		servers:  istioWebServers,
		objects:  []model.Object{xdstest.TLSSecret(t, "default", "web", "h")},
		backends: []string{"a", "rest"},
		manifests: []string{istioRoutes("web", "'*'", `http:
- route: [{destination: {host: a}}]
  match:
  - uri: {exact: /exact}
  - uri: {prefix: /prefix}
  - uri: {regex: '/id/\d+'}
  - {uri: {exact: /Case}, ignoreUriCase: true}
  - {uri: {prefix: /Folded/}, ignoreUriCase: true}
  - {uri: {regex: /re-case}, ignoreUriCase: true}
  - {uri: {exact: /method}, method: {regex: PUT|POST}}
  - {uri: {exact: /authority}, authority: {exact: one.test}}
  - {uri: {exact: /authority}, authority: {exact: 'two.test:8080'}}
  - {uri: {exact: /scheme}, scheme: {exact: https}}
  - {uri: {exact: /headers}, headers: {x-one: {exact: a}, x-two: {prefix: v}, x-three: {regex: '\d'}, x-four: {}}}
  - {uri: {exact: /without-value}, withoutHeaders: {x-one: {exact: a}}}
  - {uri: {exact: /without-header}, withoutHeaders: {x-one: {}}}
  - {uri: {exact: /query}, queryParams: {e: {exact: a}, p: {prefix: v}, r: {regex: '\d+'}, any: {}}}
  - {uri: {exact: /flag}, queryParams: {flag: {exact: ''}}}
  - {uri: {exact: /port}, port: 8080}
  - {uri: {exact: /this-gateway}, gateways: [edge]}
  - {uri: {exact: /mesh}, gateways: [mesh]}
  - {uri: {prefix: /bad}, headers: {x-one: {regex: '('}}}
- route: [{destination: {host: rest}}]`)},
		problems: []model.Reason{model.InvalidValue},
	}.serve(t).check(t, []exchange{
		{url: "http://h/exact?q=1", backend: "a", backendTarget: "/exact?q=1"},
		{url: "http://h/exact/", backend: "rest"},
		{url: "http://h/Exact", backend: "rest"},
		{url: "http://h/prefix/x", backend: "a"},
		{name: "a prefix is text, not segments", url: "http://h/prefixed", backend: "a"},
		{url: "http://h/x/../prefix", backend: "a", backendTarget: "/prefix"},
		{url: "http://h/id/12?q=1", backend: "a"},
		{url: "http://h/id/12/x", backend: "rest"},
		{url: "http://h/cASE", backend: "a", backendTarget: "/cASE"},
		{url: "http://h/fOLDED/x", backend: "a"},
		{name: "a regex keeps its case", url: "http://h/RE-case", backend: "rest"},
		{name: "the method", method: "POST", url: "http://h/method", backend: "a"},
		{name: "another method", url: "http://h/method", backend: "rest"},
		{url: "http://one.test/authority", backend: "a"},
		{url: "http://two.test/authority", backend: "rest"},
		{url: "http://two.test:8080/authority", backend: "a"},
		{url: "https://h/scheme", backend: "a"},
		{url: "http://h/scheme", backend: "rest"},
		{name: "a claimed scheme", url: "http://h/scheme", headers: []string{"X-Forwarded-Proto: https"}, backend: "rest"},
		{name: "all headers", url: "http://h/headers", headers: []string{"X-One: a", "X-Two: v2", "X-Three: 3", "X-Four: x"}, backend: "a"},
		{name: "one header less", url: "http://h/headers", headers: []string{"X-One: a", "X-Two: v2", "X-Three: 3"}, backend: "rest"},
		{name: "part of a value", url: "http://h/headers", headers: []string{"X-One: a", "X-Two: v2", "X-Three: 33", "X-Four: x"}, backend: "rest"},
		{name: "an excluded value", url: "http://h/without-value", headers: []string{"X-One: a"}, backend: "rest"},
		{name: "another value", url: "http://h/without-value", headers: []string{"X-One: b"}, backend: "a"},
		{name: "no value", url: "http://h/without-value", backend: "a"},
		{name: "an excluded header", url: "http://h/without-header", headers: []string{"X-One: b"}, backend: "rest"},
		{name: "no header", url: "http://h/without-header", backend: "a"},
		{url: "http://h/query?any&r=12&p=v1&e=a", backend: "a"},
		{url: "http://h/query?any&r=12x&p=v1&e=a", backend: "rest"},
		{url: "http://h/query?r=12&p=v1&e=a", backend: "rest"},
		{url: "http://h/flag?flag", backend: "a"},
		{url: "http://h/flag", backend: "rest"},
		{url: "http://h:8080/port", backend: "a"},
		{url: "http://h/port", backend: "rest"},
		{url: "http://h/this-gateway", backend: "a"},
		{url: "http://h/mesh", backend: "rest"},
		{name: "a bad match is dropped", url: "http://h/bad", backend: "rest"},
	})
}

func TestIstioOrder(t *testing.T) {
	t.Parallel()
	istioScenario{
		backends: []string{"first", "second", "wide"},
		manifests: []string{
			istioRoutes("written", "written.a.test", `http:
- {match: [{uri: {prefix: /p}}], route: [{destination: {host: first}}]}
- {match: [{uri: {exact: /p/exact}}], route: [{destination: {host: second}}]}`),
			// The names are in the opposite order to the ages.
			istioRoutes("merged-b, creationTimestamp: '2020-01-01T00:00:00Z'", "merged.a.test", `http:
- {match: [{uri: {prefix: /both}}], route: [{destination: {host: first}}]}
- route: [{destination: {host: first}}]`),
			istioRoutes("merged-a, creationTimestamp: '2024-01-01T00:00:00Z'", "merged.a.test", `http:
- {match: [{uri: {exact: /both}}, {uri: {prefix: /newer}}], route: [{destination: {host: second}}]}
- route: [{destination: {host: second}}]`),
			istioRoutes("wide", "'*.a.test'", istioAllTo("wide")),
		},
	}.serve(t).check(t, []exchange{
		{name: "written order beats precision", url: "http://written.a.test/p/exact", backend: "first"},
		{name: "no fall to a wider host", url: "http://written.a.test/other", status: 404},
		{name: "a host's case and port", url: "http://written.a.test/p", host: "Written.A.test:1234", backend: "first"},
		{name: "the oldest object", url: "http://merged.a.test/both", backend: "first"},
		{name: "catch-alls come last", url: "http://merged.a.test/newer", backend: "second"},
		{name: "the oldest catch-all", url: "http://merged.a.test/other", backend: "first"},
		{name: "the wider host", url: "http://x.y.a.test/", backend: "wide"},
		{name: "nobody's host", url: "http://a.test/", status: 404},
	})
}
