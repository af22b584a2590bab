package translate_test

import (
	"fmt"
	"log"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
	"github.com/xdskit/xdskit/translate"
)

// A service and a route, as plain Go values, become a cluster and a route.
func Example() {
	set, err := model.NewSet(
		model.Listener{Name: "http", Port: 8080},
		model.Service{Host: "shop.internal", Ports: []model.ServicePort{
			{Port: 80, Endpoints: []endpoint.Endpoint{{Address: "192.0.2.1", Port: 3000}}},
		}},
		model.Route{Name: "shop", Rules: []route.Spec{{
			Match:    route.Match{Path: route.Path{Type: route.PathPrefix, Value: "/api"}},
			Backends: []route.Backend{{Cluster: cluster.Name{Host: "shop.internal", Port: 80}}},
		}}},
	)
	if err != nil {
		log.Fatal(err)
	}
	result, err := translate.Build(set, model.Proxy{Kind: model.Gateway}, model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	api := result.Routes()[0].VirtualHosts[0].Routes[0]
	fmt.Println("cluster:", result.Clusters()[0].Name)
	fmt.Println("route:", api.Match.GetPathSeparatedPrefix(), "to", api.GetRoute().GetCluster())
	// Output:
	// cluster: outbound|80||shop.internal
	// route: /api to outbound|80||shop.internal
}
