//go:build e2e

package e2e

import "testing"

func routingAnnotationTests() []annotationTest {
	return []annotationTest{{"rewrite-target", []string{"rewrite-target"}, func(t *testing.T, serve serveIngress) {
		serve(ingressScenario{backends: []string{"a"}, objects: ingresses(
			ingressOf{name: "shop", paths: []string{"ImplementationSpecific /shop(/|$)(.*) a"}, nginx: map[string]string{"rewrite-target": "/$2"}},
		)}).check(t, []exchange{
			{url: "http://shop.test/SHOP/cart?q=1", backend: "a", backendTarget: "/cart?q=1"},
			{url: "http://shop.test/shopping", status: 404},
		})
	}}}
}
