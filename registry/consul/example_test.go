package consul_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/consul"
)

// A client is usually left to a [registry.Follower]: set Consul in [registry.Types] to New.
func ExampleNew() {
	// This stands in for a Consul agent.
	replies := map[string]string{
		"/v1/health/state/any":    `[]`,
		"/v1/catalog/services":    `{"shop": []}`,
		"/v1/health/service/shop": `[{"Node": {"Address": "192.0.2.1"}, "Service": {"Port": 8080}}]`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Consul-Index", "1")
		w.Header().Set("X-Consul-LastContact", "0")
		_, _ = fmt.Fprint(w, replies[r.URL.Path])
	}))
	defer server.Close()

	client := consul.New(registry.Consul{Address: server.Listener.Addr().String(), Datacenter: "dc1"})
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	err := client.Watch(ctx, func(services []registry.Service) {
		for _, service := range services {
			for _, instance := range service.Instances {
				fmt.Println(service.Host, instance.Address, instance.Port)
			}
		}
		stop() // or go on, to be called after each change
	})
	if !errors.Is(err, context.Canceled) {
		log.Fatal(err)
	}
	// Output: shop.dc1.consul 192.0.2.1 8080
}
