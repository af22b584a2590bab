// Command controlplane configures Envoy from a registry in memory, with no Kubernetes.
// xdskit translates, and go-control-plane's own server serves.
package main

import (
	"bufio"
	"flag"
	"log"
	"log/slog"
	"net"
	"os"
)

func main() {
	address := flag.String("listen", "127.0.0.1:18000", "the address on which to serve xDS")
	flag.Parse()

	server, err := newServer(slog.Default())
	if err != nil {
		log.Fatal(err)
	}
	services, err := newRegistry(8080, server.publish)
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			if err := services.register(lines.Text()); err != nil {
				slog.Error("cannot register", "error", err)
			}
		}
	}()
	log.Fatal(server.grpc.Serve(listener))
}
