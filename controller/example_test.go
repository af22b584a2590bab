package controller_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net"

	"golang.org/x/sync/errgroup"

	"github.com/xdskit/xdskit/controller"
	"github.com/xdskit/xdskit/internal/kubetest"
)

// A controller serves the Gateways of its own classes, and leaves the rest alone.
func Example() {
	// This stands in for a cluster. In a Pod, rest.InClusterConfig gives the configuration.
	cluster, err := kubetest.StartFake(
		`{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: xdskit},
		  spec: {controllerName: xdskit.dev/controller}}`,
		`{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {namespace: infra, name: edge},
		  spec: {gatewayClassName: xdskit, listeners: [{name: http, protocol: HTTP, port: 80}]}}`,
		`{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {namespace: infra, name: foreign},
		  spec: {gatewayClassName: other, listeners: [{name: http, protocol: HTTP, port: 80}]}}`,
	)
	if err != nil {
		log.Fatal(err)
	}
	defer cluster.Close()

	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	c, err := controller.New(controller.Config{
		ControllerNamespace: "xdskit-system",
		Logger:              slog.New(slog.DiscardHandler),
		Stored: func(update controller.Update) {
			for key := range update.Set.All() {
				if key.Kind == "Gateway" {
					fmt.Println("serving", key)
				}
			}
			stop() // a real controller goes on
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := c.AddCluster("", cluster.Config); err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error { return c.Run(running) })
	group.Go(func() error { return c.Server().Serve(running, listener) })
	if err := group.Wait(); err != nil {
		log.Fatal(err)
	}
	// Output: serving Gateway/infra/edge
}
