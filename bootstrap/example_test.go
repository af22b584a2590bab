package bootstrap_test

import (
	"fmt"
	"log"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

func ExampleStatic() {
	set, err := model.NewSet(model.Listener{Name: "http", Port: 8080})
	if err != nil {
		log.Fatal(err)
	}
	result, err := translate.Build(set, model.Proxy{Kind: model.Gateway}, model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	config, err := bootstrap.Static(result, bootstrap.StaticOptions{})
	if err != nil {
		log.Fatal(err)
	}
	// Written with protojson, config is a file for "envoy -c".
	fmt.Println(config.StaticResources.Listeners[0].Name)
	// Output: tcp/8080
}

func ExampleDynamic() {
	proxy := model.Proxy{Kind: model.Gateway, Namespace: "infra", Name: "edge"}
	config, err := bootstrap.Dynamic(proxy, bootstrap.DynamicOptions{Server: "127.0.0.1:18000"})
	if err != nil {
		log.Fatal(err)
	}
	// Written with protojson, config is a file for "envoy -c". The server learns the proxy from its node.
	known, err := bootstrap.ProxyOf(config.Node)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(known, "follows by", config.DynamicResources.AdsConfig.ApiType)
	// Output: gateway infra/edge follows by DELTA_GRPC
}
