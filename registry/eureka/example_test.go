package eureka_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/eureka"
)

// A client is usually left to a [registry.Follower]: set Eureka in [registry.Types] to New.
func ExampleNew() {
	// This stands in for Eureka.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"applications": {"application": [{"name": "SHOP", "instance": [
			{"ipAddr": "192.0.2.1", "port": {"$": 8080}, "status": "UP"},
			{"ipAddr": "192.0.2.2", "port": {"$": 8080}, "status": "DOWN"}]}]}}`)
	}))
	defer server.Close()

	client := eureka.New(registry.Eureka{Address: server.Listener.Addr().String()})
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
	// Output: SHOP.eureka 192.0.2.1 8080
}
