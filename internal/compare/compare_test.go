package compare

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/xdskit/xdskit/internal/selfsigned"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

const (
	plain  = "{name: http, port: 80, protocol: HTTP}"
	secure = "{name: https, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: cert}]}}"
)

func document(apiVersion, kind, name, rest string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}\n---\n", apiVersion, kind, name, rest)
}

func gateway(listeners ...string) string {
	return document("gateway.networking.k8s.io/v1", "Gateway", "edge", "spec: {listeners: ["+strings.Join(listeners, ", ")+"]}")
}

func passthrough(hosts ...string) string {
	return gateway("{name: tls, port: 443, protocol: TLS, tls: {mode: Passthrough}}") + document("gateway.networking.k8s.io/v1", "TLSRoute", "db",
		"spec: {parentRefs: [{name: edge}], hostnames: ["+strings.Join(hosts, ".test, ")+".test], rules: [{backendRefs: [{name: db, port: 443}]}]}")
}

func httpRoute(name string, rules ...string) string {
	return document("gateway.networking.k8s.io/v1", "HTTPRoute", name, "spec: {parentRefs: [{name: edge}], rules: ["+strings.Join(rules, ", ")+"]}")
}

func shop(rules ...string) string { return gateway(plain) + httpRoute("shop", rules...) }

func rule(path string, more ...string) string {
	return fmt.Sprintf("{matches: [{path: {value: %s}}], backendRefs: [{name: web, port: 80}], %s}", path, strings.Join(more, ", "))
}

func ruleOnHeader(name, value string) string {
	return fmt.Sprintf("{matches: [{headers: [{name: %s, value: %s}]}], backendRefs: [{name: web, port: 80}]}", name, value)
}

func endpoints(addresses string) string {
	return document("v1", "Service", "web", "spec: {ports: [{port: 80}]}") +
		document("discovery.k8s.io/v1", "EndpointSlice", "web, labels: {kubernetes.io/service-name: web}",
			"addressType: IPv4, ports: [{port: 80}], endpoints: [{addresses: ["+strings.ReplaceAll(addresses, " ", "]}, {addresses: [")+"]}]")
}

func basicAuth(hash, path string) string {
	return document("v1", "Secret", "users", "stringData: {auth: 'ann:{SHA}"+hash+"'}") +
		document("networking.k8s.io/v1", "Ingress", "shop, annotations: {nginx.ingress.kubernetes.io/auth-type: basic, nginx.ingress.kubernetes.io/auth-secret: users}",
			"spec: {ingressClassName: nginx, rules: [{http: {paths: [{path: "+path+", pathType: Exact, backend: {service: {name: web, port: {number: 80}}}}]}}]}")
}

func plugin(token, mode string) string {
	return document("v1", "Secret", "login", "stringData: {token: "+token+"}") +
		document("extensions.istio.io/v1alpha1", "WasmPlugin", "auth", "spec: {url: 'file:///auth.wasm', pluginConfig: {mode: "+mode+", token: '${secret.login.token}'}}")
}

func certificate(t *testing.T) string {
	t.Helper()
	pair, err := selfsigned.New("a.test")
	if err != nil {
		t.Fatal(err)
	}
	return document("v1", "Secret", "cert", fmt.Sprintf("type: kubernetes.io/tls, stringData: {tls.crt: %q, tls.key: %q}", pair.Chain, pair.Key))
}

func build(t *testing.T, manifests string) (model.Proxy, *translate.Result) {
	t.Helper()
	set, problems, err := (&manifest.Loader{Stdin: strings.NewReader(manifests)}).Load("-")
	if err != nil || len(problems) > 0 {
		t.Fatal(problems, err)
	}
	options := model.Options{AssumeRefs: true}
	proxies, err := translate.Proxies(set, options)
	if err != nil || len(proxies) != 1 {
		t.Fatal(proxies, err)
	}
	result, err := translate.Build(set, proxies[0], options)
	if err != nil || len(result.Problems()) > 0 {
		t.Fatal(result.Problems(), err)
	}
	return proxies[0], result
}

func outline(indent string, changes ...Change) string {
	var lines string
	for _, change := range changes {
		parts := slices.DeleteFunc([]string{change.Path, change.Detail}, func(part string) bool { return part == "" })
		lines += "\n" + indent + string(change.Op) + " " + strings.Join(parts, ": ") + outline(indent+"  ", change.Within...)
	}
	return lines
}

func TestResults(t *testing.T) {
	const (
		inHost         = "\n~ route configuration http/80\n  ~ virtual_hosts[*]"
		hash, nextHash = "AAAAAAAAAAAAAAAAAAAAAAAAAAA=", "BBBBBBBBBBBBBBBBBBBBBBBBBBA="
		noEffect       = "\n~ route configuration http/80: only the numbers of rules, or an order that has no effect"
	)
	balanced := func(how string) string {
		return shop(rule("/a")) + endpoints("10.0.0.1") +
			document("networking.istio.io/v1", "DestinationRule", "web", "spec: {host: web, trafficPolicy: {loadBalancer: {simple: "+how+"}}}")
	}
	tests := []struct{ name, before, after, want string }{
		{"nothing", shop(rule("/a")), "# moved\n" + shop(rule("/a")), ""},
		{"an inserted rule", shop(rule("/a"), rule("/b")), shop(rule("/c"), rule("/a"), rule("/b")), inHost + `
    + routes[HTTPRoute/default/shop/rule/0]
      + match: {path_separated_prefix: /c}
      + route: {cluster: outbound|80||web.default.svc.cluster.local, timeout: 0s}`},
		{"a removed rule, and an edit to a renumbered one", shop(rule("/a"), rule("/b")), shop(rule("/b", "timeouts: {request: 3s}")), inHost + `
    - routes[HTTPRoute/default/shop/rule/0]
      - match: {path_separated_prefix: /a}
      - route: {cluster: outbound|80||web.default.svc.cluster.local, timeout: 0s}
    ~ routes[HTTPRoute/default/shop/rule/0]
      ~ route.timeout: 0s -> 3s`},
		{"an edited match", shop(rule("/a")), shop(rule("/b")), inHost + `
    ~ routes[HTTPRoute/default/shop/rule/0]
      ~ match.path_separated_prefix: /a -> /b`},
		{"a renamed object", shop(rule("/a")), gateway(plain) + httpRoute("store", rule("/a")), inHost + `
    ~ routes[HTTPRoute/default/store/rule/0]: renamed from HTTPRoute/default/shop/rule/0`},
		{"an order that matters", shop(ruleOnHeader("a", "x"), ruleOnHeader("b", "x")), shop(ruleOnHeader("b", "x"), ruleOnHeader("a", "x")), inHost + `
    ~ routes[HTTPRoute/default/shop/rule/1]: moved after HTTPRoute/default/shop/rule/0`},
		{"an order of other paths", shop(rule("/a"), rule("/b")), shop(rule("/b"), rule("/a")), noEffect},
		{"an order of one header's values", shop(ruleOnHeader("a", "x"), ruleOnHeader("a", "z")), shop(ruleOnHeader("a", "z"), ruleOnHeader("a", "x")), noEffect},
		{"endpoints", shop(rule("/a")) + endpoints("10.0.0.1 10.0.0.2"), shop(rule("/a")) + endpoints("10.0.0.2 10.0.0.3"), `
~ endpoints of outbound|80||web.default.svc.cluster.local
  - endpoints[0].lb_endpoints[10.0.0.1:80]
  + endpoints[0].lb_endpoints[10.0.0.3:80]`},
		{"a cluster", balanced("RANDOM"), balanced("LEAST_REQUEST"), `
~ cluster outbound|80||web.default.svc.cluster.local
  ~ lb_policy: RANDOM -> LEAST_REQUEST
! replaces its upstream connections`},
		{"another port", shop(rule("/a")), strings.Replace(shop(rule("/a")), "port: 80", "port: 81", 1), `
- listener tcp/80
! drains all its connections
+ listener tcp/81
~ route configuration http/81: renamed from http/80`},
		{"a passed-through host that goes", passthrough("a", "b"), passthrough("a"), `
~ listener tcp/443
  - filter_chains[tcp/443/b.test]
! drains only the connections of filter_chains[tcp/443/b.test]`},
		{"a renewed certificate", gateway(secure) + certificate(t), gateway(secure) + certificate(t), `
~ secret default/cert
  ~ tls_certificate.certificate_chain.inline_string: changed (redacted)
  ~ tls_certificate.private_key.inline_string: changed (redacted)`},
		{"a password beside another change", basicAuth(hash, "/a"), basicAuth(nextHash, "/b"), inHost + `
    ~ routes[Ingress/default/shop/rule/0]
      ~ match.safe_regex.regex: (?:(?:/|%2[fF])+)a -> (?:(?:/|%2[fF])+)b
      ~ typed_per_filter_config.xdskit.basic_auth.filter_context.user:ann: changed (redacted)`},
		{"a plugin's Secret beside another change", gateway(plain) + plugin("one", "lax"), gateway(plain) + plugin("two", "strict"), `
~ extension plugin/istio/default/auth
  ~ typed_config.config.configuration.value.mode: lax -> strict
  ~ typed_config.config.configuration.value.token: changed (redacted)`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			proxy, before := build(t, test.before)
			_, after := build(t, test.after)
			resources, err := Results(proxy, before, after)
			if err != nil {
				t.Fatal(err)
			}
			var got string
			for _, resource := range resources {
				if got += outline("", resource.Change); resource.Impact.Summary != "" {
					got += "\n! " + resource.Impact.Summary
				}
			}
			if got != test.want {
				t.Errorf("got:%s\nwant:%s", got, test.want)
			}
		})
	}
}

func mustParse(t *testing.T, encoded string) *value {
	t.Helper()
	v, err := parse([]byte(strings.ReplaceAll(encoded, "'", `"`)))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestDifferences(t *testing.T) {
	for _, test := range []struct{ name, before, after, want string }{
		{"a filter that passes two", "{'filters': [{'name': 'a'}, {'name': 'b'}, {'name': 'c'}]}", "{'filters': [{'name': 'c'}, {'name': 'a'}, {'name': 'b'}]}",
			"\n~ filters[c]: moved before a"},
		{"a set", "{'domains': ['a', 'b']}", "{'domains': ['c', 'b', 'a']}", "\n+ domains[]: c"},
		{"a list that was empty", "{}", "{'domains': ['a']}", "\n+ domains[]: a"},
		{"a script", `{'code': 'a\nb\nz'}`, `{'code': 'a\nc\nd\nz'}`, "\n~ code\n  - b\n  + c\n  + d"},
		{"a text for a number", "{'a': 1}", "{'a': '1'}", "\n~ a: 1 -> \"1\""},
		{"a terminal's escape", "{}", `{'a': '\u001b[2J'}`, "\n+ a: \"\\x1b[2J\""},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := outline("", differences("", mustParse(t, test.before), mustParse(t, test.after))...); got != test.want {
				t.Errorf("got:%s\nwant:%s", got, test.want)
			}
		})
	}
}

func TestMayShareRequests(t *testing.T) {
	for _, test := range []struct {
		a, b string
		want bool
	}{
		{"'path': '/a'", "'path': '/a/b'", false},
		{"'path': '/a'", "'prefix': '/a/'", false},
		{"'path': '/ab'", "'prefix': '/a'", true},
		{"'path': '/ab'", "'path_separated_prefix': '/a'", false},
		{"'prefix': '/a/b'", "'path_separated_prefix': '/a'", true},
		{"'prefix': '/a'", "'path_separated_prefix': '/ab'", true},
		{"'prefix': '/A', 'case_sensitive': false", "'path': '/a'", true},
		{"'safe_regex': {'regex': '/b.*'}", "'path': '/a'", true},
	} {
		a, b := mustParse(t, "{'match': {"+test.a+"}}"), mustParse(t, "{'match': {"+test.b+"}}")
		if mayShareRequests(a, b) != test.want || mayShareRequests(b, a) != test.want {
			t.Errorf("%s and %s: want %t in either order", test.a, test.b, test.want)
		}
	}
}

func TestListenerImpact(t *testing.T) {
	const a, b, editedB, fallback = "{'name': 'a'}", "{'name': 'b'}", "{'name': 'b', 'filters': []}", ", 'default_filter_chain': {'name': 'c'}"
	listener := func(more string, chains ...string) *value {
		return mustParse(t, "{'filter_chains': ["+strings.Join(chains, ",")+"]"+more+"}")
	}
	all := Impact{WholeListener, "drains all its connections"}
	for name, test := range map[string]struct {
		before, after *value
		want          Impact
	}{
		"a new chain":       {listener("", a), listener("", b, a), Impact{NoConnections, "drains no connection"}},
		"a changed chain":   {listener("", a, b), listener("", a, editedB), Impact{SomeChains, "drains only the connections of filter_chains[b]"}},
		"removed chains":    {listener(fallback, a, b), listener("", a), Impact{SomeChains, "drains only the connections of filter_chains[b], default_filter_chain"}},
		"its only chain":    {listener("", b), listener("", editedB), Impact{WholeListener, all.Summary + ", as no filter chain stays the same"}},
		"a listener filter": {listener("", a), listener(", 'listener_filters': [{}]", a), all},
		"only the default":  {listener(fallback, a), listener(fallback), all},
		"its removal":       {listener("", a), nil, all},
	} {
		if got := listenerImpact(test.before, test.after); got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestProblemsThatOnlyMoveAreNoChange(t *testing.T) {
	at := func(file string, rule int, message string) model.Problem {
		return model.Problem{File: file, Line: 10 + rule, Field: fmt.Sprintf("spec.rules[%d]", rule), Message: message}
	}
	gone, appeared := Problems(
		[]model.Problem{at("old.yaml", 0, "see old.yaml:3"), at("old.yaml", 1, "mended"), at("old.yaml", 3, "twice")},
		[]model.Problem{at("new.yaml", 1, "see new.yaml:5"), at("new.yaml", 2, "twice"), at("new.yaml", 3, "twice")})
	if diff := cmp.Diff([][]model.Problem{{at("old.yaml", 1, "mended")}, {at("new.yaml", 2, "twice")}}, [][]model.Problem{gone, appeared}); diff != "" {
		t.Errorf("gone and appeared (-want +got):\n%s", diff)
	}
}
