//go:build e2e

package e2e

import (
	"net/http"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/model"
)

func headerAnnotationTests() []annotationTest {
	return []annotationTest{
		{"nginx headers", []string{"custom-headers"}, nginxCustomHeaders},
		{"higress headers", []string{
			"request-header-control-add", "request-header-control-update", "request-header-control-remove",
			"response-header-control-add", "response-header-control-update", "response-header-control-remove",
		}, higressHeaderControls},
	}
}

func nginxCustomHeaders(t *testing.T, serve serveIngress) {
	const awkward = "100% $host %REQ(host)%"
	listed := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "headers"},
		Data:       map[string]string{"X-Frame-Options": "DENY", "X-Text": awkward, "X-Unlisted": "1"},
	}
	set := http.Header{"X-Frame-Options": {"DENY"}, "X-Text": {awkward}, "X-Unlisted": nil}
	serve(ingressScenario{
		manifests: []string{scriptedService(t, "a")},
		config:    map[string]string{"global-allowed-response-headers": "x-frame-options,X-Text"},
		objects: append(ingresses(
			ingressOf{name: "custom", nginx: map[string]string{"custom-headers": "default/headers"}},
			ingressOf{name: "neighbour", host: "custom.test", paths: []string{"/other a"}},
			ingressOf{name: "guarded", nginx: map[string]string{"custom-headers": "headers", "allowlist-source-range": "192.0.2.0/24"}},
			ingressOf{name: "moved", nginx: map[string]string{"custom-headers": "headers", "permanent-redirect": "https://new.test/"}},
		), listed),
		problems: []model.Reason{model.RefNotPermitted, model.RefNotPermitted, model.RefNotPermitted},
	}).check(t, []exchange{
		{url: "http://custom.test/", headers: answerHeaders("X-Frame-Options: SAMEORIGIN"), backend: "a", responseHeaders: set},
		{url: "http://custom.test/other", backend: "a", responseHeaders: http.Header{"X-Frame-Options": nil}},
		{url: "http://guarded.test/", status: 403, responseHeaders: set},
		{url: "http://moved.test/", status: 301, location: "https://new.test/", responseHeaders: set},
	})
}

func higressHeaderControls(t *testing.T, serve serveIngress) {
	controls := func(side string) map[string]string {
		return map[string]string{
			side + "-header-control-add":    "X-Added two words\n\n  X-Quoted \"100% $1\"\nSet-Cookie c=3",
			side + "-header-control-update": "'X-Set' new\nX-New 1",
			side + "-header-control-remove": "X-Gone, x-gone-too",
		}
	}
	before := []string{"X-Added: old", "X-Set: old", "X-Set: older", "X-Gone: 1", "X-Gone-Too: 1", "Set-Cookie: a=1", "Set-Cookie: b=2"}
	after := http.Header{
		"X-Added": {"old", "two words"}, "X-Quoted": {"100% $1"}, "X-Set": {"new"}, "X-New": {"1"}, "X-Gone": nil, "X-Gone-Too": nil, "Set-Cookie": {"a=1", "b=2", "c=3"},
	}
	serve(ingressScenario{
		dialect:   model.Higress,
		manifests: []string{scriptedService(t, "a")},
		objects: ingresses(
			ingressOf{name: "request", higress: controls("request")},
			ingressOf{name: "response", higress: controls("response")},
			ingressOf{name: "format", higress: map[string]string{"request-header-control-add": "X-Client %DOWNSTREAM_REMOTE_ADDRESS%"}},
		),
		problems: []model.Reason{model.Unsupported},
	}).check(t, []exchange{
		{url: "http://request.test/", headers: before, backend: "a", backendHeaders: after, responseHeaders: http.Header{"X-New": nil}},
		{url: "http://response.test/", headers: answerHeaders(before...), backend: "a", responseHeaders: after, backendHeaders: http.Header{"X-New": nil}},
		{url: "http://format.test/", backend: "a", backendHeaders: http.Header{"X-Client": {"%DOWNSTREAM_REMOTE_ADDRESS%"}}},
	})
}
