package generate

import (
	"errors"
	"strconv"
	"strings"
	"time"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	limitv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/local_ratelimit/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// Both of the embedder's kinds have one word for a setting. Some make hooks fail.
var (
	policyKind = schema.GroupKind{Group: "example.com", Kind: "Policy"}
	customKind = schema.GroupKind{Group: "example.com", Kind: "Custom"}
)

func (g Generator) foreign(kind schema.GroupKind, name string, spec map[string]any) model.Object {
	spec["value"] = pick(g, "red", "red", "red", "blue", "blue", "blue", "odd", "fail", "panic")
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": kind.Group + "/v1",
		"kind":       kind.Kind,
		"metadata":   map[string]any{"namespace": g.namespaceName(), "name": name},
		"spec":       spec,
	}}
}

func (g Generator) foreignPolicy() model.Object {
	target := pick(g,
		map[string]any{"group": gatewayv1.GroupName, "kind": "Gateway", "name": "edge"},
		map[string]any{"group": gatewayv1.GroupName, "kind": "HTTPRoute", "name": pick(g, "r1", "r2")},
		map[string]any{"kind": "Service", "name": g.serviceName()})
	return g.foreign(policyKind, pick(g, "p1", "p2", "p3"), map[string]any{"targetRef": target})
}

// custom serves as a backend, a filter and a certificate.
func (g Generator) custom() model.Object {
	return g.foreign(customKind, g.serviceName(), map[string]any{})
}

type written struct {
	Spec struct {
		Value     string
		TargetRef *gatewayv1.ParentReference
	}
}

// valueOf joins the settings of some objects.
func valueOf(ctx model.HookContext, objects ...model.Object) (string, error) {
	var values []string
	for _, object := range objects {
		read, err := model.As[written](object)
		if err != nil {
			return "", err
		}
		switch read.Spec.Value {
		case "fail":
			return "", errors.New("told to fail")
		case "panic":
			panic("told to panic")
		case "odd":
			ctx.Report(model.Problem{Message: object.GetName() + " is odd"})
		}
		values = append(values, read.Spec.Value)
	}
	return strings.Join(values, "-"), nil
}

func attachedValue(ctx model.HookContext) (string, error) {
	var policies []model.Object
	for _, source := range ctx.Sources() {
		policies = append(policies, ctx.Policies(policyKind, source)...)
	}
	value, err := valueOf(ctx, policies...)
	return ctx.Proxy().Namespace + "-" + value, err
}

func editWith[M proto.Message](set func(M, string)) func(model.HookContext, M) error {
	return func(ctx model.HookContext, message M) error {
		value, err := attachedValue(ctx)
		set(message, value)
		return err
	}
}

// Hooks returns some of every kind of hook. What each gives depends on generated objects.
func (g Generator) Hooks() model.Hooks {
	tag := func(value string) []*corev3.HeaderValueOption {
		return []*corev3.HeaderValueOption{{Header: &corev3.HeaderValue{Key: "x-policy", Value: value}}}
	}
	hooks := model.Hooks{
		Kinds:     []model.CustomKind{{GroupKind: policyKind}, customHooks()},
		Resources: listCustoms,
		HTTPFilters: []model.HTTPFilter{{Name: "limit", Position: model.PositionLimit, Disabled: true, Config: func(ctx model.HookContext) (proto.Message, error) {
			usable := ctx.UseCluster(cluster.Name{Host: "api.internal", Port: 80}) == nil
			return &limitv3.LocalRateLimit{StatPrefix: strconv.FormatBool(usable)}, nil
		}}},
	}
	for _, add := range []func(){
		func() {
			hooks.EditRoute = editWith(func(r *routev3.Route, v string) { r.ResponseHeadersToAdd = tag(v) })
		},
		func() {
			hooks.EditVirtualHost = editWith(func(h *routev3.VirtualHost, v string) { h.ResponseHeadersToAdd = tag(v) })
		},
		func() { hooks.EditCluster = editWith(func(c *clusterv3.Cluster, v string) { c.AltStatName = v }) },
		func() {
			hooks.EditConnectionManager = editWith(func(m *hcmv3.HttpConnectionManager, v string) { m.Via = v })
		},
		func() { hooks.EditListener = editWith(func(l *listenerv3.Listener, v string) { l.StatPrefix = v }) },
	} {
		if g.oneIn(2) {
			add()
		}
	}
	return hooks
}

func customHooks() model.CustomKind {
	// Objects of one name in two namespaces lower to the same service, and so conflict.
	hostOf := func(name string) string { return name + ".internal" }
	return model.CustomKind{
		GroupKind: customKind,
		Lower: func(ctx model.HookContext, object model.Object) ([]model.Object, error) {
			value, err := valueOf(ctx, object)
			endpoints := []endpoint.Endpoint{{Address: "127.0.2.1", Locality: endpoint.Locality{Zone: value}}, {Address: "no address"}}
			return []model.Object{model.Service{Host: hostOf(object.GetName()), Ports: []model.ServicePort{{Port: 80, Endpoints: endpoints}}}}, err
		},
		Backend: func(ctx model.HookContext, ref model.Key, port uint16) (cluster.Name, error) {
			_, err := valueOf(ctx, ctx.Get(ref))
			return cluster.Name{Host: hostOf(ref.Name), Port: port}, err
		},
		Filter: func(ctx model.HookContext, ref model.Key) (route.Filters, error) {
			value, err := valueOf(ctx, ctx.Get(ref))
			if err != nil {
				return route.Filters{}, err
			}
			config, err := route.NewFilterConfig("limit", &limitv3.LocalRateLimit{
				StatPrefix: value, TokenBucket: &typev3.TokenBucket{MaxTokens: 1, FillInterval: durationpb.New(time.Second)},
			})
			return route.Filters{Configs: []route.FilterConfig{config}}, err
		},
		Certificate: func(ctx model.HookContext, ref model.Key) (listener.KeyPair, error) {
			value, err := valueOf(ctx, ctx.Get(ref))
			return keyPairs()[len(value)%2], err
		},
	}
}

func listCustoms(ctx model.HookContext) ([]model.ExtraResource, error) {
	var resources []model.ExtraResource
	for _, object := range ctx.List(customKind) {
		name := object.GetNamespace() + "-" + object.GetName()
		value, err := valueOf(ctx, object)
		if err != nil {
			return nil, err
		}
		resources = append(resources, model.ExtraResource{Name: name, Message: &clusterv3.Cluster{Name: name, AltStatName: value}})
	}
	return resources, nil
}
