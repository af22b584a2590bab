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
