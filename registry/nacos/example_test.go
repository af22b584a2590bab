package nacos_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/nacos"
)

// A client is usually left to a [registry.Follower]: set Nacos in [registry.Types] to New.
func ExampleNew() {
	// This stands in for Nacos.
	replies := map[string]string{
		"/nacos/v1/ns/service/list": `{"count": 1, "doms": ["shop"]}`,
		"/nacos/v1/ns/instance/list": `{"hosts": [
			{"ip": "192.0.2.1", "port": 8080, "healthy": true},
			{"ip": "192.0.2.2", "port": 8080, "healthy": false}]}`,
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, replies[r.URL.Path])
	}))
	defer server.Close()

	client := nacos.New(registry.Nacos{Address: server.Listener.Addr().String(), Groups: []string{"DEFAULT_GROUP"}})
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
	// Output: shop.DEFAULT-GROUP.public.nacos 192.0.2.1 8080
}
