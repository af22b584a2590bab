//go:build e2e

package e2e

import (
	"testing"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

func redirectAnnotationTests() []annotationTest {
	both := []string{"permanent-redirect", "permanent-redirect-code", "temporal-redirect", "app-root"}
	return []annotationTest{
		{"nginx redirects", append([]string{"temporal-redirect-code", "relative-redirects"}, both...), nginxRedirects},
		{"higress redirects", both, higressRedirects},
	}
}

func nginxRedirects(t *testing.T, serve serveIngress) {
	const page = "https://new.test/page"
	serve(ingressScenario{
		backends: []string{"a"},
		objects: append(ingresses(
			ingressOf{name: "moved", secret: "all", nginx: map[string]string{"permanent-redirect": page + "%20one?from=100%25#top"}},
			ingressOf{name: "variables", host: "*.wild.test", secret: "all", nginx: map[string]string{"permanent-redirect": "$scheme://new.test/%7E/$host$request_uri"}},
			ingressOf{name: "guarded", nginx: map[string]string{"permanent-redirect": page, "allowlist-source-range": "192.0.2.0/24"}},
			ingressOf{name: "no-service", paths: []string{"/ missing"}, nginx: map[string]string{"permanent-redirect": page}},
			ingressOf{name: "code", nginx: map[string]string{"permanent-redirect": page, "permanent-redirect-code": "300"}},
			ingressOf{name: "bad-code", nginx: map[string]string{"permanent-redirect": page, "permanent-redirect-code": "200"}},
			ingressOf{name: "both", nginx: map[string]string{"permanent-redirect": page, "permanent-redirect-code": "308", "temporal-redirect": "http://new.test:8080"}},
			ingressOf{name: "temporary-code", nginx: map[string]string{"temporal-redirect": page, "temporal-redirect-code": "307"}},
			ingressOf{name: "to-path", nginx: map[string]string{"temporal-redirect": "/page"}},
			ingressOf{name: "root", secret: "all", paths: []string{"/app a"}, nginx: map[string]string{"app-root": "/app/%24$x?tab=1"}},
			ingressOf{name: "neighbour", host: "root.test"},
			ingressOf{name: "relative", nginx: map[string]string{"app-root": "/app%20", "relative-redirects": "true"}},
			ingressOf{name: "relative-path", nginx: map[string]string{"temporal-redirect": "/page", "relative-redirects": "true"}},
		), xdstest.TLSSecret(t, "default", "all", "moved.test", "root.test", "*.wild.test")),
		problems: []model.Reason{model.InvalidValue},
	}).check(t, []exchange{
		{url: "https://moved.test/x?q=1", status: 301, location: page + "%20one?from=100%25#top"},
		{name: "it comes before the redirect to HTTPS", url: "http://moved.test/", status: 301, location: page + "%20one?from=100%25#top"},
		{url: "http://x.wild.test/a%20b?q=1", status: 301, location: "http://new.test/%7E/x.wild.test/a%20b?q=1"},
		{url: "https://x.wild.test/", status: 301, location: "https://new.test/%7E/x.wild.test/"},
		{name: "unlike in nginx, a wildcard's $host has the port", url: "http://x.wild.test/", host: "x.wild.test:8080", status: 301, location: "http://new.test/%7E/x.wild.test:8080/"},
		{url: "http://guarded.test/", status: 301, location: page},
		{url: "http://no-service.test/", status: 301, location: page},
		{url: "http://code.test/", status: 300, location: page},
		{url: "http://bad-code.test/", status: 301, location: page},
		{url: "http://both.test/x", status: 302, location: "http://new.test:8080"},
		{method: "POST", url: "http://temporary-code.test/", status: 307, location: page},
		{url: "http://to-path.test/x", host: "to-path.test:8080", status: 302, location: "http://to-path.test:8080/page"},
		{url: "https://root.test/?q=1", status: 302, location: "https://root.test/app/%24$x?tab=1"},
		{url: "https://root.test/other", backend: "a"},
		{url: "http://relative.test/", status: 302, location: "/app%20"},
		{url: "http://relative-path.test/", status: 302, location: "/page"},
	})
}

func higressRedirects(t *testing.T, serve serveIngress) {
	serve(ingressScenario{
		dialect:  model.Higress,
		backends: []string{"a"},
		objects: ingresses(
			ingressOf{name: "moved", nginx: map[string]string{"permanent-redirect": "https://new.test:8443/a%20$b?dropped=1"}},
			ingressOf{name: "host", higress: map[string]string{"permanent-redirect": "http://new.test"}},
			ingressOf{name: "code", higress: map[string]string{"permanent-redirect": "https://new.test/", "permanent-redirect-code": "308"}},
			ingressOf{name: "bad-code", higress: map[string]string{"permanent-redirect": "https://new.test/", "permanent-redirect-code": "300"}},
			ingressOf{name: "both", higress: map[string]string{"permanent-redirect": "https://lost.test/", "temporal-redirect": "https://won.test/"}},
			ingressOf{name: "root", higress: map[string]string{"app-root": "/app"}},
		),
		problems: []model.Reason{model.InvalidValue},
	}).check(t, []exchange{
		{url: "http://moved.test/x?q=1", status: 301, location: "https://new.test:8443/a%20$b?q=1"},
		{name: "a URL without a path keeps the request's", url: "http://host.test/x?q=1", host: "host.test:8080", status: 301, location: "http://new.test/x?q=1"},
		{url: "http://code.test/x", status: 308, location: "https://new.test/"},
		{url: "http://bad-code.test/x", status: 301, location: "https://new.test/"},
		{url: "http://both.test/x", status: 302, location: "https://won.test/"},
		{url: "http://root.test/", status: 302, location: "http://root.test/app"},
		{url: "http://root.test/app", backend: "a"},
	})
}
