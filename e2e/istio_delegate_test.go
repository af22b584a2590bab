//go:build e2e

package e2e

import (
	"net/http"
	"testing"

	"github.com/xdskit/xdskit/model"
)

func TestIstioDelegates(t *testing.T) {
	t.Parallel()
	team := []string{"X-Team: shop"}
	istioScenario{
		backends: []string{"a", "nested", "rest"},
		manifests: []string{
			istioRoutes("root", "'*'", `http:
- match: [{uri: {prefix: /shop}, headers: {x-team: {exact: shop}}}]
  delegate: {name: shop}
  headers: {request: {set: {x-from: root}}}
- {match: [{uri: {prefix: /slow}}], delegate: {name: all}, timeout: 50ms}
- {match: [{uri: {prefix: /old}}], delegate: {name: all}, rewrite: {uri: /new}}
- {match: [{uri: {prefix: /cycle}}], delegate: {name: ping}}
- {match: [{uri: {prefix: /missing}}], delegate: {name: missing}}
- {match: [{uri: {prefix: /hidden}}], delegate: {name: hidden, namespace: other}}
- route: [{destination: {host: rest}}]`),
			istioObject("VirtualService", "shop", `http:
- {match: [{uri: {prefix: /shop/inherits}}, {uri: {prefix: /outside}}], route: [{destination: {host: a}}]}
- {match: [{uri: {prefix: /shop/own}}], route: [{destination: {host: a}}], headers: {request: {set: {x-from: shop}}}}
- {match: [{uri: {prefix: /shop/nested}}], delegate: {name: nested, namespace: other}}`),
			istioObject("VirtualService", "nested, namespace: other",
				"http: [{match: [{method: {exact: PUT}}], route: [{destination: {host: nested.default.svc.cluster.local}}]}]"),
			istioObject("VirtualService", "all", istioAllTo("a")),
			istioObject("VirtualService", "ping", "http: [{match: [{uri: {exact: /cycle/before}}], route: [{destination: {host: a}}]}, {delegate: {name: pong}}]"),
			istioObject("VirtualService", "pong", "http: [{delegate: {name: ping}}]"),
			istioObject("VirtualService", "hidden, namespace: other", "exportTo: [.]\n"+istioAllTo("a.default.svc.cluster.local")),
		},
		problems: []model.Reason{model.Conflict, model.InvalidValue, model.InvalidValue, model.DelegateNotFound, model.DelegateNotFound},
	}.serve(t).check(t, []exchange{
		{url: "http://h/shop/inherits", headers: team, backend: "a", backendHeaders: http.Header{"X-From": {"root"}}},
		{url: "http://h/shop/own", headers: team, backend: "a", backendHeaders: http.Header{"X-From": {"shop"}}},
		{name: "without the parent's header", url: "http://h/shop/own", backend: "rest"},
		{name: "outside the parent's path", url: "http://h/outside", headers: team, backend: "rest"},
		{name: "what the delegate leaves", url: "http://h/shop/other", headers: team, backend: "rest"},
		{name: "nested", method: "PUT", url: "http://h/shop/nested", headers: team, backend: "nested", backendHeaders: http.Header{"X-From": {"root"}}},
		{name: "without the innermost condition", url: "http://h/shop/nested", headers: team, backend: "rest"},
		{name: "without the outermost", method: "PUT", url: "http://h/shop/nested", backend: "rest"},
		{name: "the parent's timeout", url: "http://h/slow", headers: delay("1m"), status: 504},
		{name: "the parent's rewrite", url: "http://h/old/x", backend: "a", backendTarget: "/new/x"},
		{url: "http://h/cycle/before", backend: "a"},
		{url: "http://h/cycle", status: 500},
		{url: "http://h/missing", status: 500},
		{url: "http://h/hidden", status: 500},
	})
}
