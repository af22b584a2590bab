package cache_test

import (
	"fmt"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
	"github.com/xdskit/xdskit/translate"
)

// When an endpoint moves, only its load assignment is built and sent again.
func Example() {
	webAt := func(address string) model.Service {
		return model.Service{Host: "web", Ports: []model.ServicePort{{Port: 80, Endpoints: []endpoint.Endpoint{{Address: address}}}}}
	}
	set, _ := model.NewSet(
		webAt("192.0.2.1"),
		model.Listener{Name: "http", Port: 8080},
		model.Route{Name: "all", Rules: []route.Spec{{Backends: []route.Backend{{Cluster: cluster.Name{Host: "web", Port: 80}}}}}},
	)
	proxy := model.Proxy{Kind: model.Gateway}

	c, _ := cache.New(model.Options{})
	c.Store(set)
	before, _ := c.Get(proxy)

	set, _ = set.With(webAt("192.0.2.2"))
	c.Store(set)
	after, _ := c.Get(proxy)

	for typeURL, changes := range translate.Diff(before, after) {
		fmt.Println(typeURL, changes.Changed[0].Name())
	}
	// Output: type.googleapis.com/envoy.config.endpoint.v3.ClusterLoadAssignment outbound|80||web
}
