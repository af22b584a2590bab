package kube_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"

	"github.com/xdskit/xdskit/internal/kubetest"
	"github.com/xdskit/xdskit/kube"
	"github.com/xdskit/xdskit/model"
)

func ExampleWatcher() {
	// This stands in for a cluster. In a Pod, rest.InClusterConfig gives the configuration.
	cluster, err := kubetest.StartFake(
		`{apiVersion: v1, kind: Service, metadata: {namespace: shop, name: web}}`,
		`{apiVersion: v1, kind: Service, metadata: {namespace: billing, name: ledger}}`,
	)
	if err != nil {
		log.Fatal(err)
	}
	defer cluster.Close()

	watcher := kube.NewWatcher(kube.Config{Namespaces: []string{"shop"}, Logger: slog.New(slog.DiscardHandler)})
	if err := watcher.AddCluster("", cluster.Config); err != nil {
		log.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	err = watcher.Run(ctx, func(set model.Set) {
		for key := range set.All() { // a control plane stores the set in its cache
			fmt.Println(key)
		}
		stop() // and goes on, to be called after each change
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: Service/shop/web
}
