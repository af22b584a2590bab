//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

// Each case is served both as a rewrite and as a redirect.
func TestPathChanges(t *testing.T) {
	t.Parallel()
	prefix := func(value string) string { return "{type: ReplacePrefixMatch, replacePrefixMatch: '" + value + "'}" }
	whole := func(value string) string { return "{type: ReplaceFullPath, replaceFullPath: '" + value + "'}" }
	cases := []struct{ target, match, change, want string }{
		// The table in Gateway API's HTTPPathModifier.
		{"/foo/bar", "/foo", prefix("/xyz"), "/xyz/bar"},
		{"/foo/bar", "/foo", prefix("/xyz/"), "/xyz/bar"},
		{"/foo/bar", "/foo/", prefix("/xyz"), "/xyz/bar"},
		{"/foo/bar", "/foo/", prefix("/xyz/"), "/xyz/bar"},
		{"/foo", "/foo", prefix("/xyz"), "/xyz"},
		{"/foo/", "/foo", prefix("/xyz"), "/xyz/"},
		{"/foo/bar", "/foo", prefix(""), "/bar"},
		{"/foo/", "/foo", prefix(""), "/"},
		{"/foo", "/foo", prefix(""), "/"},
		{"/foo/", "/foo", prefix("/"), "/"},
		{"/foo", "/foo", prefix("/"), "/"},

		{"/bar", "/", prefix("/xyz"), "/xyz/bar"},
		{"/", "/", prefix("/xyz"), "/xyz/"},
		{"/bar", "/", prefix("/"), "/bar"},
		{"/foo?q=/foo", "/foo", prefix("/"), "/?q=/foo"},
		{"/foo/foo?q=1", "/foo", prefix("/x"), "/x/foo?q=1"},
		{"/a.b+/c", "/a.b+", prefix("/$1%20"), "/$1%20/c"},
		{"/%7Ea/b", "/%7Ea", prefix("/x"), "/x/b"},
		{"//foo//bar", "/foo", prefix("/x"), "/x/bar"},
		{"/foo/bar?q=1", "/foo", whole("/xyz"), "/xyz?q=1"},
		{"/foo", "/foo", whole("/a%20b%2F"), "/a%20b%2F"},
	}
	s := scenario{backends: []string{"a"}}
	var exchanges []exchange
	for i, c := range cases {
		rewriting, redirecting := fmt.Sprint("rewrite-", i), fmt.Sprint("redirect-", i)
		match := "matches: [{path: {value: '" + c.match + "'}}]"
		s.manifests = append(s.manifests,
			httpRoute(rewriting, rewriting, "[{"+match+", backendRefs: [{name: a, port: 80}], filters: [{type: URLRewrite, urlRewrite: {hostname: new.test, path: "+c.change+"}}]}]"),
			httpRoute(redirecting, redirecting, "[{"+match+", filters: [{type: RequestRedirect, requestRedirect: {path: "+c.change+"}}]}]"))
		exchanges = append(exchanges,
			exchange{url: "http://" + rewriting + c.target, backend: "a", backendTarget: c.want, backendHost: "new.test"},
			exchange{url: "http://" + redirecting + c.target, status: 302, location: "http://" + redirecting + c.want})
	}
	s.serve(t).check(t, append(exchanges, exchange{url: "http://rewrite-0/foobar", status: 404}))
}

func TestRedirects(t *testing.T) {
	t.Parallel()
	var rules string
	for _, rule := range []struct{ path, redirect string }{
		{"/same", ""}, {"/https", "scheme: https"}, {"/http", "scheme: http"}, {"/host", "hostname: new.test"},
		{"/port", "port: 9000"}, {"/80", "port: 80"}, {"/https-443", "scheme: https, port: 443"}, {"/https-80", "scheme: https, port: 80"},
		{"/301", "statusCode: 301"}, {"/302", "statusCode: 302"}, {"/303", "statusCode: 303"}, {"/307", "statusCode: 307"}, {"/308", "statusCode: 308"},
	} {
		rules += fmt.Sprintf("\n- {matches: [{path: {value: %s}}], filters: [{type: RequestRedirect, requestRedirect: {%s}}]}", rule.path, rule.redirect)
	}
	var exchanges []exchange
	for _, c := range []struct{ url, location string }{
		{"http://%s/same?q=1", "http://%s/same?q=1"},
		{"http://%s:8080/same", "http://%s:8080/same"},
		{"https://%s/same", "https://%s/same"},
		{"https://%s:8443/same", "https://%s:8443/same"},
		{"http://%s/https", "https://%s/https"},
		{"https://%s/http", "http://%s/http"},
		{"http://%s/port", "http://%s:9000/port"},
		{"http://%s:8080/port", "http://%s:9000/port"},
		{"http://%s/80", "http://%s/80"},
		{"https://%s/80", "https://%s:80/80"},
		{"http://%s/https-443", "https://%s/https-443"},
		{"http://%s/https-80", "https://%s:80/https-80"},
	} {
		for _, host := range []string{"exact.test", "x.wild.test"} {
			exchanges = append(exchanges, exchange{url: fmt.Sprintf(c.url, host), status: 302, location: fmt.Sprintf(c.location, host)})
		}
	}
	for _, status := range []int{301, 302, 303, 307, 308} {
		url := fmt.Sprint("http://exact.test/", status)
		exchanges = append(exchanges, exchange{url: url, status: status, location: url})
	}
	scenario{
		listeners: `
- {name: a, port: 80, protocol: HTTP}
- {name: b, port: 8080, protocol: HTTP}
- {name: c, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: cert}]}}
- {name: d, port: 8443, protocol: HTTPS, tls: {certificateRefs: [{name: cert}]}}`,
		objects:   []model.Object{xdstest.TLSSecret(t, "default", "cert")},
		manifests: []string{httpRoute("web", "exact.test, '*.wild.test'", rules)},
	}.serve(t).check(t, append(exchanges, []exchange{
		{url: "http://exact.test:8080/https", status: 302, location: "https://exact.test/https"},
		{url: "http://exact.test:8080/80", status: 302, location: "http://exact.test/80"},
		{url: "http://x.wild.test/host", host: "x.wild.test:1234", status: 302, location: "http://new.test/host"},
		{url: "http://x.wild.test:8080/host", status: 302, location: "http://new.test:8080/host"},
		{name: "the port is the listener's", url: "http://exact.test:8080/same", host: "exact.test:1234", status: 302, location: "http://exact.test:8080/same"},
		{url: "http://x.wild.test/https", host: "x.wild.test:80", status: 302, location: "https://x.wild.test/https"},
		// On a wildcard, Envoy can replace the client's port but not drop it.
		{url: "http://x.wild.test:8080/https", status: 302, location: "https://x.wild.test:443/https"},
		{url: "https://x.wild.test:8443/http", status: 302, location: "http://x.wild.test:80/http"},
	}...))
}
