//go:build e2e

package main

import (
	"net/netip"
	"testing"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func TestEnvoyFollowsTheRegistry(t *testing.T) {
	for name, stateOfTheWorld := range map[string]bool{"delta": false, "state of the world": true} {
		t.Run(name, func(t *testing.T) {
			blue, green := envoytest.StartBackend(t, "blue"), envoytest.StartBackend(t, "green")
			address := netip.AddrPortFrom(envoytest.Loopback(), envoytest.FreePort(t))
			wantBackend := func(host string, backend *envoytest.Backend) {
				t.Helper()
				envoytest.Eventually(t, host+" reaches "+backend.Name, func() bool {
					return envoytest.Send(t, address, envoytest.Request{Host: host}).Echo.Backend == backend.Name
				})
			}

			c := start(t, address.Port())
			c.register(t, "shop.internal "+blue.Address.String(), "")
			config, err := bootstrap.Dynamic(model.Proxy{Kind: model.Gateway, Name: gateway},
				bootstrap.DynamicOptions{Server: c.address, StateOfTheWorld: stateOfTheWorld})
			if err != nil {
				t.Fatal(err)
			}
			envoytest.Start(t, config)
			wantBackend("shop.internal", blue)

			c.register(t, "shop.internal "+green.Address.String(), "")
			wantBackend("shop.internal", green)

			c.register(t, "blog.internal "+blue.Address.String(), "msg=sending cluster=outbound|80||blog.internal")
			wantBackend("blog.internal", blue)
		})
	}
}
