//go:build e2e

package e2e

import (
	"net/http"
	"testing"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

func responseRewriteAnnotationTests() []annotationTest {
	return []annotationTest{
		{"nginx response rewrites", []string{"proxy-redirect-from", "proxy-redirect-to", "proxy-cookie-domain", "proxy-cookie-path"}, nginxResponseRewrites},
	}
}

func nginxResponseRewrites(t *testing.T, serve serveIngress) {
	swap := func(from, to string) map[string]string {
		return map[string]string{"proxy-redirect-from": from, "proxy-redirect-to": to, "ssl-redirect": "false"}
	}
	inner := answerHeaders("Location: http://inner:8080/login?next=%2F")
	const expires = "Expires=Wed, 21 Oct 2099 07:28:00 GMT"
	serve(ingressScenario{
		manifests: []string{scriptedService(t, "a")},
		objects: append(ingresses(
			ingressOf{name: "moved", secret: "moved", nginx: swap("http://inner:8080/", "$scheme://$host/app/")},
			ingressOf{name: "percent", nginx: swap("http://in-ner/%41.", "https://outer.test/%1%")},
			ingressOf{name: "to-path", nginx: swap("http://inner:8080/", "/app/")},
			ingressOf{name: "wild", host: "*.wild.test", nginx: swap("http://inner:8080/", "https://$host/")},
			ingressOf{name: "cookies", nginx: map[string]string{"proxy-cookie-domain": "inner.local $host", "proxy-cookie-path": "/app/ /%1/"}},
			ingressOf{name: "plain"},
		), xdstest.TLSSecret(t, "default", "moved", "moved.test")),
		problems: []model.Reason{model.InvalidValue},
	}).check(t, []exchange{
		{url: "http://moved.test/", headers: inner, backend: "a", location: "http://moved.test/app/login?next=%2F"},
		{url: "https://moved.test/", headers: inner, backend: "a", location: "https://moved.test/app/login?next=%2F"},
		{name: "only the start is replaced", url: "http://moved.test/", headers: answerHeaders("Location: http://sso.test/?back=http://inner:8080/"),
			backend: "a", location: "http://sso.test/?back=http://inner:8080/"},
		{name: "Refresh", url: "http://moved.test/", headers: answerHeaders("Refresh: 5; URL=http://inner:8080/next"),
			backend: "a", responseHeaders: http.Header{"Refresh": {"5; URL=http://moved.test/app/next"}}},
		{name: "no Lua pattern is read", url: "http://percent.test/", headers: answerHeaders("Location: http://in-ner/%41.x"), backend: "a", location: "https://outer.test/%1%x"},
		{url: "http://to-path.test/", headers: inner, backend: "a", location: "/app/login?next=%2F"},
		{name: "$host needs an exact host", url: "http://x.wild.test/", headers: inner, backend: "a", location: "http://inner:8080/login?next=%2F"},
		{url: "http://plain.test/", headers: inner, backend: "a", location: "http://inner:8080/login?next=%2F"},
		{name: "each cookie by itself", url: "http://cookies.test/", backend: "a",
			headers: answerHeaders(
				"Set-Cookie: a=1; Domain=.INNER.local; "+expires+"; Path=/app/x; HttpOnly",
				"Set-Cookie: path=/app/; domain=sub.inner.local;path=/app/",
				"Set-Cookie: c=3; Path=/other/app/; "+expires,
			),
			responseHeaders: http.Header{"Set-Cookie": {
				"a=1; Domain=cookies.test; " + expires + "; Path=/%1/x; HttpOnly",
				"path=/app/; domain=sub.inner.local;path=/%1/",
				"c=3; Path=/other/app/; " + expires,
			}}},
		{name: "no cookie", url: "http://cookies.test/", backend: "a", responseHeaders: http.Header{"Set-Cookie": nil}},
	})
}
