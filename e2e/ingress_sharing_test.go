//go:build e2e

package e2e

import (
	"net/http"
	"slices"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

// Each host here has a guarded path, and something beside it that must not lead around the guard.
func TestIngressGuardHoldsOnASharedHost(t *testing.T) {
	t.Parallel()
	guarded := func(more ...string) map[string]string {
		annotations := map[string]string{"allowlist-source-range": "10.0.0.0/8", "ssl-redirect": "false"}
		for pair := range slices.Chunk(more, 2) {
			annotations[pair[0]] = pair[1]
		}
		return annotations
	}
	beside := func(host, path string, annotations map[string]string) []ingressOf {
		return []ingressOf{{name: host}, {name: host + "-admin", host: host + ".test", paths: []string{"ImplementationSpecific " + path + " a"}, nginx: annotations}}
	}
	certified := ingressOf{name: "certified", host: "*", secret: "named"}.object()
	certified.Spec.TLS[0].Hosts = []string{"named.test"}
	all := slices.Concat(
		beside("target", "/admin(/|$)(.*)", guarded("rewrite-target", "/$2$unknown")),
		beside("regex", "/admin/.*", guarded("use-regex", "yes")),
		beside("either", "/private/(?!pub)|/admin", guarded("use-regex", "true")),
		beside("canary", "/admin", guarded("canary", "no")),
		beside("escape", "/@admin:x", guarded()),
		[]ingressOf{
			{name: "any-admin", host: "*", paths: []string{"/admin a"}, nginx: guarded()},
			{name: "older", secret: "named", created: 2020, nginx: guarded()},
			{name: "newer", host: "older.test", created: 2026, nginx: map[string]string{"ssl-passthrough": "true"}},
			{name: "knative", nginx: guarded()},
		})
	const knative = `{apiVersion: networking.internal.knative.dev/v1alpha1, kind: Ingress, metadata: {name: rival, annotations: {networking.knative.dev/ingress.class: edge}},
  spec: {rules: [{hosts: [knative.test], http: {paths: [{path: /admin, splits: [{serviceName: a, servicePort: 80}]}]}}]}}`
	ingressScenario{
		backends:  []string{"a"},
		manifests: []string{knative},
		objects:   append(ingresses(all...), certified, xdstest.TLSSecret(t, "default", "named", "named.test")),
		problems:  append(slices.Repeat([]model.Reason{model.InvalidValue}, 4), model.Conflict, model.Conflict, model.Conflict),
	}.serve(t).check(t, []exchange{
		{url: "http://target.test/admin/x", status: 403},
		{url: "http://regex.test/admin/x", status: 503},
		{url: "http://regex.test/", backend: "a"},
		{url: "http://either.test/admin", status: 503},
		{url: "http://canary.test/admin", status: 503},
		{url: "http://escape.test/%40admin%3ax", status: 403},
		{url: "https://named.test/admin", status: 403},
		{url: "https://named.test/", backend: "a", certificate: "named.test"},
		{url: "https://older.test/", status: 403},
		{url: "http://knative.test/admin", status: 403},
	})
}

func TestIngressDoesAsNginxUnasked(t *testing.T) {
	t.Parallel()
	const idle = `{apiVersion: v1, kind: Service, metadata: {name: idle}, spec: {ports: [{port: 80}]}}`
	login := envoytest.StartBackend(t, "login")
	authority := istioNewAuthority(t)
	p := ingressScenario{
		backends:  []string{"a"},
		manifests: []string{idle},
		config:    map[string]string{"forwarded-host-header": "X-Forwarded-Host"},
		objects: append(ingresses(
			ingressOf{name: "web"},
			ingressOf{name: "next", host: "web.test", paths: []string{"/ idle"}, nginx: map[string]string{"canary": "true", "canary-weight": "100"}},
			ingressOf{name: "optional", secret: "optional", nginx: map[string]string{
				"auth-tls-secret": "optional", "auth-tls-verify-client": "optional", "ssl-redirect": "false", "auth-url": "http://" + login.Address.String(),
			}},
		), authority.secret("optional", "optional.test", true)),
		problems: []model.Reason{model.Unsupported},
	}.serve(t)
	p.check(t, []exchange{
		{name: "a canary without endpoints gets nothing", url: "http://web.test/", backend: "a"},
		{url: "http://unknown.test/healthz"},
		{name: "Knative's probe of an unknown host", url: "http://unknown.test/healthz", headers: []string{"K-Network-Probe: probe"}, status: 404},
		{name: "SPDY", url: "http://web.test/", headers: []string{"Connection: Upgrade", "Upgrade: SPDY/3.1"}, status: 101},
		{url: "http://optional.test/", headers: []string{"ssl-client-verify: SUCCESS"}, backend: "a"},
	})
	hasHeaders(t, "the auth service's", login.Requests()[0].Header, http.Header{"Ssl-Client-Verify": nil})
}
