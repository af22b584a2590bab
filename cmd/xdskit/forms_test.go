package main

import (
	"fmt"
	"strings"
	"testing"
)

func manifestOf(apiVersion, kind, metadata, rest string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {%s}, %s}\n---\n", apiVersion, kind, metadata, rest)
}

func ingressManifest(annotations, class, host string) string {
	return manifestOf("networking.k8s.io/v1", "Ingress", "name: shop, annotations: {"+annotations+"}", "spec: {ingressClassName: "+class+", rules: [{host: "+host+
		", http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}]}") + serviceManifest
}

// These are ordinary in what projects publish for their users.
func TestManifestsAsPeopleHaveThem(t *testing.T) {
	const (
		gatewayAPI, istio = "gateway.networking.k8s.io/v1", "networking.istio.io/v1alpha3"
		stdin, web        = "translate -f -", "outbound|80||web.default.svc.cluster.local"
	)
	edge, secure := gatewayManifest("edge", httpListener), gatewayManifest("edge", httpsListener)
	app := routeManifest + serviceManifest
	istioEdge := manifestOf(istio, "Gateway", "name: edge", "spec: {servers: [{port: {number: 81, protocol: HTTP}, hosts: ['*']}, {hosts: ['*']}]}")
	route := func(name, rules string) string {
		return manifestOf(gatewayAPI, "HTTPRoute", "name: "+name, "spec: {parentRefs: [{name: edge}], rules: ["+rules+"]}")
	}
	folder := t.TempDir()
	save(t, folder, "a.yaml", gatewayManifest("edge", "{name: http, port: 81, protocol: HTTP}"))
	save(t, folder, "b.yaml", edge)
	chart := t.TempDir()
	save(t, chart, "gateway.yaml", edge)
	save(t, chart, "values.yaml", "replicas: 2\n")

	runCases(t, []commandCase{
		{"no namespace", edge + app, stdin + " -n shop", outcome{0, "web.shop.svc", ""}},
		{"no endpoints", edge + app, stdin + " -o bootstrap", outcome{0, "web.default.svc.cluster.local", "DNS"}},
		{"a Service elsewhere", edge + routeManifest, stdin, outcome{0, "listeners:", "--assume-refs"}},
		{"a Service assumed", edge + routeManifest, stdin + " --assume-refs", outcome{0, web, ""}},
		{"a Secret elsewhere", secure + app, stdin + " -o json", outcome{0, "{", "--assume-refs"}},
		{"a Secret assumed", secure + app, stdin + " --assume-refs", outcome{0, "https/443/*", ""}},
		{"another controller's class", strings.Replace(edge, "spec: {", "spec: {gatewayClassName: acme, ", 1) + app +
			manifestOf(gatewayAPI, "GatewayClass", "name: acme", "spec: {controllerName: acme.test/gateway}"), stdin, outcome{0, web, ""}},
		{"a route without its Gateway", app, stdin, outcome{2, "", "Gateway/default/edge"}},
		{"two kinds of Gateway", edge + istioEdge, stdin, outcome{2, "", "--gateway default/edge\n  --istio-gateway default/edge"}},
		{"a problem of Istio's Gateway", edge + istioEdge, "check -f -", outcome{1, ": Istio Gateway/default/edge: spec.servers[1]", ""}},
		{"one object in two files", "", "translate -f " + folder, outcome{0, "tcp/80", "a.yaml"}},
		{"no time of creation", edge + serviceManifest + route("b", "{}") + route("a", "{}"), "explain -f - a.test", outcome{0, "HTTPRoute/default/a ", ""}},
		{"an older version", strings.ReplaceAll(edge+routeManifest, "/v1", "/v1beta1") + serviceManifest, stdin, outcome{0, web, ""}},
		{"unrelated kinds and empty documents", edge + "---\n" + app + manifestOf("apps/v1", "Deployment", "name: web", "spec: {replicas: 1}"), stdin, outcome{0, web, ""}},
		{"YAML that is no object", "", "translate -f " + chart, outcome{0, "tcp/80", "values.yaml:1: "}},
		{"a placeholder", ingressManifest("", "nginx", "'shop.<your domain>'"), stdin, outcome{0, "listeners:", "<stdin>:1: Ingress/default/shop: spec.rules[0].host: "}},
		{"a class by annotation", ingressManifest("kubernetes.io/ingress.class: inner", "null", "a.test"), stdin + " --ingress-class inner", outcome{0, web, ""}},
		{"the class higress", ingressManifest("higress.io/timeout: '7'", "higress", "a.test"), stdin, outcome{0, "timeout: 7s", ""}},
		{"another vendor's annotation", ingressManifest("nginx.org/websocket-services: web", "nginx", "a.test"), stdin, outcome{0, "listeners:", "nginx.org/websocket-services: "}},
		{"a short host, no port and no Pods", serviceManifest + manifestOf(istio, "DestinationRule", "name: web", "spec: {host: web, subsets: [{name: v1, labels: {version: v1}}]}") +
			virtualService("{route: [{destination: {host: web, subset: v1}}]}"), "explain -f - --sidecar default web", outcome{0, "outbound|80|v1|web.default.svc.cluster.local", ""}},
		{"a selector on a namespace's name", app + gatewayManifest("edge",
			"{name: http, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {kubernetes.io/metadata.name: default}}}}}"), stdin, outcome{0, web, ""}},
		{"a backend of another group", edge + serviceManifest + route("shop", "{backendRefs: [{group: acme.test, kind: Bucket, name: a}]}, {backendRefs: [{name: web, port: 80}]}"),
			stdin, outcome{0, web, "spec.rules[0].backendRefs[0]"}},
		{"a plugin in an image", ingressManifest("", "higress", "a.test") +
			manifestOf("extensions.higress.io/v1alpha1", "WasmPlugin", "name: p, namespace: higress-system", "spec: {url: 'oci://images.test/p:1', defaultConfig: {a: b}}"),
			stdin, outcome{0, "listeners:", "plugins.modules"}},
	})
}
