//go:build e2e

package controller_test

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/xdskit/xdskit/controller"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/registrytest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/eureka"
)

func TestAClustersRegistriesAreFollowed(t *testing.T) {
	in := install(t, "registries")
	in.server.InstallCRD(t, kind.McpBridge.WithVersion("v1"), "mcpbridges")
	server := registrytest.StartFakeEureka(t, registrytest.OneEurekaApplication)
	bridge := strings.ReplaceAll(registrytest.Bridge(registrytest.Entry("eureka", server.Address)), "higress-system", in.name)
	in.server.Apply(t, bridge)

	var first, last atomic.Pointer[controller.Update]
	in.startReplica("east", func(config *controller.Config) {
		config.Options.Ingress.HigressConfigMap = in.name + "/higress-config"
		config.Registries = registry.Config{Wait: time.Hour, Types: registry.Types{Eureka: func(settings registry.Eureka) registry.Client {
			settings.Interval = 50 * time.Millisecond
			return eureka.New(settings)
		}}}
		config.Stored = func(update controller.Update) {
			first.CompareAndSwap(nil, &update)
			last.Store(&update)
		}
	})
	has := func(update *controller.Update, isUnavailable bool, services ...string) bool {
		return update != nil && slices.Equal(registrytest.Describe(update.Set), services) &&
			isUnavailable == slices.ContainsFunc(update.Problems, func(p model.Problem) bool { return p.Reason == model.RegistryUnavailable })
	}
	const shop = "SHOP.eureka@east:8080 = 127.0.0.1:8080"
	envoytest.Eventually(t, "the first set has the service", func() bool { return has(first.Load(), false, shop) })

	server.Reply("<html>")
	envoytest.Eventually(t, "the outage is reported", func() bool { return has(last.Load(), true, shop) })
	server.Reply(registrytest.OneEurekaApplication)
	envoytest.Eventually(t, "the outage is over", func() bool { return has(last.Load(), false, shop) })
	in.server.Delete(t, bridge)
	envoytest.Eventually(t, "the service is gone", func() bool { return has(last.Load(), false) })
}
