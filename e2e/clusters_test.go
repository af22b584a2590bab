//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/kubetest"
	"github.com/xdskit/xdskit/kube"
	"github.com/xdskit/xdskit/model"
)

// exposed returns a Service, and an HTTPRoute and an Ingress that lead to it from NAME.test.
// The Service is an ExternalName, since an API server refuses loopback endpoints.
func exposed(t *testing.T, name string) string {
	t.Helper()
	backend := envoytest.StartBackend(t, name).Address
	return strings.Join([]string{
		service(name, fmt.Sprintf("{type: ExternalName, externalName: %s, ports: [{port: %d}]}", backend.Addr(), backend.Port())),
		object(gatewayAPI, "HTTPRoute", name, fmt.Sprintf(
			"{parentRefs: [{name: edge}], hostnames: [%[1]s.test], rules: [{backendRefs: [{name: %[1]s, port: %[2]d}]}]}", name, backend.Port())),
		object("networking.k8s.io/v1", "Ingress", name, fmt.Sprintf(`ingressClassName: public
rules:
- host: %[1]s.test
  http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: %[1]s, port: {number: %[2]d}}}}]}`, name, backend.Port())),
	}, "\n---\n")
}

// watchInto keeps a cache current until the test ends.
func watchInto(t *testing.T, c *cache.Cache) *kube.Watcher {
	t.Helper()
	watcher := kube.NewWatcher(kube.Config{Logger: slog.New(slog.NewTextHandler(t.Output(), nil))})
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- watcher.Run(ctx, func(set model.Set) { c.Store(set) }) }()
	t.Cleanup(func() {
		cancel()
		must(t, <-ended)
	})
	return watcher
}

func TestOneProxyServesTwoClusters(t *testing.T) {
	t.Parallel()
	east, west := kubetest.Start(t), kubetest.Start(t)
	east.InstallGatewayAPI(t, "gatewayclasses", "gateways", "httproutes")
	west.InstallGatewayAPI(t, "httproutes")
	east.Apply(t, scenario{manifests: []string{exposed(t, "east")}}.yaml())
	west.Apply(t, exposed(t, "west"))

	const gatewayPort, ingressPort = 80, 8080
	ports := newGateway(t)
	options := ports.place(t, scenario{}).options
	options.Ingress.Listeners = []model.IngressListener{{Port: ingressPort}}
	options.Backends.AllowExternalName = true
	options.Mesh.ConfigClusters = []string{"west"}
	c, err := cache.New(options)
	must(t, err)
	watcher := watchInto(t, c)
	must(t, watcher.AddCluster("east", east.Config))
	must(t, watcher.AddCluster("west", west.Config))

	serverAddress := freeAddress(t).String()
	startServer(t, serverAddress, c, ads.Config{RemovalGrace: removalGrace}, &lossyLink{})
	for _, proxy := range []model.Proxy{edgeProxy(), {Kind: model.Ingress, Name: "public"}} {
		proxy.ClusterID = "east"
		dynamic, err := bootstrap.Dynamic(proxy, bootstrap.DynamicOptions{Server: serverAddress})
		must(t, err)
		envoytest.Start(t, dynamic)
	}
	await := func(name string, status int) {
		t.Helper()
		for _, address := range []netip.AddrPort{ports.address(gatewayPort), ports.address(ingressPort)} {
			envoytest.Eventually(t, fmt.Sprintf("%s answers %d for %s.test", address, status, name), func() bool {
				got := envoytest.Send(t, address, envoytest.Request{Host: name + ".test"})
				return got.Status == status && (status != http.StatusOK || got.Echo.Backend == name)
			})
		}
	}
	await("east", http.StatusOK)
	await("west", http.StatusOK)

	west.Stop()
	east.Apply(t, exposed(t, "later"))
	await("later", http.StatusOK)
	await("west", http.StatusOK)

	watcher.RemoveCluster("west")
	await("west", http.StatusNotFound)
	await("east", http.StatusOK)
}
