package translate_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	endpointv3 "github.com/envoyproxy/go-control-plane/envoy/config/endpoint/v3"
	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
	"github.com/xdskit/xdskit/translate"
	"github.com/xdskit/xdskit/xdstest"
)

// Users' dashboards and hooks hold these names, so -update does not rewrite the record: add to it by hand.
func TestResourceNamesStayAsReleased(t *testing.T) {
	set, _, err := manifest.Load("testdata/names.yaml")
	if err != nil {
		t.Fatal(err)
	}
	certificate := xdstest.TLSSecret(t, "shop", "cert", "shop.test")
	certificate.Data["ca.crt"] = certificate.Data["tls.crt"]
	if set, err = set.With(append(neutralObjects(t), certificate)...); err != nil {
		t.Fatal(err)
	}
	gateway := model.Proxy{Kind: model.Gateway, Namespace: "shop", Name: "edge"}
	scoped := model.Options{Listeners: model.ListenerOptions{ScopedRoutes: true}}
	var lines []string
	for _, c := range []struct {
		title   string
		proxy   model.Proxy
		options model.Options
	}{
		{"gateway", gateway, model.Options{}},
		{"scoped", gateway, scoped},
		{"ingress", ingressProxy("higress", ""), model.Options{}},
		{"istio-gateway", model.Proxy{Kind: model.IstioGateway, Namespace: "shop", Name: "edge", Labels: "istio=edge"}, model.Options{}},
		{"sidecar", model.Proxy{Kind: model.Sidecar, Namespace: "shop", Inbound: "8080/http"}, model.Options{}},
		{"neutral", model.Proxy{Kind: model.Gateway, Name: "plain"}, model.Options{}},
		{"grpc", model.Proxy{Kind: model.GRPC, Namespace: "shop"}, model.Options{}},
	} {
		result := build(t, set, c.proxy, c.options)
		assertEqual(t, "problems of "+c.title, nil, problemsOf(result))
		for _, name := range namesIn(result) {
			if c.title != "scoped" || strings.HasSuffix(name, "/63") {
				lines = append(lines, c.title+" "+name)
			}
		}
	}
	record, err := os.ReadFile("testdata/names.txt")
	if err != nil {
		t.Fatal(err)
	}
	assertEqual(t, "names", strings.Split(strings.TrimSpace(string(record)), "\n"), lines)
}

func neutralObjects(t *testing.T) []model.Object {
	keys := xdstest.TLSSecret(t, "shop", "plain", "plain.test").Data
	return []model.Object{
		model.Listener{Gateway: "plain", Name: "https", Port: 443, Certificates: []listener.KeyPair{{Chain: keys["tls.crt"], Key: keys["tls.key"]}}},
		model.Route{Gateway: "plain", Name: "web", Rules: []route.Spec{{Response: &route.Response{Status: 204}}}},
		model.Plugin{Gateway: "plain", Name: "guard", Module: model.Module{File: "/guard.wasm"}},
	}
}

func namesIn(result *translate.Result) []string {
	var names []string
	for _, typeURL := range result.TypeURLs() {
		for _, resource := range result.Resources(typeURL) {
			names = append(names, typeURL[strings.LastIndexByte(typeURL, '.')+1:]+" "+resource.Name())
		}
	}
	for _, l := range result.Listeners() {
		for _, chain := range l.FilterChains {
			names = append(names, "FilterChain "+chain.Name)
		}
	}
	for _, table := range result.Routes() {
		for _, host := range table.VirtualHosts {
			names = append(names, "VirtualHost "+host.Name)
			for _, route := range host.Routes {
				names = append(names, "Route "+route.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestTypeURLsAreThoseOfTheMessages(t *testing.T) {
	for typeURL, message := range map[string]proto.Message{
		translate.ClusterType:     &clusterv3.Cluster{},
		translate.EndpointType:    &endpointv3.ClusterLoadAssignment{},
		translate.ListenerType:    &listenerv3.Listener{},
		translate.RouteType:       &routev3.RouteConfiguration{},
		translate.ScopedRouteType: &routev3.ScopedRouteConfiguration{},
		translate.SecretType:      &tlsv3.Secret{},
		translate.ExtensionType:   &corev3.TypedExtensionConfig{},
	} {
		assertEqual(t, "type URL", wire.TypeURL(message), typeURL)
	}
}
