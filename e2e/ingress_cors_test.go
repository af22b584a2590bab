//go:build e2e

package e2e

import (
	"net/http"
	"testing"

	"github.com/xdskit/xdskit/model"
)

func corsAnnotationTests() []annotationTest {
	all := []string{"enable-cors", "cors-allow-origin", "cors-allow-credentials", "cors-allow-methods", "cors-allow-headers", "cors-expose-headers", "cors-max-age"}
	return []annotationTest{{"nginx CORS", all, nginxCORS}, {"higress CORS", all, higressCORS}}
}

const (
	allowOrigin      = "Access-Control-Allow-Origin"
	allowCredentials = "Access-Control-Allow-Credentials"
)

func preflightFrom(origin string) []string {
	return []string{"Origin: " + origin, "Access-Control-Request-Method: PUT"}
}

// crossOrigin is a request that the backend answers, whether or not its origin may read that.
func crossOrigin(url, origin string, allowed bool) exchange {
	e := exchange{name: origin + " asks " + url, url: url, headers: []string{"Origin: " + origin}, backend: "a", responseHeaders: http.Header{allowOrigin: nil}}
	if allowed {
		e.responseHeaders.Set(allowOrigin, origin)
	}
	return e
}

// corsAlike returns the Ingresses and exchanges on which the dialects agree.
func corsAlike() ([]model.Object, []exchange) {
	const app = "https://app.test"
	return ingresses(
			ingressOf{name: "open", nginx: map[string]string{"enable-cors": "true"}},
			ingressOf{name: "off", nginx: map[string]string{"enable-cors": "false", "cors-allow-origin": app}},
			ingressOf{name: "listed", nginx: map[string]string{"enable-cors": "true", "cors-allow-origin": app + ", http://app.test:8080, https://*.apps.test"}},
			ingressOf{name: "invalid", nginx: map[string]string{"enable-cors": "true", "cors-allow-origin": app + "/path"}},
			ingressOf{name: "tuned", nginx: map[string]string{
				"enable-cors": "true", "cors-allow-origin": app, "cors-allow-credentials": "false", "cors-allow-methods": "PUT, REPORT",
				"cors-allow-headers": "X-One, X-Two", "cors-expose-headers": "X-Total, *", "cors-max-age": "0",
			}},
		), []exchange{
			crossOrigin("http://open.test/", app, true),
			crossOrigin("http://off.test/", app, false),
			crossOrigin("http://listed.test/", "http://app.test:8080", true),
			crossOrigin("http://listed.test/", "https://eu.apps.test", true),
			crossOrigin("http://listed.test/", "http://app.test", false),
			crossOrigin("http://listed.test/", "https://apps.test", false),
			crossOrigin("http://listed.test/", "https://eu.apps.test.other.test", false),
			crossOrigin("http://listed.test/", "https://eu.apps-test", false),
			crossOrigin("http://invalid.test/", app, false),
			{name: "an OPTIONS that is no preflight", method: "OPTIONS", url: "http://open.test/", backend: "a"},
			{name: "default preflight", method: "OPTIONS", url: "http://listed.test/", headers: preflightFrom(app), responseHeaders: http.Header{
				allowOrigin: {app}, allowCredentials: {"true"}, "Access-Control-Allow-Methods": {"GET,PUT,POST,DELETE,PATCH,OPTIONS"}, "Access-Control-Max-Age": {"1728000"},
			}},
			{name: "tuned preflight", method: "OPTIONS", url: "http://tuned.test/", headers: preflightFrom(app), responseHeaders: http.Header{
				allowOrigin: {app}, allowCredentials: nil, "Access-Control-Allow-Methods": {"PUT,REPORT"},
				"Access-Control-Allow-Headers": {"X-One,X-Two"}, "Access-Control-Max-Age": {"0"},
			}},
			{name: "tuned response", url: "http://tuned.test/", headers: []string{"Origin: " + app}, backend: "a",
				responseHeaders: http.Header{allowCredentials: nil, "Access-Control-Expose-Headers": {"X-Total,*"}}},
		}
}

func nginxCORS(t *testing.T, serve serveIngress) {
	const app = "https://app.test"
	objects, exchanges := corsAlike()
	serve(ingressScenario{
		manifests: []string{scriptedService(t, "a")},
		objects: append(objects, ingresses(
			ingressOf{name: "guarded", nginx: map[string]string{"enable-cors": "true", "allowlist-source-range": "192.0.2.0/24"}},
		)...),
		problems: []model.Reason{model.InvalidValue},
	}).check(t, append(exchanges, []exchange{
		crossOrigin("http://listed.test/", "https://a.eu.apps.test", false),
		crossOrigin("http://listed.test/", "http://eu.apps.test", false),
		{name: "every origin gets no credentials", method: "OPTIONS", url: "http://open.test/", headers: preflightFrom(app), responseHeaders: http.Header{
			allowOrigin: {app}, allowCredentials: nil,
			"Access-Control-Allow-Headers": {"DNT,Keep-Alive,User-Agent,X-Requested-With,If-Modified-Since,Cache-Control,Content-Type,Range,Authorization"},
		}},
		{name: "a stranger's preflight", method: "OPTIONS", url: "http://listed.test/", headers: preflightFrom("https://other.test"), responseHeaders: http.Header{allowOrigin: nil}},
		{name: "a refusal can be read", url: "http://guarded.test/", headers: []string{"Origin: " + app}, status: 403, responseHeaders: http.Header{allowOrigin: {app}}},
		{name: "the backend's own header is replaced", url: "http://listed.test/", headers: append(answerHeaders(allowOrigin+": *"), "Origin: "+app),
			backend: "a", responseHeaders: http.Header{allowOrigin: {app}}},
	}...))
}

func higressCORS(t *testing.T, serve serveIngress) {
	objects, exchanges := corsAlike()
	serve(ingressScenario{dialect: model.Higress, backends: []string{"a"}, objects: objects, problems: []model.Reason{model.InvalidValue}}).check(t, append(exchanges, []exchange{
		crossOrigin("http://listed.test/", "http://a.eu.apps.test", true),
		{name: "every origin gets credentials", method: "OPTIONS", url: "http://open.test/", headers: preflightFrom("https://app.test"), responseHeaders: http.Header{
			allowCredentials:               {"true"},
			"Access-Control-Allow-Headers": {"DNT,X-CustomHeader,Keep-Alive,User-Agent,X-Requested-With,If-Modified-Since,Cache-Control,Content-Type,Authorization"},
		}},
		{name: "a stranger's preflight", method: "OPTIONS", url: "http://listed.test/", headers: preflightFrom("https://other.test"), backend: "a", responseHeaders: http.Header{allowOrigin: nil}},
	}...))
}
