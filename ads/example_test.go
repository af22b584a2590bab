package ads_test

import (
	"context"
	"fmt"
	"log"
	"net"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/model"
)

// A server follows its cache: store each new set, and connected proxies get it.
func Example() {
	translations, err := cache.New(model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	server := ads.New(translations, ads.Config{})
	stopped := make(chan error)
	go func() { stopped <- server.Serve(ctx, listener) }()

	set, err := model.NewSet(model.Listener{Name: "http", Port: 8080})
	if err != nil {
		log.Fatal(err)
	}
	revision := translations.Store(set)
	fmt.Printf("%+v\n", server.Progress(model.Proxy{Kind: model.Gateway}, revision))

	stop()
	fmt.Println(<-stopped)
	// Output:
	// {Connected:0 Applied:0 Rejecting:0}
	// <nil>
}
