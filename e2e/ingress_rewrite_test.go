//go:build e2e

package e2e

import (
	"net/http"
	"testing"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

func rewriteAnnotationTests() []annotationTest {
	return []annotationTest{
		{"nginx rewrites", []string{"rewrite-target", "upstream-vhost", "x-forwarded-prefix"}, nginxRewrites},
		{"higress rewrites", []string{"rewrite-target", "rewrite-path", "upstream-vhost"}, higressRewrites},
	}
}

func nginxRewrites(t *testing.T, serve serveIngress) {
	shop := []string{"ImplementationSpecific /shop(/|$)(.*) a"}
	to := func(target string) map[string]string { return map[string]string{"rewrite-target": target} }
	prefix := func(value string) http.Header { return http.Header{"X-Forwarded-Prefix": {value}} }
	serve(ingressScenario{
		backends: []string{"a"},
		objects: append(ingresses(
			ingressOf{name: "groups", paths: shop, nginx: to("/$2")},
			ingressOf{name: "wild", host: "*.wild.test", secret: "wild", paths: shop, nginx: to("/v2/${2}0$7")},
			ingressOf{name: "whole", paths: []string{"/shop a"}, nginx: to("/")},
			ingressOf{name: "same", paths: []string{"/shop a"}, nginx: to("/shop")},
			ingressOf{name: "percent", paths: shop, nginx: to("/a%20b/$2")},
			ingressOf{name: "percent-alone", nginx: to("/a%20b%25")},
			ingressOf{name: "query", paths: shop, nginx: to("/index.php?page=$2")},
			ingressOf{name: "url", paths: shop, nginx: to("https://new.test/store/$2")},
			ingressOf{name: "url-port", paths: shop, nginx: to("http://new.test:8080")},
			ingressOf{name: "variable", nginx: to("/$host")},
			ingressOf{name: "vhost", nginx: map[string]string{"upstream-vhost": "inner.test:8080"}},
			ingressOf{name: "vhost-service", nginx: map[string]string{"upstream-vhost": "$service_name.$namespace.svc:$service_port"}},
			ingressOf{name: "prefix", paths: shop, nginx: map[string]string{"rewrite-target": "/$2", "x-forwarded-prefix": "/sh%6Fp%", "upstream-vhost": "inner.test"}},
			ingressOf{name: "prefix-alone", nginx: map[string]string{"x-forwarded-prefix": "/shop"}},
		), xdstest.TLSSecret(t, "default", "wild", "*.wild.test")),
		problems: []model.Reason{model.Unsupported, model.InvalidValue},
	}).check(t, []exchange{
		{url: "http://groups.test/SHOP/Cart?q=1", backend: "a", backendTarget: "/Cart?q=1"},
		{url: "http://groups.test/shop", backend: "a", backendTarget: "/"},
		{url: "http://groups.test/shop/a%20b%3Fc$1", backend: "a", backendTarget: "/a%20b%3Fc$1"},
		{url: "http://groups.test/shopping", status: 404},
		{name: "a group that the path lacks is empty", url: "https://x.wild.test/shop/item", backend: "a", backendTarget: "/v2/item0"},
		{name: "the redirect to HTTPS has the path as it came", url: "http://x.wild.test/shop/item", status: 308, location: "https://x.wild.test/shop/item"},
		{url: "http://whole.test/shopping/cart?q=1", backend: "a", backendTarget: "/?q=1"},
		{url: "http://same.test/shop/cart", backend: "a", backendTarget: "/shop/cart"},
		{url: "http://percent.test/shop/c", backend: "a", backendTarget: "/a%20b/c"},
		{url: "http://percent-alone.test/c", backend: "a", backendTarget: "/a%20b%25"},
		{url: "http://query.test/shop/cart", backend: "a", backendTarget: "/index.php?page=cart"},
		{url: "http://url.test/shop/cart?q=1", status: 302, location: "https://new.test/store/cart?q=1"},
		{url: "http://url-port.test/shop/cart", status: 302, location: "http://new.test:8080/"},
		{url: "http://variable.test/kept", backend: "a", backendTarget: "/kept"},
		{url: "http://vhost.test/x", backend: "a", backendHost: "inner.test:8080", backendHeaders: http.Header{"X-Forwarded-Host": {"vhost.test"}}},
		{url: "http://vhost-service.test/", backend: "a", backendHost: "a.default.svc:80"},
		{url: "http://prefix.test/shop/x", headers: []string{"X-Forwarded-Prefix: /forged"},
			backend: "a", backendHost: "inner.test", backendTarget: "/x", backendHeaders: prefix("/sh%6Fp%")},
		{url: "http://prefix-alone.test/", backend: "a", backendHeaders: http.Header{"X-Forwarded-Prefix": nil}},
	})
}

func higressRewrites(t *testing.T, serve serveIngress) {
	shop := []string{"/shop a", "Exact /cart a"}
	serve(ingressScenario{dialect: model.Higress, backends: []string{"a"}, objects: ingresses(
		ingressOf{name: "prefix", paths: shop, nginx: map[string]string{"rewrite-target": "/store"}},
		ingressOf{name: "strip", paths: shop, higress: map[string]string{"rewrite-target": "/"}},
		ingressOf{name: "root", higress: map[string]string{"rewrite-target": "/store"}},
		ingressOf{name: "groups", paths: []string{"ImplementationSpecific /shop(/|$)(.*) a"}, higress: map[string]string{"rewrite-target": "/$2"}},
		ingressOf{name: "path", paths: shop, higress: map[string]string{"rewrite-path": "/a%20$b"}},
		ingressOf{name: "both", paths: shop, higress: map[string]string{"rewrite-path": "/won", "rewrite-target": "/lost"}},
		ingressOf{name: "case", paths: shop, higress: map[string]string{"rewrite-path": "/store", "ignore-path-case": "true"}},
		ingressOf{name: "strip-case", paths: shop, higress: map[string]string{"rewrite-path": "/", "ignore-path-case": "true"}},
		ingressOf{name: "vhost", higress: map[string]string{"upstream-vhost": "inner.test"}},
	)}).check(t, []exchange{
		{url: "http://prefix.test/shop/x?q=1", backend: "a", backendTarget: "/store/x?q=1"},
		{url: "http://prefix.test/cart", backend: "a", backendTarget: "/store"},
		{url: "http://prefix.test/shopping", status: 404},
		{url: "http://strip.test/shop/x", backend: "a", backendTarget: "/x"},
		{url: "http://strip.test/shop", backend: "a", backendTarget: "/"},
		{url: "http://root.test/x", backend: "a", backendTarget: "/store/x"},
		{url: "http://groups.test/shop/x?q=1", backend: "a", backendTarget: "/x?q=1"},
		{url: "http://groups.test/SHOP/x", status: 404},
		{url: "http://path.test/shop/x", backend: "a", backendTarget: "/a%20$b/x"},
		{url: "http://path.test/cart?q=1", backend: "a", backendTarget: "/a%20$b?q=1"},
		{url: "http://both.test/shop/x", backend: "a", backendTarget: "/won/x"},
		{url: "http://case.test/SHOP/X", backend: "a", backendTarget: "/store/X"},
		{url: "http://strip-case.test/SHOP/X", backend: "a", backendTarget: "/X"},
		{url: "http://vhost.test/", backend: "a", backendHost: "inner.test"},
	})
}
