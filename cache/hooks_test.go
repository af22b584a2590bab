package cache_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	routerv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/router/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/workload"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
	"github.com/xdskit/xdskit/translate"
)

var widgetKind = schema.GroupKind{Group: "example.com", Kind: "Widget"}

// A widget is an embedder's own Go type.
type widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		TargetRefs []gatewayv1.LocalPolicyTargetReference `json:"targetRefs"`
		Value      string                                 `json:"value"`
	} `json:"spec"`
}

func newWidget(name, value string, targetRoutes ...gatewayv1.ObjectName) *widget {
	w := &widget{TypeMeta: metav1.TypeMeta{APIVersion: "example.com/v1", Kind: "Widget"}, ObjectMeta: metav1.ObjectMeta{Namespace: "team-0", Name: name}}
	w.Spec.Value = value
	for _, target := range targetRoutes {
		w.Spec.TargetRefs = append(w.Spec.TargetRefs, gatewayv1.LocalPolicyTargetReference{Group: gatewayv1.GroupName, Kind: "HTTPRoute", Name: target})
	}
	return w
}

// withHooks translates three apps, and any further objects.
func withHooks(hooks model.Hooks, objects ...model.Object) (*cache.Cache, model.Set, *translate.Result) {
	c := must(cache.New(model.Options{Hooks: hooks}))
	set := must(model.NewSet(append(workload.Objects(workload.Hosts, 3), objects...)...))
	c.Store(set)
	return c, set, must(c.Get(workload.Proxy()))
}

// answers says how each app's last route answers: with a status, or else "forward".
func answers(result *translate.Result) string {
	var all []string
	for _, host := range result.Routes("http/8080")[0].VirtualHosts[1:] {
		if response := host.Routes[len(host.Routes)-1].GetDirectResponse(); response != nil {
			all = append(all, fmt.Sprint(response.Status))
		} else {
			all = append(all, "forward")
		}
	}
	return strings.Join(all, " ")
}

func mustFailFor(t *testing.T, result *translate.Result, object string) {
	t.Helper()
	problems := result.Problems()
	other := func(p model.Problem) bool { return p.Reason != model.HookFailed || p.Object.String() != object }
	if len(problems) == 0 || slices.ContainsFunc(problems, other) {
		t.Errorf("want hook failures of %s alone, got %v", object, problems)
	}
}

func TestFailedRouteHookClosesOnlyItsOwnRoutes(t *testing.T) {
	header := func(name, value string) []*corev3.HeaderValueOption {
		return []*corev3.HeaderValueOption{{Header: &corev3.HeaderValue{Key: name, Value: value}}}
	}
	for name, spoil := range map[string]func(*routev3.Route){
		"panic":            func(*routev3.Route) { panic("boom") },
		"rename":           func(r *routev3.Route) { r.Name = "other" },
		"no match":         func(r *routev3.Route) { r.Match = nil },
		"Host header":      func(r *routev3.Route) { r.RequestHeadersToAdd = header("host", "a") },
		"stray percent":    func(r *routev3.Route) { r.RequestHeadersToAdd = header("a", "50% off") },
		"not UTF-8":        func(r *routev3.Route) { r.StatPrefix = "\xff" },
		"negative timeout": func(r *routev3.Route) { r.GetRoute().Timeout.Seconds = -1 },
		"absent filter":    func(r *routev3.Route) { r.TypedPerFilterConfig = map[string]*anypb.Any{"guard": {}} },
		"unknown service": func(r *routev3.Route) {
			r.GetRoute().ClusterSpecifier = &routev3.RouteAction_Cluster{Cluster: "outbound|80||none"}
		},
		"bad regex": func(r *routev3.Route) {
			r.Match.PathSpecifier = &routev3.RouteMatch_SafeRegex{SafeRegex: &matcherv3.RegexMatcher{Regex: "("}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			c, _, result := withHooks(model.Hooks{EditRoute: func(ctx model.HookContext, r *routev3.Route) error {
				if ctx.Sources()[0].Name == "app-1" {
					spoil(r)
				}
				return nil
			}, EditConnectionManager: func(model.HookContext, *hcmv3.HttpConnectionManager) error { return nil }})
			mustEqual(t, "answers", "forward 500 forward", answers(result))
			mustEqual(t, "clusters", 2, len(result.Clusters()))
			mustFailFor(t, result, "HTTPRoute/team-0/app-1")
			status, _ := c.Statuses().Get(result.Problems()[0].Object)
			mustEqual(t, "accepted", false, meta.IsStatusConditionTrue(status.Route.Parents[0].Conditions, "Accepted"))
		})
	}
}

func TestFailedReferenceHookClosesOnlyItsOwnRule(t *testing.T) {
	filtered, backed := workload.Route(workload.Hosts, 1), workload.Route(workload.Hosts, 1)
	filtered.Spec.Rules[1].Filters = []gatewayv1.HTTPRouteFilter{{
		Type: gatewayv1.HTTPRouteFilterExtensionRef, ExtensionRef: &gatewayv1.LocalObjectReference{Group: "example.com", Kind: "Widget", Name: "w"},
	}}
	backed.Spec.Rules[1].BackendRefs[0].Group, backed.Spec.Rules[1].BackendRefs[0].Kind = new(gatewayv1.Group("example.com")), new(gatewayv1.Kind("Widget"))
	giving := func(filters route.Filters) model.CustomKind {
		return model.CustomKind{Filter: func(model.HookContext, model.Key) (route.Filters, error) { return filters, nil }}
	}
	for name, c := range map[string]struct {
		route model.Object
		kind  model.CustomKind
	}{
		"a filter that panics":         {filtered, model.CustomKind{Filter: func(model.HookContext, model.Key) (route.Filters, error) { panic("boom") }}},
		"an invalid filter":            {filtered, giving(route.Filters{Redirect: &route.Redirect{Scheme: "ftp"}})},
		"a filter that is in no chain": {filtered, giving(route.Filters{Configs: []route.FilterConfig{must(route.NewFilterConfig("guard", nil))}})},
		"a backend without a name":     {backed, model.CustomKind{Backend: func(model.HookContext, model.Key, uint16) (cluster.Name, error) { return cluster.Name{}, nil }}},
	} {
		t.Run(name, func(t *testing.T) {
			c.kind.GroupKind = widgetKind
			_, _, result := withHooks(model.Hooks{Kinds: []model.CustomKind{c.kind}}, c.route)
			mustEqual(t, "answers", "forward 500 forward", answers(result))
			mustFailFor(t, result, "HTTPRoute/team-0/app-1")
		})
	}
}

func TestFailedHostAndClusterHooksCloseOnlyTheirOwn(t *testing.T) {
	_, _, result := withHooks(model.Hooks{EditVirtualHost: func(_ model.HookContext, host *routev3.VirtualHost) error {
		if len(host.Routes) > 0 {
			t.Error("the hook sees routes")
		}
		host.Domains[0] = strings.Replace(host.Domains[0], "app-1", "app-2", 1)
		return nil
	}})
	mustEqual(t, "answers", "forward 500 forward", answers(result))
	mustFailFor(t, result, "Gateway/gateways/edge")

	_, _, result = withHooks(model.Hooks{EditCluster: func(ctx model.HookContext, _ *clusterv3.Cluster) error {
		return map[string]error{"app-1": errors.New("no")}[ctx.Sources()[0].Name]
	}})
	mustFailFor(t, result, "Service/team-0/app-1")
	if closed := result.Clusters()[1]; closed.GetType() != clusterv3.Cluster_STATIC || closed.LoadAssignment != nil || len(result.Endpoints()) != 2 {
		t.Errorf("got %v and %d load assignments", closed, len(result.Endpoints()))
	}
}

func TestFailedListenerHooksCloseTheListener(t *testing.T) {
	secure := workload.Gateway()
	secure.Spec.Listeners[0].Protocol = gatewayv1.HTTPSProtocolType
	secure.Spec.Listeners[0].TLS = &gatewayv1.ListenerTLSConfig{CertificateRefs: []gatewayv1.SecretObjectReference{
		{Group: new(gatewayv1.Group("example.com")), Kind: new(gatewayv1.Kind("Widget")), Name: "w"},
	}}
	for name, c := range map[string]struct {
		gateway model.Object
		hooks   model.Hooks
	}{
		"listener": {workload.Gateway(), model.Hooks{EditListener: func(model.HookContext, *listenerv3.Listener) error { panic("boom") }}},
		"connection manager": {workload.Gateway(), model.Hooks{EditConnectionManager: func(_ model.HookContext, m *hcmv3.HttpConnectionManager) error {
			m.HttpFilters = nil
			return nil
		}}},
		"HTTP filter": {workload.Gateway(), model.Hooks{HTTPFilters: []model.HTTPFilter{
			{Name: "guard", Position: model.PositionAuthorize, Config: func(model.HookContext) (proto.Message, error) { return nil, nil }},
		}}},
		"certificate": {secure, model.Hooks{Kinds: []model.CustomKind{
			{GroupKind: widgetKind, Certificate: func(model.HookContext, model.Key) (listener.KeyPair, error) { return listener.KeyPair{}, nil }},
		}}},
	} {
		t.Run(name, func(t *testing.T) {
			translations, _, result := withHooks(c.hooks, c.gateway)
			mustFailFor(t, result, "Gateway/gateways/edge")
			for _, l := range result.Listeners() {
				mustEqual(t, "network filters", 0, len(l.FilterChains[0].Filters))
			}
			status, _ := translations.Statuses().Get(result.Problems()[0].Object)
			mustEqual(t, "programmed", false, meta.IsStatusConditionTrue(status.Gateway.Listeners[0].Conditions, "Programmed"))
		})
	}
}

func TestPolicyEditRerunsOnlyItsTarget(t *testing.T) {
	c, set, _ := withHooks(model.Hooks{
		Kinds: []model.CustomKind{{GroupKind: widgetKind}},
		EditRoute: func(ctx model.HookContext, r *routev3.Route) error {
			for _, policy := range ctx.Policies(widgetKind, ctx.Sources()[0]) {
				r.StatPrefix += must(model.As[widget](policy)).Spec.Value
			}
			return nil
		},
	})
	old := newWidget("z-old", "old", "app-1")
	old.CreationTimestamp = metav1.Unix(1, 0)
	for _, step := range []struct {
		policy model.Object
		want   string
	}{{newWidget("w", "one", "app-1"), "one"}, {newWidget("w", "two", "app-1"), "two"}, {old, "oldtwo"}} {
		set = must(set.With(step.policy))
		got := rebuildsOf(c, func() { c.Store(set) })
		got.Total = 0
		mustEqual(t, "rebuilds", cache.Rebuilds{Routes: 1, VirtualHosts: 1, RouteConfigs: 1}, got)
		mustEqual(t, "the edit", step.want, must(c.Get(workload.Proxy())).Routes()[0].VirtualHosts[2].Routes[0].StatPrefix)
	}
}

func TestLoweredObjectsServeAndTheirProblemsAreTheOwners(t *testing.T) {
	hooks := model.Hooks{Kinds: []model.CustomKind{{GroupKind: widgetKind, Lower: func(model.HookContext, model.Object) ([]model.Object, error) {
		return []model.Object{workload.Route(workload.Hosts, 3), model.Listener{Gateway: "own", Name: "http", Port: 80}}, nil
	}}}}
	c, set, result := withHooks(hooks, model.Located{Object: newWidget("w", ""), Origin: &model.Origin{File: "w.yaml", Line: 4}})
	mustEqual(t, "answers", "forward forward forward 500", answers(result))
	want := "w.yaml:4: Widget/team-0/w: as HTTPRoute/team-0/app-3: spec.rules[0].backendRefs[0]: Service/team-0/app-3 is not found"
	if got := result.Problems()[0].String(); !strings.HasPrefix(got, want) {
		t.Errorf("the problem is %s", got)
	}
	mustEqual(t, "statuses", 5, len(c.Statuses().All()))
	mustEqual(t, "proxies", []model.Proxy{{Kind: model.Gateway, Name: "own"}, workload.Proxy()}, must(translate.Proxies(set, model.Options{Hooks: hooks})))
}

func TestHTTPFiltersAreInOrderOfPosition(t *testing.T) {
	config := func(model.HookContext) (proto.Message, error) { return &routerv3.Router{}, nil }
	_, _, result := withHooks(model.Hooks{HTTPFilters: []model.HTTPFilter{
		{Name: "c", Position: model.PositionTransform, Config: config},
		{Name: "b", Position: model.PositionAuthenticate, Config: config},
		{Name: "a", Position: model.PositionAuthenticate, Config: config},
	}})
	var got []string
	for _, filter := range must(result.Listeners()[0].FilterChains[0].Filters[0].GetTypedConfig().UnmarshalNew()).(*hcmv3.HttpConnectionManager).HttpFilters {
		got = append(got, filter.Name)
	}
	mustEqual(t, "filters", []string{"envoy.filters.http.cors", "xdskit.authorization", "b", "a", "c", "envoy.filters.http.stateful_session", "envoy.filters.http.router"}, got)
}

func TestAddedResources(t *testing.T) {
	adding := func(name string, message func() proto.Message) *translate.Result {
		_, _, result := withHooks(model.Hooks{Resources: func(model.HookContext) ([]model.ExtraResource, error) {
			return []model.ExtraResource{{Name: name, Message: message()}}, nil
		}})
		return result
	}
	mustFailFor(t, adding("tcp/8080", func() proto.Message { return &listenerv3.Listener{Name: "tcp/8080"} }), "Gateway/gateways/edge")
	mustFailFor(t, adding("a", func() proto.Message { return &clusterv3.Cluster{Name: "b"} }), "Gateway/gateways/edge")

	// anypb.New orders a map's entries at random.
	versions := map[string]bool{}
	for range 10 {
		result := adding("settings", func() proto.Message {
			fields := must(structpb.NewStruct(map[string]any{"a": 1, "b": 2, "c": 3, "d": 4}))
			return &corev3.TypedExtensionConfig{Name: "settings", TypedConfig: must(anypb.New(must(anypb.New(fields))))}
		})
		versions[result.Resources("type.googleapis.com/envoy.config.core.v3.TypedExtensionConfig")[0].Version()] = true
	}
	mustEqual(t, "distinct versions", 1, len(versions))
}

func TestPolicyFaultsAreReportedAtThePolicy(t *testing.T) {
	hooks := model.Hooks{
		Kinds: []model.CustomKind{{GroupKind: widgetKind}},
		EditRoute: func(ctx model.HookContext, _ *routev3.Route) (err error) {
			for _, policy := range ctx.Policies(widgetKind, ctx.Sources()[0]) {
				_, err = model.As[widget](policy)
			}
			return err
		},
	}
	mistyped := &unstructured.Unstructured{Object: must(runtime.DefaultUnstructuredConverter.ToUnstructured(newWidget("mistyped", "", "app-1")))}
	mistyped.Object["spec"].(map[string]any)["valeu"] = "a"
	listed := mistyped.DeepCopy()
	listed.SetName("listed")
	listed.Object["spec"] = map[string]any{"targetRef": []any{}}
	_, _, result := withHooks(hooks, mistyped, listed, newWidget("lost", "", "no-such-route"))
	mustEqual(t, "answers", "forward 500 forward", answers(result))
	var got []string
	for _, problem := range result.Problems()[2:] { // after those of the two rules
		got = append(got, fmt.Sprint(problem.Object, " ", problem.Field, " ", problem.Reason))
	}
	mustEqual(t, "problems", []string{"Widget/team-0/listed spec UnreadableField", "Widget/team-0/lost spec NotAttached", "Widget/team-0/mistyped spec.valeu UnreadableField"}, got)
}
