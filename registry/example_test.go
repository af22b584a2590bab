package registry_test

import (
	"context"
	"fmt"

	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/registry"
)

// inventory is a registry of the caller's own. A real one would report again after each change.
type inventory struct{}

func (inventory) Watch(ctx context.Context, report func([]registry.Service)) error {
	report([]registry.Service{{
		Host:      "shop.inventory",
		Instances: []registry.Instance{{Endpoint: endpoint.Endpoint{Address: "10.0.0.1", Port: 8080}}},
	}})
	<-ctx.Done()
	return ctx.Err()
}

func ExampleFollower() {
	follower := registry.NewFollower(registry.Config{Clients: map[string]registry.Client{"inventory": inventory{}}}, model.Options{})
	follower.Follow(model.Set{}) // and again for each new set of listeners and routes

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	err := follower.Run(ctx, func(update registry.Update) {
		for key, located := range update.Set.All() { // a control plane stores the set in its cache
			port := located.Object.(*model.Service).Ports[0]
			fmt.Println(key, port.Port, port.Endpoints[0].Address)
		}
		stop()
	})
	fmt.Println(err)
	// Output:
	// Service/shop.inventory 8080 10.0.0.1
	// <nil>
}
