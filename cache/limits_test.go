package cache_test

import (
	"fmt"
	"regexp"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
	"github.com/xdskit/xdskit/translate"
)

// neighbours serve all of the host h0.test, on each kind of proxy.
const neighbours = `
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{name: http, port: 80}]}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: ours}, spec: {controllerName: ` + model.DefaultControllerName + `}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge}, spec: {gatewayClassName: ours,
  listeners: [{name: http, port: 80, protocol: HTTP}, {name: tls, port: 443, protocol: TLS, tls: {mode: Passthrough}}]}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: neighbour}, spec: {parentRefs: [{name: edge}], hostnames: [h0.test], rules: [{backendRefs: [` + webRef + `]}]}}
---
{apiVersion: networking.istio.io/v1, kind: Gateway, metadata: {name: edge}, spec: {servers: [{hosts: ["*"], port: {number: 80, name: http, protocol: HTTP}}]}}
---
{apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: neighbour}, spec: {hosts: [h0.test], gateways: [edge], http: [{route: [` + webDestination + `]}]}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: neighbour}, spec: {ingressClassName: higress,
  rules: [{host: h0.test, http: {paths: [{path: /, pathType: Prefix, backend: ` + webBackend + `}]}}]}}
`

const (
	webRef         = `{name: web, port: 80}`
	webDestination = `{destination: {host: web}, weight: 1}`
	webBackend     = `{service: {name: web, port: {number: 80}}}`
)

// numbered returns n items of a list, in which # counts.
func numbered(n int, item string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
	}
	return strings.Join(items, ", ")
}

func document(apiVersion, kind, metadata, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {%s}, spec: {%s}}\n", apiVersion, kind, metadata, spec)
}

func largeRoute(kind string, hosts int, rule string) string {
	return document("gateway.networking.k8s.io/v1", kind, "name: large", "parentRefs: [{name: edge}], hostnames: ["+numbered(hosts, "h#.test")+"], rules: [{"+rule+"}]")
}

func largeIngress(name, annotations string, paths int) string {
	return document("networking.k8s.io/v1", "Ingress", "name: "+name+", annotations: {"+annotations+"}",
		"ingressClassName: higress, rules: [{host: h0.test, http: {paths: ["+numbered(paths, "{path: /large/#, pathType: Exact, backend: "+webBackend+"}")+"]}}]")
}

func toBridge(destinations, paths int) string {
	annotation := `higress.io/destination: "` + strings.Repeat(`web.default.svc.cluster.local:80\n`, destinations) + `"`
	return strings.ReplaceAll(largeIngress("large", annotation, paths), webBackend, "{resource: {apiGroup: networking.higress.io, kind: McpBridge, name: default}}")
}

func virtualService(name, spec string) string {
	return document("networking.istio.io/v1", "VirtualService", "name: "+name, spec)
}

// Most of these are a few kilobytes, and would be hundreds of megabytes of xDS.
func TestObjectPastALimitIsRefusedQuickly(t *testing.T) {
	var (
		gateway = model.Proxy{Kind: model.Gateway, Namespace: "default", Name: "edge"}
		istio   = model.Proxy{Kind: model.IstioGateway, Namespace: "default", Name: "edge"}
		ingress = model.Proxy{Kind: model.Ingress, Name: "higress"}
		nginx   = model.Proxy{Kind: model.Ingress, Name: "higress", Dialect: model.Nginx}
		sidecar = model.Proxy{Kind: model.Sidecar, Namespace: "default"}

		matches    = "matches: [" + numbered(400, "{path: {value: /large/#}}") + "], "
		aliases    = `nginx.ingress.kubernetes.io/server-alias: "` + numbered(500, "alias#.test") + `"`
		istioRule  = "http: [{match: [" + numbered(400, "{uri: {prefix: /large/#}}") + "], route: [" + numbered(100, webDestination) + "]}]"
		regexField = "large: spec.rules[0].matches[0].path.value"
		tooMany    = "multiply into more than 100000 routes"
	)
	delegates := virtualService("large", "hosts: [h0.test], gateways: [edge], http: [{match: [{uri: {prefix: /large/}}], delegate: {name: d0}}]")
	for i := range 5 {
		delegates += virtualService(fmt.Sprint("d", i), "http: ["+numbered(30, fmt.Sprintf("{delegate: {name: d%d}}", i+1))+"]")
	}
	chain := virtualService("large", "hosts: [h0.test], gateways: [edge], http: [{match: [{uri: {prefix: /large/}}], delegate: {name: d1}}]")
	for i := 1; i <= 1000; i++ {
		chain += virtualService(fmt.Sprint("d", i), fmt.Sprintf("http: [{delegate: {name: d%d}}]", i+1))
	}
	regexRoute := func(pattern string) string {
		return largeRoute("HTTPRoute", 1, "matches: [{path: {type: RegularExpression, value: '"+pattern+"'}}]")
	}
	canaries := largeIngress("main", "", 1)
	for i := range 100 {
		canaries += largeIngress(fmt.Sprint("canary", i), `higress.io/canary: "true", higress.io/canary-weight: "1"`, 1)
	}
	for name, test := range map[string]struct {
		proxy     model.Proxy
		manifests string
		// problem is the start of the line, after the object's kind and namespace, and then a part of its message.
		problem, message string
		// large is the status with which h0.test answers /large/1, or zero if it forwards that.
		large uint32
	}{
		"hosts by matches": {gateway, largeRoute("HTTPRoute", 400, matches+"backendRefs: ["+numbered(100, webRef)+"]"), "large: spec.rules", tooMany, 0},
		"hosts by matches, with a guard": {gateway, largeRoute("HTTPRoute", 400, matches+"filters: [{type: ExternalAuth, externalAuth: {protocol: HTTP, http: {}, backendRef: "+webRef+"}}], backendRefs: ["+webRef+"]"),
			"large: spec.rules", tooMany, 500},
		"matches by backends": {gateway, largeRoute("HTTPRoute", 1, matches+"backendRefs: ["+numbered(1000, webRef)+"]"), "large: spec.rules", tooMany, 500},
		"matches by header edits": {gateway, largeRoute("HTTPRoute", 1, matches+"backendRefs: ["+webRef+"], filters: [{type: RequestHeaderModifier, requestHeaderModifier: {remove: ["+numbered(1000, "x-#")+"]}}]"),
			"large: spec.rules", tooMany, 500},
		"hosts by long header values": {gateway, largeRoute("HTTPRoute", 16, "matches: ["+numbered(64, "{path: {value: /large/#}}")+"], backendRefs: ["+webRef+"], "+
			"filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: ["+numbered(16, "{name: x-#, value: "+strings.Repeat("v", 4000)+"}")+"]}}]"),
			"large: spec.rules", tooMany, 0},
		"certificates for hosts that none lists": {ingress, document("networking.k8s.io/v1", "Ingress", "name: large",
			"ingressClassName: higress, rules: ["+numbered(1000, "{host: unlisted#.test}")+"], tls: ["+numbered(1000, "{hosts: [listed#.test]}")+"]"),
			"large: spec.tls", "only the first 100", 0},
		"gRPC hosts by methods": {gateway, largeRoute("GRPCRoute", 400, "matches: ["+numbered(400, "{method: {service: s#}}")+"], backendRefs: ["+numbered(100, webRef)+"]"), "large: spec.rules", tooMany, 0},
		"TLS hosts by backends": {gateway, largeRoute("TLSRoute", 400, "backendRefs: ["+numbered(400, webRef)+"]"), "large: spec.rules", tooMany, 0},
		"parents": {gateway, document("gateway.networking.k8s.io/v1", "HTTPRoute", "name: large", "parentRefs: ["+numbered(1000, "{name: edge}")+"], hostnames: ["+numbered(100, "a..#")+"]"),
			"large: spec.parentRefs[64]", "only the first 64", 0},
		"paths by aliases":               {nginx, largeIngress("large", aliases, 400), "large: spec.rules", tooMany, 0},
		"paths by aliases, with a guard": {nginx, largeIngress("large", aliases+", nginx.ingress.kubernetes.io/whitelist-source-range: 127.0.0.1", 400), "large: spec.rules", tooMany, 503},
		"paths by destinations":          {ingress, toBridge(1000, 400), "large: spec.rules", tooMany, 0},
		"aliases": {nginx, largeIngress("large", `nginx.ingress.kubernetes.io/server-alias: "`+numbered(1001, "alias#.test")+`"`, 1),
			"large: metadata.annotations.nginx.ingress.kubernetes.io/server-alias", "more than 1000 names", 0},
		"destinations": {ingress, toBridge(1001, 2), "large: metadata.annotations.higress.io/destination", "more than 1000 backends", 503},
		"subnets of one match": {sidecar, virtualService("large", `hosts: ["*.test"], tls: [{route: [`+webDestination+"], match: [{sniHosts: ["+
			numbered(1000, "h#.test")+"], destinationSubnets: ["+numbered(250, "127.0.0.#")+"]}]}]"), "large: spec.tls[0].match[0]", "more than 1000;", 0},
		"canaries": {ingress, canaries + largeIngress("large", `higress.io/canary: "true"`, 1), "large: spec.rules[0].http.paths[0]", "100 canaries", 0},
		"Knative hosts by paths": {ingress, document("networking.internal.knative.dev/v1alpha1", "Ingress", "name: large, annotations: {networking.knative.dev/ingress.class: higress}",
			"rules: [{hosts: ["+numbered(400, "k#.test")+"], http: {paths: ["+numbered(400, "{path: /large/#, splits: [{serviceName: web, servicePort: 80}]}")+"]}}]"), "large: spec.rules", tooMany, 0},
		"Istio hosts by matches": {istio, virtualService("large", "gateways: [edge], hosts: ["+numbered(400, "h#.test")+"], "+istioRule), "large: spec", tooMany, 500},
		"mesh hosts by matches":  {sidecar, virtualService("large", "hosts: [web, "+numbered(400, "h#.test")+"], "+istioRule), "large: spec", tooMany, 500},
		"server names by subnets": {sidecar, virtualService("large", `hosts: ["*.test"], tls: [{route: [`+webDestination+"], match: ["+
			numbered(11, "{sniHosts: ["+numbered(40, "h#.test")+"], destinationSubnets: ["+numbered(25, "127.0.0.#")+"]}")+"]}]"), "large: spec.tls[0].match[10]", "more than 10000", 0},
		"delegates of delegates":       {istio, delegates, "d", "more than 10000 matches", 500},
		"a chain of delegates":         {istio, chain, "d8: spec.http[0].delegate", "nested 8 deep", 500},
		"a long regex":                 {gateway, regexRoute(strings.Repeat("(a|b)", 200_000)), regexField, "longer than 4096 bytes", 0},
		"a regex of repeats":           {gateway, regexRoute(strings.Repeat(`\w{1000}`, 500)), regexField, "more than 10000 instructions", 0},
		"a regex of a repeated repeat": {gateway, regexRoute("/(a{10}){101}"), regexField, "more than 1000", 0},
		"a regex of nested repeats":    {gateway, regexRoute("(((a{1000}){0}){1000}){0}"), regexField, "more than 1000", 0},
	} {
		t.Run(name, func(t *testing.T) {
			set, problems, err := (&manifest.Loader{Stdin: strings.NewReader(neighbours + test.manifests)}).Load("-")
			if err != nil || len(problems) > 0 {
				t.Fatal(err, problems)
			}
			result, statuses := buildUnderCaps(t, set, test.proxy)
			mustReport(t, result, "/default/"+test.problem, test.message)
			host := "h0.test"
			if test.proxy.InMesh() {
				host = "web.default.svc.cluster.local"
			} else {
				mustAnswer(t, result, host, "/other", 0)
			}
			mustAnswer(t, result, host, "/large/1", test.large)
			for _, status := range statuses.All() {
				if status.Object.Name == "large" && status.Route != nil && test.message == tooMany && !meta.IsStatusConditionFalse(status.Route.Parents[0].Conditions, "Accepted") {
					t.Errorf("its status does not tell: %v", status.Route)
				}
			}
		})
	}
}

func TestNeutralRouteIsServedUpToTheLimit(t *testing.T) {
	proxy, large := model.Proxy{Kind: model.Gateway}, model.Route{Name: "large", Hostnames: strings.Split(numbered(100, "h#.test"), ", ")}
	rule := route.Spec{Response: &route.Response{Status: 403}, Filters: route.Filters{ResponseHeaders: &route.HeaderEdits{Remove: strings.Split(numbered(999, "x-#"), ", ")}}}
	large.Rules = []route.Spec{rule}
	result, _ := buildUnderCaps(t, must(model.NewSet(model.Listener{Name: "http", Port: 80}, large)), proxy)
	mustEqual(t, "problems", 0, len(result.Problems()))
	mustAnswer(t, result, "h0.test", "/", 403)

	large.Rules = append(large.Rules, route.Spec{Backends: []route.Backend{{Cluster: cluster.Name{Host: "web", Port: 80}}}})
	result, _ = buildUnderCaps(t, must(model.NewSet(model.Listener{Name: "http", Port: 80}, large)), proxy)
	mustReport(t, result, "large: rules", "more than 100000 routes")
	mustAnswer(t, result, "h0.test", "/", 500)
}

// buildUnderCaps ends the process past either, since a build cannot be stopped and might take all memory.
func buildUnderCaps(t *testing.T, set model.Set, proxy model.Proxy) (*translate.Result, translate.StatusSet) {
	const maxAllocated, maxOutput, maxTime = 300 << 20, 4 << 20, time.Minute
	allocated := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	c, done, before, began := must(cache.New(model.Options{})), make(chan *translate.Result), allocated(), time.Now()
	go func() {
		c.Store(set)
		done <- must(c.Get(proxy))
	}()
	var result *translate.Result
	for result == nil {
		select {
		case result = <-done:
		case <-time.After(10 * time.Millisecond):
		}
		if allocated()-before > maxAllocated || time.Since(began) > maxTime {
			panic(fmt.Sprintf("%s has allocated %d MiB in %v", t.Name(), (allocated()-before)>>20, time.Since(began)))
		}
	}
	t.Logf("%d MiB allocated in %v", (allocated()-before)>>20, time.Since(began))
	for id, resource := range contents(result) {
		if len(resource.Encoded) > maxOutput {
			t.Fatalf("%v has %d bytes", id, len(resource.Encoded))
		}
	}
	return result, c.Statuses()
}

func mustReport(t *testing.T, result *translate.Result, place, message string) {
	t.Helper()
	problems := result.Problems()
	if !slices.ContainsFunc(problems, func(p model.Problem) bool {
		return strings.Contains(p.String(), place) && strings.Contains(p.Message, message)
	}) {
		t.Errorf("no problem at %q says %q: %v", place, message, problems[:min(len(problems), 3)])
	}
}

// mustAnswer takes zero for a request that is forwarded. It looks only at paths.
func mustAnswer(t *testing.T, result *translate.Result, host, path string, want uint32) {
	t.Helper()
	takes := func(r *routev3.Route) bool {
		prefix := r.Match.GetPrefix() + r.Match.GetPathSeparatedPrefix()
		if regex := r.Match.GetSafeRegex().GetRegex(); regex != "" {
			return regexp.MustCompile("^(?:" + regex + ")$").MatchString(path)
		}
		return r.Match.GetPath() == path || prefix != "" && strings.HasPrefix(path, prefix)
	}
	for _, table := range result.Routes() {
		routes := hostFor(table, host).GetRoutes()
		if i := slices.IndexFunc(routes, takes); i >= 0 {
			mustEqual(t, "the answer to "+path, want, routes[i].GetDirectResponse().GetStatus())
			return
		}
	}
	t.Errorf("no route takes %s%s", host, path)
}
