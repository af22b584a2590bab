// Package embedding_test is the code that README.md and docs/embedding.md show.
package embedding_test

import (
	"context"
	"fmt"
	"log"
	"net"
	"time"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	cachev3 "github.com/envoyproxy/go-control-plane/pkg/cache/v3"
	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/controller"
	"github.com/xdskit/xdskit/kube"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/consul"
	"github.com/xdskit/xdskit/registry/eureka"
	"github.com/xdskit/xdskit/translate"
)

func quickstart() (model.Set, model.Proxy) {
	set, problems, err := manifest.Load("../quickstart")
	if err != nil || len(problems) > 0 {
		log.Fatal(err, problems)
	}
	proxy := model.Proxy{Kind: model.Gateway, Namespace: "default", Name: "edge"}
	return set, proxy
}

func newCache() *cache.Cache {
	translations, err := cache.New(model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return translations
}

func listen() net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	return listener
}

func inCluster() *rest.Config {
	restConfig, err := rest.InClusterConfig()
	if err != nil {
		log.Fatal(err)
	}
	return restConfig
}

func Example_shortest() {
	const folder = "../quickstart"

	set, _, err := manifest.Load(folder) // or model.NewSet(objects...), as informers deliver them
	if err != nil {
		log.Fatal(err)
	}
	result, err := translate.Build(set, model.Proxy{Kind: model.Gateway, Namespace: "default", Name: "edge"}, model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Clusters()[0].Name) // also Listeners, Routes, Endpoints, Secrets and Problems
	// Output: outbound|80||shop.default.svc.cluster.local
}

func Example_build() {
	set, proxy := quickstart()

	result, err := translate.Build(set, proxy, model.Options{})
	if err != nil {
		log.Fatal(err) // only for a bad proxy or bad options
	}
	for _, problem := range result.Problems() {
		log.Println(problem)
	}
	fmt.Println(result.Listeners()[0].Name, result.Clusters()[0].Name)
	// Output: tcp/8080 outbound|80||shop.default.svc.cluster.local
}

func Example_watch() {
	set, proxy := quickstart()
	routeKey := model.Key{Group: "gateway.networking.k8s.io", Kind: "HTTPRoute", Namespace: "default", Name: "shop"}

	translations, err := cache.New(model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	translations.Store(set)
	before, err := translations.Get(proxy)
	if err != nil {
		log.Fatal(err)
	}

	watch, err := translations.Watch(proxy)
	if err != nil {
		log.Fatal(err)
	}
	defer watch.Close()

	translations.Store(set.Without(routeKey))

	<-watch.Changed() // one signal for any number of changes

	current, _ := watch.Current() // false only before the first set
	for typeURL, changes := range translate.Diff(before, current.Result()) {
		fmt.Println(typeURL, len(changes.Changed), "changed,", len(changes.Removed), "removed")
	}
	// Unordered output:
	// type.googleapis.com/envoy.config.cluster.v3.Cluster 0 changed, 1 removed
	// type.googleapis.com/envoy.config.endpoint.v3.ClusterLoadAssignment 0 changed, 1 removed
	// type.googleapis.com/envoy.config.route.v3.RouteConfiguration 1 changed, 0 removed
}

func Example_serve() {
	set, proxy := quickstart()
	translations, listener := newCache(), listen()
	ctx, stop := context.WithCancel(context.Background())
	var group errgroup.Group

	server := ads.New(translations, ads.Config{})
	group.Go(func() error { return server.Serve(ctx, listener) })

	revision := translations.Store(set)
	fmt.Println(server.Progress(proxy, revision).Live()) // has every connected proxy applied it?

	stop()
	fmt.Println(group.Wait())
	// Output:
	// false
	// <nil>
}

func Example_snapshot() {
	set, proxy := quickstart()
	ctx, snapshots := context.Background(), cachev3.NewSnapshotCache(true, cachev3.IDHash{}, nil)
	result, err := translate.Build(set, proxy, model.Options{})
	if err != nil {
		log.Fatal(err)
	}

	snapshot, err := ads.Snapshot(result)
	if err != nil {
		log.Fatal(err)
	}
	err = snapshots.SetSnapshot(ctx, "edge", snapshot)

	fmt.Println(err, snapshot.Consistent())
	// Output: <nil> <nil>
}

func Example_statuses() {
	set, _ := quickstart()
	translations := newCache()
	previous := translations.Statuses()
	translations.Store(set)
	write := func(status model.Status) { fmt.Println(status.Object) }

	statuses := translations.Statuses()
	for _, key := range statuses.Changes(previous) {
		object, exists := set.Get(key)
		if !exists {
			continue
		}
		written, err := model.WrittenStatus(object)
		if err != nil {
			log.Fatal(err)
		}
		ours, _ := statuses.Get(key) // the zero status takes our entries away
		if merged, changed := ours.MergeInto(written, model.DefaultControllerName, time.Now()); changed {
			write(merged)
		}
	}
	// Unordered output:
	// Gateway/default/edge
	// GatewayClass/xdskit
	// HTTPRoute/default/shop
}

func Example_hooks() {
	set, proxy := quickstart()

	options := model.Options{Hooks: model.Hooks{
		EditVirtualHost: func(_ model.HookContext, host *routev3.VirtualHost) error {
			host.ResponseHeadersToRemove = append(host.ResponseHeadersToRemove, "x-powered-by")
			return nil
		},
	}}

	result, err := translate.Build(set, proxy, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Routes()[0].VirtualHosts[0].ResponseHeadersToRemove)
	// Output: [x-powered-by]
}

// The rest need a cluster or a registry, so they are compiled and not run.

func Example_controller() {
	options, restConfig, listener := model.Options{}, inCluster(), listen()
	group, ctx := errgroup.WithContext(context.Background())

	c, err := controller.New(controller.Config{ControllerNamespace: "xdskit-system", Options: options})
	if err != nil {
		log.Fatal(err)
	}
	if err := c.AddCluster("", restConfig); err != nil {
		log.Fatal(err)
	}
	group.Go(func() error { return c.Server().Serve(ctx, listener) })
	group.Go(func() error { return c.Run(ctx) })

	log.Println(group.Wait())
}

func Example_watcher() {
	ctx, restConfig, translations := context.Background(), inCluster(), newCache()

	watcher := kube.NewWatcher(kube.Config{Namespaces: []string{"shop"}, ControllerNamespace: "xdskit-system"})
	if err := watcher.AddCluster("", restConfig); err != nil {
		log.Fatal(err)
	}
	err := watcher.Run(ctx, func(set model.Set) { translations.Store(set) }) // until ctx ends

	log.Println(err)
}

func Example_registries() {
	set, _ := quickstart()
	ctx, options, translations := context.Background(), model.Options{}, newCache()

	follower := registry.NewFollower(registry.Config{Types: registry.Types{Consul: consul.New, Eureka: eureka.New}}, options)
	follower.Follow(set) // and again for each new set
	err := follower.Run(ctx, func(update registry.Update) { translations.Store(update.Set) })

	log.Println(err)
}
