//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func mirrorAnnotationTests() []annotationTest {
	return []annotationTest{
		{"nginx mirrors", []string{"mirror-target", "mirror-host"}, nginxMirrors},
		{"higress mirrors", []string{"mirror-target-service", "mirror-target-fqdn", "mirror-target-fqdn-port", "mirror-percentage"}, higressMirrors},
	}
}

// hostOfCopy waits until a mirror has the copy with a target.
func hostOfCopy(t *testing.T, mirror *envoytest.Backend, target string) (host string) {
	t.Helper()
	envoytest.Eventually(t, mirror.Name+" has a copy of "+target, func() bool {
		copies := mirror.Requests()
		at := slices.IndexFunc(copies, func(echo envoytest.Echo) bool { return echo.Target == target })
		if at >= 0 {
			host = copies[at].Host
		}
		return at >= 0
	})
	return host
}

func nginxMirrors(t *testing.T, serve serveIngress) {
	outside := envoytest.StartBackend(t, "outside")
	const inside = "http://inside.default.svc.cluster.local$request_uri"
	p := serve(ingressScenario{
		backends: []string{"a", "canary", "inside", "spared"},
		objects: slices.Concat(
			ingresses(
				ingressOf{name: "outside", nginx: map[string]string{"mirror-target": fmt.Sprintf("http://%s$request_uri", outside.Address)}},
				ingressOf{name: "inside", paths: []string{"ImplementationSpecific /shop/(.*) a"}, nginx: map[string]string{"mirror-target": inside, "rewrite-target": "/$1"}},
				ingressOf{name: "host", nginx: map[string]string{"mirror-target": inside, "mirror-host": "copy.test", "upstream-vhost": "inner.test"}},
				ingressOf{name: "dead", nginx: map[string]string{"mirror-target": fmt.Sprintf("http://%s$request_uri", freeAddress(t))}},
				ingressOf{name: "bodiless", nginx: map[string]string{"mirror-target": "http://spared.default.svc$request_uri", "mirror-request-body": "off"}},
			),
			withCanary(ingressOf{name: "split", nginx: map[string]string{"mirror-target": inside}}, map[string]string{"canary-weight": "100"}),
		),
		problems: []model.Reason{model.Unsupported},
	})
	p.check(t, []exchange{
		{url: "http://bodiless.test/", backend: "a"},
		{url: "http://dead.test/", backend: "a"},
		{url: "http://outside.test/a%20b?q=1", backend: "a", backendHost: "outside.test"},
		{url: "http://inside.test/shop/cart", backend: "a"},
		{url: "http://host.test/host", backend: "a", backendHost: "inner.test"},
		{url: "http://split.test/split", backend: "canary"},
	})
	equal(t, "Host of a copy to an address", hostOfCopy(t, outside, "/a%20b?q=1"), outside.Address.Addr().String())
	equal(t, "Host of a copy to a Service", hostOfCopy(t, p.backends["inside"], "/cart"), "inside.default.svc.cluster.local")
	equal(t, "Host that was asked for", hostOfCopy(t, p.backends["inside"], "/host"), "copy.test")
	hostOfCopy(t, p.backends["inside"], "/split")
	equal(t, "copies that may have no body", len(p.backends["spared"].Requests()), 0)
}

func higressMirrors(t *testing.T, serve serveIngress) {
	outside := envoytest.StartBackend(t, "outside")
	p := serve(ingressScenario{dialect: model.Higress, backends: []string{"a", "all", "quarter", "spared"}, objects: ingresses(
		ingressOf{name: "name", nginx: map[string]string{"mirror-target-service": "all"}},
		ingressOf{name: "port", higress: map[string]string{"mirror-target-service": "default/all:80"}},
		ingressOf{name: "quarter", higress: map[string]string{"mirror-target-service": "quarter", "mirror-percentage": "25"}},
		ingressOf{name: "none", higress: map[string]string{"mirror-target-service": "spared", "mirror-percentage": "0"}},
		ingressOf{name: "outside", higress: map[string]string{
			"mirror-target-fqdn": "localhost", "mirror-target-fqdn-port": fmt.Sprint(outside.Address.Port()), "mirror-target-service": "spared",
		}},
	)})
	p.check(t, []exchange{
		{url: "http://none.test/", backend: "a"},
		{url: "http://outside.test/outside", backend: "a"},
		{url: "http://name.test/name", backend: "a"},
		{url: "http://port.test/port", backend: "a"},
	})
	hostOfCopy(t, outside, "/outside")
	equal(t, "Host of a copy", hostOfCopy(t, p.backends["all"], "/name"), "name.test")
	hostOfCopy(t, p.backends["all"], "/port")
	p.sample(t, "http://quarter.test/")
	checkCopies(t, p.backends["quarter"], 0.25)
	equal(t, "copies that nobody asked for", len(p.backends["spared"].Requests()), 0)
}
