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

func virtualService(rules string) string {
	return "{apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: web}, spec: {hosts: [web], http: [" + rules + "]}}\n"
}

func TestDiffCoversTheMeshAndHiddenRules(t *testing.T) {
	const wide, narrow = "{match: [{uri: {prefix: /a}}], route: [{destination: {host: web}}]}", "{match: [{uri: {prefix: /a/b}}], redirect: {uri: /c}}"
	t.Chdir(t.TempDir())
	save(t, ".", "old.yaml", serviceManifest+virtualService(narrow+", "+wide))
	save(t, ".", "hidden.yaml", serviceManifest+virtualService(wide+", "+narrow))
	runCases(t, []commandCase{
		{"a swap", "", "diff old.yaml hidden.yaml", outcome{1, "  + hidden.yaml:", ""}},
		{"another file", "\n" + serviceManifest + virtualService(wide+", "+narrow), "diff hidden.yaml -", outcome{0, "No difference.", ""}},
	})
}

func TestAFaultOfGRPCFailsATable(t *testing.T) {
	t.Chdir(t.TempDir())
	save(t, ".", "table.yaml", "tests: [{url: web, expect: {backend: web}}]")
	aborted := serviceManifest + virtualService("{fault: {abort: {grpcStatus: UNAVAILABLE, percentage: {value: 100}}}, route: [{destination: {host: web}}]}")
	runCases(t, []commandCase{{"every request", aborted, "test -f - --sidecar default table.yaml", outcome{1, "with the gRPC status 14", ""}}})
}

func TestCheck(t *testing.T) {
	const mistakes = "check -f ../../examples/mistakes"
	sound := gatewayManifest("edge", httpListener) + routeManifest + serviceManifest
	runCases(t, []commandCase{
		{"sound", sound, "check -f -", outcome{0, "No problems in 1 proxy\n", ""}},
		{"every proxy", sound + gatewayManifest("inner", "{name: a, port: 80, protocol: SMTP}"), "check -f -", outcome{1, " in 2 proxies\n", ""}},
		{"the named proxy", sound + gatewayManifest("inner", "{name: a, port: 80, protocol: SMTP}"), "check -f - --gateway edge", outcome{0, "No problems in 1 proxy\n", ""}},
		{"no proxy", serviceManifest, "check -f -", outcome{0, "No problems", "no route was checked"}},
		{"no input", "", "check -f -", outcome{2, "", "no object to check"}},
		{"a rule for some workloads", serviceManifest + virtualService("{match: [{sourceLabels: {app: x}}], route: [{destination: {host: web, subset: v9}}]}"), "check -f -", outcome{1, `a subset "v9"`, ""}},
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
