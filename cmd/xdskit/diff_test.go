package main

import (
	"strings"
	"testing"
)

// commandCase is a command line and parts of what it prints.
type commandCase struct {
	name, stdin, args string
	want              outcome
}

func runCases(t *testing.T, cases []commandCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var stdout, stderr strings.Builder
			code := run(t.Context(), strings.Fields(c.args), strings.NewReader(c.stdin), &stdout, &stderr)
			if code != c.want.code || !matches(stdout.String(), c.want.stdout) || !matches(stderr.String(), c.want.stderr) {
				t.Errorf("got %+v\nwant %+v", outcome{code, stdout.String(), stderr.String()}, c.want)
			}
		})
	}
}

func TestDiff(t *testing.T) {
	edge, inner := gatewayManifest("edge", httpListener), gatewayManifest("inner", httpListener)
	old := edge + routeManifest + serviceManifest
	t.Chdir(t.TempDir())
	save(t, ".", "old.yaml", old)
	save(t, ".", "empty.yaml", "")
	save(t, ".", "unfinished.yaml", edge+routeManifest)
	balanced := "{apiVersion: networking.istio.io/v1, kind: DestinationRule, metadata: {name: web}, spec: {host: web, trafficPolicy: {loadBalancer: {simple: LEAST_REQUEST}}}}"
	runCases(t, []commandCase{
		{"the same in another order", serviceManifest + routeManifest + edge, "diff old.yaml -", outcome{0, "No difference.\n", ""}},
		{"a proxy that comes", old + inner, "diff old.yaml -", outcome{1, "gateway default/inner\n  + listener tcp/80\n", ""}},
		{"a proxy that goes", old + inner, "diff - old.yaml", outcome{1, "\nClients' connections are drained on 1 listener.\n", ""}},
		{"proxies that change alike", edge + inner, "diff empty.yaml -", outcome{1, "gateway default/edge, gateway default/inner\n", ""}},
		{"only the named proxy", old + inner, "diff old.yaml - --gateway edge", outcome{0, "No difference.", ""}},
		{"a flag for another kind of proxy", old, "diff old.yaml - --dialect higress", outcome{0, "No difference.", ""}},
		{"a cluster", old + balanced, "diff old.yaml - --gateway edge", outcome{1, "No client's connection is drained. Upstream connections are replaced for 1 cluster.\n", ""}},
		{"Envoy's rules are not gRPC's", old + balanced, "diff old.yaml - --grpc default", outcome{1, "LEAST_REQUEST\n\nNo client's connection is drained.\n", ""}},
		{"a sidecar's name table", old + strings.Replace(serviceManifest, "{ports", "{clusterIP: 10.0.0.1, ports", 1), "diff old.yaml - --sidecar default", outcome{1, "name table\n", ""}},
		{"a problem that appears", "", "diff old.yaml unfinished.yaml", outcome{1, "problems\n  + unfinished.yaml:9: HTTPRoute/default/shop: ", "--assume-refs"}},
		{"a problem that goes", "", "diff unfinished.yaml old.yaml", outcome{1, "problems\n  - unfinished.yaml:9: ", "--assume-refs"}},
		{"a problem that stays", routeManifest + edge, "diff unfinished.yaml -", outcome{0, "No difference.", "--assume-refs"}},
		{"--assume-refs", "", "diff old.yaml unfinished.yaml --assume-refs", outcome{0, "No difference.", ""}},

		{"no proxy", routeManifest, "diff empty.yaml -", outcome{2, "", "Gateway/default/edge is not found"}},
		{"one path", "", "diff old.yaml", outcome{2, "", "OLD NEW"}},
		{"standard input twice", "", "diff - -", outcome{2, "", "only one"}},
		{"a missing file", "", "diff old.yaml missing.yaml", outcome{2, "", "missing.yaml"}},
	})
}
