package translate_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/render"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

const localModule = "url: 'file:///p.wasm', "

// filtersOf lists the HTTP filters of the first chain for HTTP on a listener, by the last parts of their names.
func filtersOf(result *translate.Result, listener string, keep func(name string) bool) (names []string) {
	for _, l := range result.Listeners(listener) {
		for _, chain := range append(l.FilterChains, l.DefaultFilterChain) {
			var manager hcmv3.HttpConnectionManager
			if len(chain.GetFilters()) == 0 || chain.Filters[0].GetTypedConfig().UnmarshalTo(&manager) != nil {
				continue
			}
			for _, filter := range manager.HttpFilters {
				if keep(filter.Name) {
					names = append(names, filter.Name[strings.LastIndexAny(filter.Name, "/.")+1:])
				}
			}
			return names
		}
	}
	return []string{"no such chain"}
}

func isPlugin(name string) bool { return strings.HasPrefix(name, "plugin/") }

func TestWhichProxiesRunAPlugin(t *testing.T) {
	target := func(kind, name string) string {
		return "targetRefs: [{group: gateway.networking.k8s.io, kind: " + kind + ", name: " + name + "}]"
	}
	gateway := func(id, class string) string {
		return "gateway Gateway " + id + " spec: {gatewayClassName: " + class + ", listeners: [{name: http, port: 80, protocol: HTTP}]}"
	}
	set := parse(t, service("shop/web"), gateway("shop/edge", "ours"), gateway("shop/other", "higress"),
		"gateway GatewayClass ours spec: {controllerName: a.test/b}",
		"extensions WasmPlugin istio-system/everywhere spec: {"+localModule+"}",
		"extensions WasmPlugin istio-system/class spec: {"+localModule+target("GatewayClass", "ours")+"}",
		"extensions WasmPlugin shop/namespace spec: {"+localModule+"match: [{mode: SERVER}]}",
		"extensions WasmPlugin shop/labelled spec: {"+localModule+"selector: {matchLabels: {app: web}}, match: [{mode: CLIENT, ports: [{number: 80}]}]}",
		"extensions WasmPlugin shop/port spec: {"+localModule+"match: [{ports: [{number: 81}]}]}",
		"extensions WasmPlugin shop/target spec: {"+localModule+target("Gateway", "edge")+"}",
		"higress WasmPlugin higress-system/higress spec: {"+localModule+"}",
		"higress WasmPlugin shop/misplaced spec: {"+localModule+"}",
	)
	inbound := model.Proxy{Kind: model.Sidecar, Namespace: "shop", Inbound: "81/http"}
	labelled := model.Proxy{Kind: model.Sidecar, Namespace: "shop", Labels: model.LabelsOf(map[string]string{"app": "web"})}
	for _, c := range []struct {
		proxy          model.Proxy
		listener, want string
	}{
		{model.Proxy{Kind: model.Gateway, Namespace: "shop", Name: "edge"}, "tcp/80", "class everywhere target"},
		{model.Proxy{Kind: model.Gateway, Namespace: "shop", Name: "other"}, "tcp/80", "everywhere higress"},
		{ingressProxy("higress", ""), "tcp/80", "everywhere higress"},
		{ingressProxy("nginx", ""), "tcp/80", "everywhere"},
		{sidecar("bank"), "outbound/80", "everywhere"},
		{sidecar("shop"), "outbound/80", "everywhere"},
		{labelled, "outbound/80", "everywhere labelled"},
		{inbound, "inbound/capture", "everywhere namespace port"},
	} {
		result := build(t, set, c.proxy, model.Options{})
		assertEqual(t, fmt.Sprint(c.proxy, c.proxy.Labels), c.want, strings.Join(filtersOf(result, c.listener, isPlugin), " "))
		if !slices.Contains(problemsOf(result), "WasmPlugin/shop/misplaced metadata.namespace NotAttached") {
			t.Errorf("the problems are %v", result.Problems())
		}
	}
	if problems := problemsOf(build(t, set, model.Proxy{Kind: model.GRPC, Namespace: "bank"}, model.Options{})); !slices.Contains(problems, "WasmPlugin/istio-system/everywhere Unsupported") {
		t.Errorf("a gRPC client has the problems %v", problems)
	}
}

func TestPluginsTakeTheirPlacesAmongFilters(t *testing.T) {
	plugin := func(name string, phase model.PluginPhase, priority int32) model.Object {
		return model.Plugin{Name: name, Module: model.Module{File: "/p.wasm"}, Phase: phase, Priority: priority}
	}
	set, err := model.NewSet(model.Listener{Name: "http", Port: 80}, plugin("a", "", 9), plugin("b", model.PhaseStats, 0), plugin("c", model.PhaseAuthz, 0),
		plugin("d", model.PhaseAuthn, -1), plugin("e", model.PhaseAuthn, 0), model.Plugin{Gateway: "other", Name: "f"})
	if err != nil {
		t.Fatal(err)
	}
	var options model.Options
	for _, position := range []model.FilterPosition{model.PositionAuthorize, model.PositionAuthenticate} {
		config := func(model.HookContext) (proto.Message, error) { return &emptypb.Empty{}, nil }
		options.Hooks.HTTPFilters = append(options.Hooks.HTTPFilters, model.HTTPFilter{Name: string(position), Position: position, Config: config})
	}
	all := filtersOf(build(t, set, model.Proxy{Kind: model.Gateway}, options), "tcp/80", func(string) bool { return true })
	assertEqual(t, "filters", "cors e d authorization authenticate c authorize b a stateful_session router", strings.Join(all, " "))
}

// shownPlugin returns a plugin's extension as the command line prints it.
func shownPlugin(t *testing.T, result *translate.Result) string {
	t.Helper()
	shown, err := render.Result(result)
	if err != nil {
		t.Fatal(err)
	}
	for _, extension := range shown.Extensions {
		if strings.Contains(string(extension), "plugin/") {
			return strings.Join(strings.Fields(string(extension)), "")
		}
	}
	return "no plugin"
}

func TestPluginThatIsNotCarriedOut(t *testing.T) {
	const closed, skipped, absent = `"http_status":503`, `HTTPFault"}`, "no plugin"
	secrets := []string{"core Secret higress-system/keys stringData: {a.b: word}, data: {raw: /w==}", "core Secret other/keys stringData: {a: word}"}
	for spec, c := range map[string]struct{ shown, problem string }{
		localModule + "defaultConfig: {'${secret.keys.a.b}': ['x${secret.keys.a.b}', 1]}": {`{\"${secret.keys.a.b}\":[\"(redacted)\",1]}`, ""},
		localModule + "defaultConfig: {k: '${secret.absent.a}'}":                          {closed, "spec.defaultConfig SecretNotFound"},
		localModule + "defaultConfig: {k: '${secret.keys.a}'}":                            {closed, "spec.defaultConfig InvalidValue"},
		localModule + "defaultConfig: {k: '${secret.keys.raw}'}":                          {closed, "spec.defaultConfig InvalidValue"},
		localModule + "defaultConfig: {k: '${secret.keys.a.b'}":                           {closed, "spec.defaultConfig InvalidValue"},
		localModule + "pluginConfig: {k: '${secret.other/keys.a}'}":                       {closed, "spec.pluginConfig RefNotPermitted"},
		localModule + "pluginConfig: {k: '${secret.absent.a}'}, failStrategy: FAIL_OPEN":  {skipped, "spec.pluginConfig SecretNotFound"},
		localModule + "pluginConfig: {_rules_: [{_match_route_: [a]}]}":                   {closed, "spec.pluginConfig Unsupported"},
		localModule + "defaultConfig: [a]":                                                {closed, "spec.defaultConfig InvalidValue"},
		localModule + "defaultConfg: {a: b}":                                              {closed, "spec.defaultConfg UnreadableField"},
		localModule + "phase: FIRST":                                                      {closed, "spec.phase InvalidValue"},
		localModule + "failStrategy: FAIL_OPN":                                            {closed, "spec.failStrategy InvalidValue"},
		localModule + "vmConfig: {env: [{name: A}, {name: A, valueFrom: HOST}]}":          {closed, "spec.vmConfig.env[1] InvalidValue"},
		localModule + "selector: {}":                                                      {"/p.wasm", "spec.selector UnreadableField"},
		localModule + "matchRule: [{domain: [a.test]}]":                                   {absent, "spec.matchRule UnreadableField"},
		localModule + "matchRules: [{config: {a: b}}]":                                    {absent, "spec.matchRules[0] InvalidValue"},
		localModule + "matchRules: [{domain: ['a*b']}]":                                   {absent, "spec.matchRules[0].domain[0] InvalidValue"},
		localModule + "matchRules: [{domain: [a.test], confg: {}}]":                       {closed, "spec.matchRules[0].confg UnreadableField"},
		localModule + "matchRules: [{ingress: [absent]}]":                                 {"Ingress/higress-system/absent/rule/", "spec.matchRules[0].ingress[0] NotAttached"},
		localModule + "defaultConfigDisable: true":                                        {absent, ""},
		"url: 'https://a.test/p.wasm?token=word'":                                         {closed, "spec.sha256 InvalidValue"},
		"url: 'oci://images.test/p'":                                                      {closed, "spec.url ModuleNotResolved"},
		"url: 'oci://images.test/plugins/mcp-server'":                                     {absent, "spec NotAttached"},
		"url: 'file:///opt/mcp-server/auth.wasm'":                                         {"auth.wasm", ""},
		localModule + "matchRules: [{service: [absent.static]}]":                          {"|absent.static", "spec.matchRules[0].service[0] ServiceNotFound"},
	} {
		t.Run(spec, func(t *testing.T) {
			set := parse(t, append(secrets, ingressOn("root", "/", ""), service("web"), "higress WasmPlugin higress-system/p spec: {"+spec+"}")...)
			result := build(t, set, ingressProxy("edge", model.Higress), model.Options{})
			if shown := shownPlugin(t, result); !strings.Contains(shown, c.shown) || strings.Contains(fmt.Sprint(shown, result.Problems()), "word") {
				t.Errorf("it is shown as %s with the problems %v, want %s", shown, result.Problems(), c.shown)
			}
			assertEqual(t, "problems", c.problem, strings.TrimPrefix(strings.Join(problemsOf(result), "; "), "WasmPlugin/higress-system/p "))
		})
	}
}

func TestRuleAndDestinationAgreeOnADiscoveredPort(t *testing.T) {
	set, err := parse(t,
		"higress WasmPlugin higress-system/p spec: {"+localModule+"matchRules: [{service: ['shop.dc1.consul:3002']}]}",
		`networking Ingress shop (annotations: {higress.io/destination: 'shop.dc1.consul:3002'}) spec: {ingressClassName: higress,
			defaultBackend: {resource: {apiGroup: networking.higress.io, kind: McpBridge, name: default}}}`,
	).With(model.Service{Host: "shop.dc1.consul", Ports: []model.ServicePort{{Port: 3001}}})
	if err != nil {
		t.Fatal(err)
	}
	result := build(t, set, ingressProxy("higress", ""), model.Options{})
	served := result.Routes()[0].VirtualHosts[0].Routes[0]
	assertEqual(t, "cluster", "outbound|3001||shop.dc1.consul", served.GetRoute().GetCluster())
	if shown := shownPlugin(t, result); served.TypedPerFilterConfig["plugin/higress/higress-system/p"] == nil || strings.Contains(shown, "3002") {
		t.Errorf("the route %v escapes the plugin %s", served, shown)
	}
}

func TestModulesAreResolved(t *testing.T) {
	set := parse(t, "higress WasmPlugin higress-system/p spec: {url: 'images.test/p:1', imagePullSecret: pull, imagePullPolicy: Always}")
	digest := strings.Repeat("0", 64)
	byHook := func(module model.Module, err error) (options model.Options) {
		options.Hooks.Module = func(_ model.HookContext, ref model.ModuleRef) (model.Module, error) {
			want := model.ModuleRef{URL: "oci://images.test/p:1", PullPolicy: "Always", PullSecret: model.NewKey(schema.GroupKind{Kind: "Secret"}, "higress-system", "pull")}
			assertEqual(t, "reference", want, ref)
			return module, err
		}
		return options
	}
	for want, options := range map[string]model.Options{
		"/mapped.wasm":          {Plugins: model.PluginOptions{Modules: map[string]model.Module{"oci://images.test/p:1": {File: "/mapped.wasm"}}}},
		"outbound|443|~":        byHook(model.Module{URL: "https://store.test/p", SHA256: digest}, nil),
		"it is being pulled":    byHook(model.Module{}, errors.New("it is being pulled")),
		"64 hexadecimal digits": byHook(model.Module{URL: "https://store.test/p"}, nil),
	} {
		result := build(t, set, ingressProxy("higress", ""), options)
		if got := fmt.Sprint(shownPlugin(t, result), result.Problems()); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBadServicesAndMappingsAreReported(t *testing.T) {
	set := parse(t,
		`bridge McpBridge higress-system/default spec: {registries: [
			{type: static, name: sound, domain: "10.0.0.1:80, [fd00::1]:81", port: 80}, {type: static, name: sound, domain: "10.0.0.2:80", port: 80},
			{type: static, name: a, domain: "10.0.0.1:80,10.0.0.2", port: 80}, {type: dns, name: b, domain: b.test, port: 80, protocol: Dubbo},
			{type: dns, name: c, domain: c.test, port: 80, proxyName: out}, {type: statik, name: d, domain: d.test, port: 80},
			{type: dns, name: e, domain: e.test, port: 80, protcol: HTTPS}, {type: consul, domain: f.test, port: 8500}]}`,
		"bridge McpBridge higress-system/other spec: {}",
		"bridge Http2Rpc higress-system/grpc spec: {grpc: {}}",
		`bridge Http2Rpc higress-system/dubbo spec: {dubbo: {service: a.B, version: "1", methods: [
			{serviceMethod: ../c, httpPath: /a, httpMethods: [GET]}, {serviceMethod: c, httpPath: "/a{b}", httpMethods: [GET]},
			{serviceMethod: c, httpPath: /a, httpMethods: [GET], params: [{paramSource: PATH, paramKey: b, paramType: int}]}]}}`,
	)
	result := build(t, set, sidecar("default"), model.Options{IPFamily: "dual"})
	assertEqual(t, "endpoints", "10.0.0.1:80 [fd00::1]:81", endpointsOf(t, result, "outbound|80||sound.static"))
	problems := problemsOf(result)
	slices.Sort(problems)
	assertEqual(t, "problems", []string{
		"Http2Rpc/higress-system/dubbo spec.dubbo.methods[0].serviceMethod InvalidValue",
		"Http2Rpc/higress-system/dubbo spec.dubbo.methods[1].httpPath InvalidValue",
		"Http2Rpc/higress-system/dubbo spec.dubbo.methods[2].params[0].paramKey InvalidValue",
		"Http2Rpc/higress-system/grpc spec.dubbo Unsupported",
		"McpBridge/higress-system/default spec.registries[1].name Conflict",
		"McpBridge/higress-system/default spec.registries[2].domain InvalidValue",
		"McpBridge/higress-system/default spec.registries[3].protocol UnsupportedProtocol",
		"McpBridge/higress-system/default spec.registries[4].proxyName Unsupported",
		"McpBridge/higress-system/default spec.registries[5].type InvalidValue",
		"McpBridge/higress-system/default spec.registries[6].protcol UnreadableField",
		"McpBridge/higress-system/other metadata.name NotAttached",
	}, problems)
}
