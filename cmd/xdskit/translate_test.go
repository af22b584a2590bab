package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/selfsigned"
)

const (
	routeManifest = `apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
    - backendRefs: [{name: web, port: 80}]
---
`
	serviceManifest = "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}\n---\n"
	httpListener    = "{name: http, port: 80, protocol: HTTP}"
	httpsListener   = "{name: https, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: cert}]}}"
)

func gatewayManifest(name, listener string) string {
	return fmt.Sprintf("{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: %s}, spec: {listeners: [%s]}}\n---\n", name, listener)
}

type outcome struct {
	code           int
	stdout, stderr string
}

func runTranslate(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	code := run(t.Context(), append([]string{"translate"}, args...), strings.NewReader(stdin), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

// matches reports whether text holds want, or is empty if want is.
func matches(text, want string) bool {
	return strings.Contains(text, want) && (want != "" || text == "")
}

func TestTranslate(t *testing.T) {
	edge := gatewayManifest("edge", httpListener)
	noService := routeManifest + edge
	whole := noService + serviceManifest
	two := whole + gatewayManifest("inner", "{name: http, port: 81, protocol: HTTP}")

	dir := t.TempDir()
	t.Chdir(dir)
	for name, text := range map[string]string{
		"app.yaml":        noService,
		"service.yaml":    serviceManifest,
		"broken.yaml":     "kind: Service\nmetadata: a: b\n",
		"config.yaml":     "clusterDomain: corp.test\n",
		"bad-config.yaml": "backends:\n  discovery: magic\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}

	tests := []struct {
		name, stdin, args string
		want              outcome
	}{
		{"YAML by default", whole, "-f -", outcome{0, "listeners:\n  - name: tcp/80\n", ""}},
		{"JSON", whole, "-f - -o json", outcome{0, `"name": "tcp/80"`, ""}},
		{"statuses of every Gateway", two, "-f - -o status", outcome{0, "object: Gateway/default/inner", ""}},
		{"a bootstrap without endpoints uses DNS", whole, "-f - -o bootstrap", outcome{0, `"STRICT_DNS"`, "resolved by DNS"}},
		{"a bootstrap with --resolve", noService, "-f - -o bootstrap --resolve web:80=127.0.0.1:3000", outcome{0, `"port_value": 3000`, ""}},
		{"a --resolve that nothing uses", whole, "-f - --resolve wbe:80=127.0.0.1", outcome{0, "clusters:", "no route of this proxy uses wbe.default.svc.cluster.local:80"}},
		{"a --resolve with a mistyped address", whole, "-f - --resolve web:80=10.0.0.256", outcome{2, "", "is not an IP address"}},
		{"--admin", edge, "-f - -o bootstrap --admin 127.0.0.1:9901", outcome{0, `"port_value": 9901`, ""}},
		{"paths that a shell expanded", "", "-f app.yaml service.yaml", outcome{0, "outbound|80||web.default", ""}},
		{"-n", whole, "-f - -n shop --gateway edge", outcome{0, "outbound|80||web.shop.svc", ""}},
		{"--gateway", two, "-f - --gateway default/inner", outcome{0, "tcp/81", ""}},
		{"--config", whole, "-f - --config config.yaml", outcome{0, "web.default.svc.corp.test", ""}},
		{"--assume-refs", noService, "-f - --assume-refs", outcome{0, "outbound|80||web.default", ""}},
		{
			"an assumed Secret has a stand-in", gatewayManifest("edge", httpsListener), "-f - --assume-refs -o bootstrap",
			outcome{0, "PRIVATE KEY", "the secret default/cert is only assumed"},
		},
		{"a problem has file and line", "", "-f app.yaml", outcome{0, "status: 500", "app.yaml:7: HTTPRoute/default/shop: spec.rules[0].backendRefs[0]: "}},
		{"a missing reference names the flags", noService, "-f -", outcome{0, "status: 500", "note: --assume-refs"}},
		{"a listener that waits for a route", gatewayManifest("edge", "{name: dns, port: 53, protocol: UDP}"), "-f -", outcome{0, "listeners: []", "has no listener"}},

		{"empty input", "", "-f -", outcome{2, "", "holds no object"}},
		{"several proxies", two, "-f -", outcome{2, "", "\n  --gateway default/edge\n  --gateway default/inner\n"}},
		{"an unknown proxy", whole, "-f - --gateway a/b", outcome{2, "", "no gateway a/b; choose one of:\n  --gateway default/edge"}},
		{"no proxy", routeManifest, "-f -", outcome{2, "", "the input has no Gateway"}},
		{"no input", "", "", outcome{2, "", "-f PATH"}},
		{"a missing file", "", "-f missing.yaml", outcome{2, "", "missing.yaml"}},
		{"unreadable YAML", "", "-f broken.yaml", outcome{2, "", "broken.yaml:2: "}},
		{"a bad option", whole, "-f - --config bad-config.yaml", outcome{2, "", "bad-config.yaml:2: invalid options: backends.discovery"}},
		{"a bad format", whole, "-f - -o xml", outcome{2, "", "--output xml: use yaml, json, bootstrap or status"}},
		{"a bad namespace", whole, "-f - -n a/b", outcome{2, "", "--namespace"}},
		{"a bad --resolve", whole, "-f - --resolve web", outcome{2, "", "--resolve web: "}},
		{"--admin without a bootstrap", whole, "-f - --admin 127.0.0.1:9901", outcome{2, "", "needs -o bootstrap"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := runTranslate(t, test.stdin, strings.Fields(test.args)...)
			if got.code != test.want.code || !matches(got.stdout, test.want.stdout) || !matches(got.stderr, test.want.stderr) {
				t.Errorf("got %+v\nwant %+v", got, test.want)
			}
		})
	}
}

func TestOnlyABootstrapHoldsThePrivateKey(t *testing.T) {
	pair, err := selfsigned.New("a.test")
	if err != nil {
		t.Fatal(err)
	}
	input := gatewayManifest("edge", httpsListener) + fmt.Sprintf(
		"{apiVersion: v1, kind: Secret, type: kubernetes.io/tls, metadata: {name: cert}, stringData: {tls.crt: %q, tls.key: %q}}", pair.Chain, pair.Key)
	keyLine, encodedKey := strings.Split(string(pair.Key), "\n")[1], base64.StdEncoding.EncodeToString(pair.Key)
	for _, format := range []string{"yaml", "json", "status", "bootstrap"} {
		got := runTranslate(t, input, "-f", "-", "-o", format)
		holdsKey := strings.Contains(got.stdout, keyLine) || strings.Contains(got.stdout, encodedKey)
		if got.code != 0 || got.stderr != "" || holdsKey != (format == "bootstrap") {
			t.Errorf("-o %s exits %d with %q, and holds the key: %t", format, got.code, got.stderr, holdsKey)
		}
		if isJSON := json.Valid([]byte(got.stdout)); isJSON != (format == "json" || format == "bootstrap") {
			t.Errorf("-o %s is JSON: %t", format, isJSON)
		}
	}
}
