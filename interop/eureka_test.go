//go:build interop

package interop

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/registrytest"
	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/eureka"
)

func TestTrafficFollowsEureka(t *testing.T) {
	program, address := buildMaven(t, "eureka", "interop.Registry"), registrytest.FreeAddress(t)
	apps := "http://" + address.String() + "/eureka/apps"
	stop := program.start(t, func() bool {
		status, _ := registrytest.Call(t, http.MethodGet, apps, "")
		return status == http.StatusOK
	}, fmt.Sprint("--server.port=", address.Port()))
	register := func(backend *envoytest.Backend) {
		t.Helper()
		registrytest.MustCall(t, http.MethodPost, apps+"/shop", fmt.Sprintf(`{"instance": {
			"instanceId": %q, "app": "shop", "hostName": "localhost", "ipAddr": "127.0.0.1", "status": "UP", "port": {"$": %d, "@enabled": "true"},
			"leaseInfo": {"durationInSecs": 3600},
			"dataCenterInfo": {"@class": "com.netflix.appinfo.InstanceInfo$DefaultDataCenterInfo", "name": "MyOwn"}}}`, backend.Name, backend.Address.Port()))
	}

	first, second := envoytest.StartBackend(t, "first"), envoytest.StartBackend(t, "second")
	g := registrytest.StartGateway(t, registry.Types{Eureka: func(settings registry.Eureka) registry.Client {
		settings.Interval = 100 * time.Millisecond
		return eureka.New(settings)
	}}, cluster.Name{Host: "SHOP.eureka", Port: first.Address.Port()})
	g.Apply(t, registrytest.Bridge(registrytest.Entry("eureka", address)))
	register(first)
	g.AwaitBackends(t, 0, "first")

	g.MustChangeOnlyEndpoints(t, func() {
		register(second)
		g.AwaitBackends(t, 0, "first", "second")
		registrytest.MustCall(t, http.MethodPut, apps+"/SHOP/first/status?value=OUT_OF_SERVICE", "")
		g.AwaitBackends(t, 0, "second")
		registrytest.MustCall(t, http.MethodDelete, apps+"/SHOP/first", "")
		registrytest.MustCall(t, http.MethodDelete, apps+"/SHOP/second", "")
		g.AwaitStatus(t, 0, http.StatusServiceUnavailable)
		register(second)
		g.AwaitBackends(t, 0, "second")
	})
	for _, update := range g.Updates() {
		if len(update.Problems) > 0 {
			t.Fatalf("a sound registry gave the problems %q", update.Problems)
		}
	}

	stop()
	g.AwaitProblems(t, "its last instances stay")
	g.AwaitBackends(t, 0, "second")
}
