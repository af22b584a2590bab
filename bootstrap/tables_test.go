package bootstrap_test

import (
	"errors"
	"slices"
	"testing"

	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/internal/selfsigned"
	"github.com/xdskit/xdskit/internal/workload"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

func TestSharedTableIsCutOnlyWhenLarge(t *testing.T) {
	for apps, want := range map[int][]string{2: {"*", "app-0.example.com", "app-1.example.com"}, 200: {"app-0.example.com", "other-hosts"}} {
		var objects []model.Object
		for n := range apps {
			written := workload.Ingress(n)
			written.Spec.TLS = []networkingv1.IngressTLS{{SecretName: "assumed"}}
			objects = append(objects, written)
		}
		set, setErr := model.NewSet(objects...)
		result, buildErr := translate.Build(set, workload.Ingresses.Proxy(), model.Options{AssumeRefs: true})
		static, err := bootstrap.Static(result, bootstrap.StaticOptions{StandIn: func(string) (listener.KeyPair, error) { return selfsigned.New() }})
		if err := errors.Join(setErr, buildErr, err); err != nil {
			t.Fatal(err)
		}
		manager := &hcmv3.HttpConnectionManager{}
		if err := static.StaticResources.Listeners[0].FilterChains[0].Filters[0].GetTypedConfig().UnmarshalTo(manager); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, host := range manager.GetRouteConfig().VirtualHosts {
			got = append(got, host.Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("with %d hosts the first chain has %v, want %v", apps, got, want)
		}
	}
}
