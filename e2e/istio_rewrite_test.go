//go:build e2e

package e2e

import (
	"net/http"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

func TestIstioRewrites(t *testing.T) {
	t.Parallel()
	istioScenario{
		backends: []string{"a"},
		manifests: []string{istioRoutes("web", "'*'", `http:
- {match: [{uri: {prefix: /prefix}}], rewrite: {uri: /new}, route: &a [{destination: {host: a}}]}
- {match: [{uri: {prefix: /strip/}}, {uri: {exact: /strip}}], rewrite: {uri: /}, route: *a}
- {match: [{uri: {exact: /exact}}, {uri: {regex: '/id/\d+'}}], rewrite: {uri: /new%20one}, route: *a}
- {match: [{uri: {prefix: /case}, ignoreUriCase: true}], rewrite: {uri: /new}, route: *a}
- {match: [{uri: {prefix: /swap}}], rewrite: {uriRegexRewrite: {match: '^/swap/([^/]+)/(.*)$', rewrite: '/\2/\1'}}, route: *a}
- {match: [{uri: {prefix: /authority}}], rewrite: {authority: 'new.test:8000'}, route: *a}
- {match: [{uri: {prefix: /blank}}, {uri: {exact: /bare}}], rewrite: {uri: ' '}, route: *a}
- {match: [{uri: {prefix: /both}}], rewrite: {authority: rule.test}, route: [{destination: {host: a}, headers: {request: {set: {host: own.test}}}}]}
- {rewrite: {uri: /base/}, route: *a}`)},
	}.serve(t).check(t, []exchange{
		{url: "http://h/prefix/x?q=1", backend: "a", backendTarget: "/new/x?q=1", backendHost: "h"},
		{url: "http://h/prefixed", backend: "a", backendTarget: "/newed"},
		{url: "http://h/strip/x", backend: "a", backendTarget: "/x"},
		{url: "http://h/strip?q=1", backend: "a", backendTarget: "/?q=1"},
		{url: "http://h/exact?q=1", backend: "a", backendTarget: "/new%20one?q=1"},
		{url: "http://h/id/12?q=1", backend: "a", backendTarget: "/new%20one?q=1"},
		{url: "http://h/CASE/X", backend: "a", backendTarget: "/new/X"},
		{url: "http://h/swap/one/two?q=1", backend: "a", backendTarget: "/two/one?q=1"},
		{url: "http://h/authority", backend: "a", backendTarget: "/authority", backendHost: "new.test:8000"},
		{url: "http://h/blank/x", backend: "a", backendTarget: "/x"},
		{url: "http://h/blank", backend: "a", backendTarget: "/"},
		{url: "http://h/bare", backend: "a", backendTarget: "/"},
		{url: "http://h/both", backend: "a", backendHost: "rule.test"},
		{name: "slashes are kept", url: "http://h/prefix/x//y", backend: "a", backendTarget: "/new/x//y"},
		{name: "no match is the prefix /", url: "http://h/x", backend: "a", backendTarget: "/base/x"},
	})
}

func TestIstioRedirectsAndDirectResponses(t *testing.T) {
	t.Parallel()
	g := istioScenario{
		servers: istioWebServers,
		objects: []model.Object{xdstest.TLSSecret(t, "default", "web", "h")},
		manifests: []string{istioRoutes("web", "'*', named.test", `http:
- {match: [{uri: {prefix: /uri}}], redirect: {uri: /new}}
- {match: [{uri: {prefix: /query}}], redirect: {uri: '/new?own=1', redirectCode: 308}}
- {match: [{uri: {prefix: /prefix}}, {uri: {exact: /exact}}], redirect: {prefixRewrite: /new}}
- {match: [{uri: {prefix: /authority}}], redirect: {authority: new.test}}
- {match: [{uri: {prefix: /with-port}}], redirect: {authority: 'new.test:9000'}}
- {match: [{uri: {prefix: /scheme}}], redirect: {scheme: https}}
- {match: [{uri: {prefix: /port}}], redirect: {port: 9000}}
- {match: [{uri: {prefix: /usual-port}}], redirect: {scheme: https, port: 443}}
- {match: [{uri: {prefix: /from-request}}], redirect: {authority: new.test, derivePort: FROM_REQUEST_PORT}}
- {match: [{uri: {prefix: /from-protocol}}], redirect: {scheme: https, derivePort: FROM_PROTOCOL_DEFAULT}}
- {match: [{uri: {prefix: /empty}}], directResponse: {status: 204}}
- {match: [{uri: {prefix: /bytes}}], directResponse: {status: 200, body: {bytes: /wAB}}}
- match: [{uri: {prefix: /text}}]
  directResponse: {status: 503, body: {string: '100% %DOWN%'}}
  headers: {response: {set: {content-type: text/x-notice}}}`)},
		problems: []model.Reason{model.InvalidValue},
	}.serve(t)
	g.check(t, []exchange{
		{url: "http://h/uri/x?q=1", status: 301, location: "http://h/new?q=1"},
		{url: "https://h/uri", status: 301, location: "https://h/new"},
		{url: "http://h:8080/uri", status: 301, location: "http://h:8080/new"},
		{url: "http://h/query?q=1", status: 308, location: "http://h/new?own=1"},
		{url: "http://h/prefix/x?q=1", status: 301, location: "http://h/new/x?q=1"},
		{name: "no prefix to replace, which Istio refuses too", url: "http://h/exact", status: 500},
		{url: "http://h:8080/authority", status: 301, location: "http://new.test/authority"},
		{url: "http://h/with-port", status: 301, location: "http://new.test:9000/with-port"},
		{url: "http://h/scheme", status: 301, location: "https://h/scheme"},
		{url: "http://h:80/scheme", status: 301, location: "https://h/scheme"},
		{url: "http://h:8080/port", status: 301, location: "http://h:9000/port"},
		{url: "http://h/usual-port", status: 301, location: "https://h/usual-port"},
		{url: "http://h:8080/from-request", status: 301, location: "http://new.test:8080/from-request"},
		{url: "http://h/from-request", status: 301, location: "http://new.test/from-request"},
		{url: "https://h/from-request", status: 301, location: "https://new.test/from-request"},
		{url: "http://h/from-protocol", status: 301, location: "https://h/from-protocol"},
		{name: "Envoy can replace a wildcard host's port, but not drop it", url: "http://h:8080/from-protocol", status: 301, location: "https://h:443/from-protocol"},
		{url: "http://named.test:8080/from-protocol", status: 301, location: "https://named.test/from-protocol"},
		{url: "http://h/empty", status: 204},
		{url: "http://h/text", status: 503, responseHeaders: http.Header{"Content-Type": {"text/x-notice"}}},
	})
	for target, body := range map[string]string{"/text": "100% %DOWN%", "/bytes": "\xff\x00\x01"} {
		equal(t, "body of "+target, envoytest.Send(t, g.address(80), envoytest.Request{Host: "h", Target: target}).Body, body)
	}
}
