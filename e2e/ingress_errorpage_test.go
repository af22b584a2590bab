//go:build e2e

package e2e

import (
	"maps"
	"net/http"
	"slices"
	"testing"

	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

func errorPageAnnotationTests() []annotationTest {
	return []annotationTest{
		{"nginx error pages", []string{"default-backend", "custom-http-errors", "disable-proxy-intercept-errors"}, nginxErrorPages},
		{"higress error pages", []string{"default-backend", "custom-http-errors"}, higressErrorPages},
	}
}

// withPages returns some annotations, and those that have the Service "pages" replace 403, 404 and 503.
func withPages(more map[string]string) map[string]string {
	annotations := map[string]string{"default-backend": "pages", "custom-http-errors": "403,404, 503"}
	maps.Copy(annotations, more)
	return annotations
}

func errorCode(status string) http.Header { return http.Header{"X-Code": {status}} }

func nginxErrorPages(t *testing.T, serve serveIngress) {
	s := ingressScenario{
		backends:  []string{"pages", "global"},
		manifests: []string{scriptedService(t, "a"), scriptedService(t, "canary"), service("empty", "ports: [{port: 80}]"), istioService("dead", istioPod{name: "dead", address: freeAddress(t)})},
		objects: slices.Concat(
			ingresses(
				ingressOf{name: "fallback", paths: []string{"/ a", "/empty empty", "/missing missing", "/dead dead"}, nginx: map[string]string{"default-backend": "pages"}},
				ingressOf{name: "shop", paths: []string{"/shop a", "/dead dead"}, nginx: withPages(nil)},
				ingressOf{name: "global", nginx: map[string]string{"custom-http-errors": "404"}},
				ingressOf{name: "wild", host: "*.wild.test", secret: "wild", paths: []string{"ImplementationSpecific /shop/(.*) a"},
					nginx: withPages(map[string]string{"rewrite-target": "/$1", "upstream-vhost": "inner.test", "app-root": "/shop/"})},
				ingressOf{name: "hostless", host: "*", paths: []string{"/hostless a"}, nginx: withPages(map[string]string{"upstream-vhost": "global.test"})},
				ingressOf{name: "guarded", nginx: withPages(map[string]string{"allowlist-source-range": "192.0.2.0/24"})},
				ingressOf{name: "own", paths: []string{"/ a", "/dead dead"}, nginx: withPages(map[string]string{"disable-proxy-intercept-errors": "true"})},
				ingressOf{name: "failing-pages", nginx: withPages(map[string]string{"default-backend": "canary"})},
			),
			withCanary(ingressOf{name: "split", nginx: withPages(nil)}, map[string]string{"canary-weight": "100"}),
			[]model.Object{xdstest.TLSSecret(t, "default", "wild", "*.wild.test")},
		),
		problems: []model.Reason{model.ServiceNotFound},
	}
	s.options.Ingress.DefaultBackend = "default/global"
	p := serve(s)
	p.check(t, []exchange{
		{url: "http://fallback.test/", headers: answerStatus(503), status: 503, backend: "a"},
		{url: "http://fallback.test/empty?q=1", backend: "pages", backendTarget: "/empty?q=1", backendHeaders: http.Header{"X-Code": nil}},
		{url: "http://fallback.test/missing", backend: "pages"},
		{name: "a Pod that refuses is still an endpoint", url: "http://fallback.test/dead", status: 503},

		{url: "http://shop.test/shop/a%20b?q=1", headers: append(answerStatus(404), "Accept: text/html", "X-Code: forged"), backend: "pages", backendHost: "shop.test", backendTarget: "/",
			backendHeaders: http.Header{
				"X-Code": {"404"}, "X-Format": {"text/html"}, "X-Original-Uri": {"/shop/a%20b?q=1"}, "X-Namespace": {"default"},
				"X-Ingress-Name": {"shop"}, "X-Service-Name": {"a"}, "X-Service-Port": {"80"}, filter.ErrorPageHeader: nil,
			}},
		{name: "another status", url: "http://shop.test/shop", headers: answerStatus(500), status: 500, backend: "a"},
		{name: "the proxy's own answer", url: "http://shop.test/dead", backend: "pages", backendHeaders: errorCode("503")},
		{name: "a client cannot ask for a page", url: "http://shop.test/shop", headers: []string{filter.ErrorPageHeader + ": " + clusterOf("pages")}, backend: "a"},
		{url: "http://global.test/", headers: answerStatus(404), backend: "global", backendHeaders: errorCode("404")},
		{url: "https://x.wild.test/shop/cart", headers: answerStatus(404), backend: "pages", backendHeaders: http.Header{"X-Original-Uri": {"/shop/cart"}}},
		{url: "http://other.test/hostless", headers: answerStatus(404), backend: "pages"},
		{url: "http://guarded.test/", backend: "pages", backendHeaders: errorCode("403")},
		{url: "http://split.test/", headers: answerStatus(404), backend: "pages"},
		{name: "a page's status is the answer", url: "http://failing-pages.test/", headers: answerStatus(404), status: 404, backend: "canary"},

		{url: "http://own.test/", headers: answerStatus(503), status: 503, backend: "a"},
		{url: "http://own.test/dead", backend: "pages", backendHeaders: errorCode("503")},
	})
	posted := p.responseTo(t, exchange{method: "POST", url: "http://shop.test/shop", headers: append(answerStatus(404), "Content-Length: 0")}).Echo
	equal(t, "request for the page of a POST", posted.Backend+" "+posted.Method, "pages GET")
}

func higressErrorPages(t *testing.T, serve serveIngress) {
	serve(ingressScenario{
		dialect:   model.Higress,
		backends:  []string{"pages"},
		manifests: []string{scriptedService(t, "a"), service("empty", "ports: [{port: 80}]")},
		objects: ingresses(
			ingressOf{name: "fallback", paths: []string{"/ empty"}, higress: map[string]string{"default-backend": "default/pages"}},
			ingressOf{name: "wild", host: "*.wild.test", paths: []string{"/shop a"}, higress: withPages(map[string]string{"match-method": "PUT"})},
			ingressOf{name: "narrow", host: "x.wild.test"},
			ingressOf{name: "narrower", host: "y.wild.test", paths: []string{"Exact / a"}},
		),
	}).check(t, []exchange{
		{url: "http://fallback.test/x", backend: "pages", backendTarget: "/x"},
		{method: "PUT", url: "http://z.wild.test/shop", headers: answerStatus(404), backend: "pages", backendHeaders: errorCode("404")},
		{name: "a host that falls through has the wider one's pages", method: "PUT", url: "http://y.wild.test/shop", headers: answerStatus(404), backend: "pages"},
		{url: "http://x.wild.test/", headers: answerStatus(404), status: 404, backend: "a"},
	})
}
