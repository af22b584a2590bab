package bootstrap_test

import (
	"errors"
	"net/netip"
	"strings"
	"testing"

	bootstrapv3 "github.com/envoyproxy/go-control-plane/envoy/config/bootstrap/v3"
	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/selfsigned"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
	"github.com/xdskit/xdskit/xdstest"
)

// translated returns a result that has the secret default/cert, and only assumes default/missing.
func translated(t *testing.T) *translate.Result {
	t.Helper()
	set, _, loadErr := manifest.Load("../testdata/sensitive-to-options.yaml")
	set, addErr := set.With(xdstest.TLSSecret(t, "default", "cert"))
	result, err := translate.Build(set, model.Proxy{Kind: model.Gateway, Namespace: "default", Name: "edge"}, model.Options{AssumeRefs: true})
	if err := errors.Join(loadErr, addErr, err); err != nil {
		t.Fatal(err)
	}
	return result
}

func static(t *testing.T, result *translate.Result, admin netip.AddrPort) *bootstrapv3.Bootstrap {
	t.Helper()
	built, err := bootstrap.Static(result, bootstrap.StaticOptions{
		Admin:   admin,
		StandIn: func(string) (listener.KeyPair, error) { return selfsigned.New() },
	})
	if err := errors.Join(err, built.ValidateAll()); err != nil {
		t.Fatal(err)
	}
	return built
}

func TestStaticNeedsNoServer(t *testing.T) {
	result := translated(t)
	built := static(t, result, netip.AddrPort{})
	if text := protojson.Format(built); strings.Contains(text, `"ads"`) {
		t.Errorf("something still comes from a server:\n%s", text)
	}

	resources := built.StaticResources
	web := resources.Clusters[len(resources.Clusters)-1]
	if diff := cmp.Diff(result.Endpoints(web.Name)[0], web.LoadAssignment, protocmp.Transform()); diff != "" || web.GetType() != clusterv3.Cluster_STATIC {
		t.Errorf("the cluster is %s, with endpoints (-want +got):\n%s", web.GetType(), diff)
	}

	manager, routes := &hcmv3.HttpConnectionManager{}, result.Routes()[0]
	if err := resources.Listeners[0].FilterChains[0].Filters[0].GetTypedConfig().UnmarshalTo(manager); err != nil {
		t.Fatal(err)
	}
	routes.ValidateClusters = wrapperspb.Bool(false)
	if diff := cmp.Diff(routes, manager.GetRouteConfig(), protocmp.Transform()); diff != "" {
		t.Errorf("routes (-want +got):\n%s", diff)
	}

	var secrets []string
	for _, secret := range resources.Secrets {
		secrets = append(secrets, secret.Name)
	}
	if diff := cmp.Diff([]string{"default/cert", "default/missing"}, secrets); diff != "" {
		t.Errorf("secrets (-want +got):\n%s", diff)
	}
}

func TestStaticRaisesTheRegexLimit(t *testing.T) {
	runtime := static(t, nil, netip.AddrPort{}).LayeredRuntime.Layers[0].GetStaticLayer()
	if got := runtime.Fields["re2.max_program_size.error_level"].GetNumberValue(); got != check.MaxRegexProgramSize {
		t.Errorf("the limit is %v", got)
	}
}

func TestAdminOpensOnlyOnRequest(t *testing.T) {
	if admin := static(t, nil, netip.AddrPort{}).Admin; admin != nil {
		t.Errorf("got %v without asking", admin)
	}
	socket := static(t, nil, netip.MustParseAddrPort("[::1]:9901")).Admin.GetAddress().GetSocketAddress()
	if socket.GetAddress() != "::1" || socket.GetPortValue() != 9901 {
		t.Errorf("got %v, want [::1]:9901", socket)
	}
}

func TestAssumedSecretNeedsASoundStandIn(t *testing.T) {
	for name, options := range map[string]bootstrap.StaticOptions{
		"none":    {},
		"failing": {StandIn: func(string) (listener.KeyPair, error) { return listener.KeyPair{}, errors.New("no key") }},
		"empty":   {StandIn: func(string) (listener.KeyPair, error) { return listener.KeyPair{}, nil }},
	} {
		if _, err := bootstrap.Static(translated(t), options); err == nil || !strings.Contains(err.Error(), "default/missing") {
			t.Errorf("%s: got %v, want an error that names the secret", name, err)
		}
	}
}
