//go:build e2e

package e2e

import (
	"net/http"
	"testing"

	"github.com/xdskit/xdskit/model"
)

func TestIstioHeaders(t *testing.T) {
	t.Parallel()
	g := istioScenario{
		backends: []string{"a", "b"},
		manifests: []string{istioRoutes("web", "'*'", `http:
- match: [{uri: {exact: /edits}}]
  headers:
    request: {set: {x-set: 100%}, add: {x-add: route}, remove: [x-remove]}
    response: {set: {x-route: set}, remove: [x-backend]}
  route:
  - destination: {host: a}
    headers: {request: {add: {x-add: destination}}, response: {add: {x-destination: a}}}
- {match: [{uri: {exact: /host}}], headers: {request: {set: {Host: new.test}}}, route: [{destination: {host: a}}]}
- {match: [{uri: {exact: /command}}], headers: {request: {set: {x-set: '%HOSTNAME%'}}}, route: [{destination: {host: a}}]}
- route:
  - {destination: {host: a}, weight: 50, headers: {request: {set: {host: a.test}}}}
  - {destination: {host: b}, weight: 50}`)},
		problems: []model.Reason{model.Unsupported},
	}.serve(t)
	g.check(t, []exchange{
		{
			url: "http://h/edits", headers: []string{"X-Set: client", "X-Add: client", "X-Remove: client"}, backend: "a",
			backendHeaders:  http.Header{"X-Set": {"100%"}, "X-Add": {"client", "route", "destination"}, "X-Remove": nil},
			responseHeaders: http.Header{"X-Route": {"set"}, "X-Destination": {"a"}, "X-Backend": nil},
		},
		{url: "http://h/host", backend: "a", backendHost: "new.test"},
		{url: "http://h/command", backend: "a", backendHeaders: http.Header{"X-Set": {"%HOSTNAME%"}}},
	})
	checkShares(t, g.sample(t, "http://h/"), map[outcome]float64{istioServed("a.test", "a"): 0.5, istioServed("h", "b"): 0.5})
}

func TestIstioCORS(t *testing.T) {
	t.Parallel()
	const allowOrigin = "Access-Control-Allow-Origin"
	preflight := func(origin string) []string {
		return []string{"Origin: " + origin, "Access-Control-Request-Method: PUT"}
	}
	istioScenario{
		backends: []string{"a"},
		manifests: []string{istioRoutes("web", "'*'", `http:
- match: [{uri: {exact: /listed}}]
  route: &a [{destination: {host: a}}]
  corsPolicy:
    allowOrigins: [{exact: 'https://one.test'}, {prefix: 'https://two.'}, {regex: 'https://\d+\.test'}]
    allowMethods: [PUT, POST]
    allowHeaders: [x-in]
    exposeHeaders: [x-out]
    maxAge: 1h
    allowCredentials: true
- {match: [{uri: {exact: /any}}], route: *a, corsPolicy: {allowOrigins: [{exact: '*'}]}}
- {match: [{uri: {exact: /ignore}}], route: *a, corsPolicy: {allowOrigins: [{exact: 'https://one.test'}], unmatchedPreflights: IGNORE}}
- {match: [{uri: {exact: /abort}}], route: *a, corsPolicy: {allowOrigins: [{exact: '*'}]}, fault: {abort: {httpStatus: 418, percentage: {value: 100}}}}
- route: *a`)},
	}.serve(t).check(t, []exchange{
		{name: "a preflight", method: "OPTIONS", url: "http://h/listed", headers: preflight("https://one.test"), responseHeaders: http.Header{
			allowOrigin:                        {"https://one.test"},
			"Access-Control-Allow-Methods":     {"PUT,POST"},
			"Access-Control-Allow-Headers":     {"x-in"},
			"Access-Control-Max-Age":           {"3600"},
			"Access-Control-Allow-Credentials": {"true"},
		}},
		{name: "by prefix", url: "http://h/listed", headers: []string{"Origin: https://two.test"}, backend: "a",
			responseHeaders: http.Header{allowOrigin: {"https://two.test"}, "Access-Control-Expose-Headers": {"x-out"}}},
		{name: "by regex", url: "http://h/listed", headers: []string{"Origin: https://3.test"}, backend: "a", responseHeaders: http.Header{allowOrigin: {"https://3.test"}}},
		{name: "another origin", url: "http://h/listed", headers: []string{"Origin: https://3.test.other"}, backend: "a", responseHeaders: http.Header{allowOrigin: nil}},
		{name: "its preflight is forwarded", method: "OPTIONS", url: "http://h/listed", headers: preflight("https://other.test"), backend: "a", responseHeaders: http.Header{allowOrigin: nil}},
		{name: "or ignored", method: "OPTIONS", url: "http://h/ignore", headers: preflight("https://other.test"), responseHeaders: http.Header{allowOrigin: nil}},
		{name: "any origin", method: "OPTIONS", url: "http://h/any", headers: preflight("https://other.test"), responseHeaders: http.Header{allowOrigin: {"https://other.test"}}},
		{name: "a script can read a fault", url: "http://h/abort", headers: []string{"Origin: https://one.test"}, status: 418, responseHeaders: http.Header{allowOrigin: {"https://one.test"}}},
		{name: "no policy", method: "OPTIONS", url: "http://h/", headers: preflight("https://one.test"), backend: "a", responseHeaders: http.Header{allowOrigin: nil}},
	})
}
