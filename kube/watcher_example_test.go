package kube_test

import (
	"context"
	"log"

	"k8s.io/client-go/rest"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/kube"
	"github.com/xdskit/xdskit/model"
)

func ExampleWatcher() {
	results, err := cache.New(model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	cluster, err := rest.InClusterConfig()
	if err != nil {
		log.Fatal(err)
	}
	watcher := kube.NewWatcher(kube.Config{Namespaces: []string{"shop"}, ControllerNamespace: "xdskit-system"})
	if err := watcher.AddCluster("", cluster); err != nil {
		log.Fatal(err)
	}
	if err := watcher.Run(context.Background(), func(set model.Set) { results.Store(set) }); err != nil {
		log.Fatal(err)
	}
}
