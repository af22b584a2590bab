//go:build e2e

package e2e

import "testing"

func TestHosts(t *testing.T) {
	t.Parallel()
	scenario{
		backends: []string{"exact", "wild", "any"},
		manifests: []string{
			httpRoute("exact", "www.a.test", "[{matches: [{path: {value: /e}}], backendRefs: [{name: exact, port: 80}]}]"),
			httpRoute("wild", "'*.a.test'", "[{matches: [{path: {value: /w}}, {path: {value: /e/long}}], backendRefs: [{name: wild, port: 80}]}]"),
			httpRoute("any", "", allTo("any")),
		},
	}.serve(t).check(t, []exchange{
		{name: "the host outranks the path", url: "http://www.a.test/e/long", backend: "exact"},
		{name: "falls to the wildcard", url: "http://www.a.test/w", backend: "wild"},
		{name: "falls to any host", url: "http://www.a.test/x", backend: "any"},
		{name: "a wildcard has any depth", url: "http://x.y.a.test/w", backend: "wild"},
		{name: "a wildcard lacks its parent", url: "http://a.test/w", backend: "any"},
		{name: "nothing leaks to a sibling", url: "http://other.a.test/e", backend: "any"},
		{name: "port", url: "http://www.a.test/e", host: "www.a.test:1234", backend: "exact", backendHost: "www.a.test:1234"},
		{name: "case", url: "http://WWW.A.Test/e", backend: "exact", backendHost: "WWW.A.Test"},
		{name: "dot", url: "http://www.a.test./e", backend: "exact", backendHost: "www.a.test."},
		{name: "all three on a wildcard", url: "http://X.A.test.:80/w", backend: "wild", backendHost: "X.A.test.:80"},
		{name: "an IPv6 literal", url: "http://[::1]:80/e", backend: "any"},
	})
}

func TestListenerIsolation(t *testing.T) {
	t.Parallel()
	scenario{
		listeners: `
- {name: any, port: 80, protocol: HTTP}
- {name: wild, port: 80, protocol: HTTP, hostname: '*.a.test'}
- {name: exact, port: 80, protocol: HTTP, hostname: www.a.test}
- {name: bare, port: 80, protocol: HTTP, hostname: bare.a.test}
- {name: other-port, port: 8080, protocol: HTTP}`,
		backends: []string{"exact", "wild", "any", "intruder"},
		manifests: []string{
			sectionRoute("any", "any", "", allTo("any")),
			sectionRoute("intruder", "any", "www.a.test, x.a.test, b.test", allTo("intruder")),
			sectionRoute("wild", "wild", "", "[{matches: [{path: {value: /w}}], backendRefs: [{name: wild, port: 80}]}]"),
			sectionRoute("exact", "exact", "", "[{matches: [{path: {value: /e}}], backendRefs: [{name: exact, port: 80}]}]"),
		},
	}.serve(t).check(t, []exchange{
		{url: "http://www.a.test/e", backend: "exact"},
		{url: "http://www.a.test/w", status: 404},
		{url: "http://www.a.test./w", status: 404},
		{url: "http://x.a.test/w", backend: "wild"},
		{url: "http://x.a.test/", status: 404},
		{url: "http://bare.a.test/w", status: 404},
		{url: "http://b.test/", backend: "intruder"},
		{url: "http://c.test/", backend: "any"},
		{url: "http://c.test:8080/", status: 404},
	})
}
