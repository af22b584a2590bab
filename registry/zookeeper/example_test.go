package zookeeper_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/url"

	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/zookeeper"
)

// A client is usually left to a [registry.Follower]: set ZooKeeper in [registry.Types] to New.
func ExampleNew() {
	// This stands in for ZooKeeper, with the children of each node.
	server := startFake(map[string][]string{
		"/dubbo":                            {"com.example.Shop"},
		"/dubbo/com.example.Shop/providers": {url.QueryEscape("tri://192.0.2.1:50051/com.example.Shop?version=1.0.0")},
	})
	defer func() { _ = server.Close() }()

	client := zookeeper.New(registry.ZooKeeper{Address: server.Addr().String()})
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
	// Output: providers:com.example.Shop:1.0.0:.zookeeper 192.0.2.1 50051
}
