package main

import "testing"

const migrated = `
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
  annotations:
    nginx.ingress.kubernetes.io/ssl-redirect: "false"
    nginx.ingress.kubernetes.io/cors-allow-origin: https://app.test
    nginx.ingress.kubernetes.io/enable-cors: "true"
    nginx.ingress.kubernetes.io/enable-modsecurity: "true"
    team.example.com/owner: shop
spec:
  ingressClassName: nginx
  defaultBackend: {service: {name: web, port: {number: 80}}}
`

func TestCheck(t *testing.T) {
	const mistakes = "check -f ../../examples/mistakes"
	sound := gatewayManifest("edge", httpListener) + routeManifest + serviceManifest
	runCases(t, []commandCase{
		{"sound", sound, "check -f -", outcome{0, "No problems in 1 proxy\n", ""}},
		{"every proxy", sound + gatewayManifest("inner", "{name: a, port: 80, protocol: SMTP}"), "check -f -", outcome{1, " in 2 proxies\n", ""}},
		{"the named proxy", sound + gatewayManifest("inner", "{name: a, port: 80, protocol: SMTP}"), "check -f - --gateway edge", outcome{0, "No problems in 1 proxy\n", ""}},
		{"no proxy", serviceManifest, "check -f -", outcome{0, "No problems", "no route was checked"}},
		{"a mesh", "", mistakes, outcome{1, "reviews.yaml:17: VirtualService/default/reviews: spec.http[1]: it can never match", ""}},
		{"as JSON", "", mistakes + " -o json", outcome{1, `"reason": "Unreachable"`, ""}},
		{"a threshold that is met", "", mistakes + " --fail-on error", outcome{1, "3 problems", ""}},
		{"no threshold", "", mistakes + " --fail-on never", outcome{0, "3 problems", ""}},
		{"a mistyped threshold", "", mistakes + " --fail-on droped", outcome{2, "", "did you mean dropped?"}},
		{"a migration", migrated, "check -f - --assume-refs", outcome{1, "Annotations of 1 Ingress: 1 carried, 2 approximated, 1 refused\n", ""}},
	})
}

func TestExplainAndTest(t *testing.T) {
	sound := gatewayManifest("edge", httpListener) + routeManifest + serviceManifest
	t.Chdir(t.TempDir())
	save(t, ".", "table.yaml", "tests:\n- {url: 'a.test:81', expect: {refused: true}}\n- {name: open, url: 'a.test:81', expect: {status: 404}}\n")
	runCases(t, []commandCase{
		{"no URL", sound, "explain -f -", outcome{2, "", "name the request's URL"}},
		{"a header without a value", sound, "explain -f - -H X-A a.test", outcome{2, "", "-H takes 'Name: value'"}},
		{"a refusal is no failure", sound, "explain -f - a.test:81", outcome{0, "no listener has port 81", ""}},
		{"a failing table", sound, "test -f - table.yaml", outcome{1, "ok    GET a.test:81\nFAIL  open\n      table.yaml:3: want the status 404, but the connection is refused", ""}},
		{"no table", sound, "test -f - absent.yaml", outcome{2, "", "absent.yaml"}},
	})
}
