package main

import (
	"context"
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"

	endpointv3 "github.com/envoyproxy/go-control-plane/envoy/config/endpoint/v3"
	discoveryv3 "github.com/envoyproxy/go-control-plane/envoy/service/discovery/v3"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/xdskit/xdskit/translate"
)

const shopCluster = "outbound|80||shop.internal"

type controlPlane struct {
	address  string
	services *registry
	log      strings.Builder
}

func start(t *testing.T, gatewayPort uint16) *controlPlane {
	t.Helper()
	c := &controlPlane{}
	server, err := newServer(slog.New(slog.NewTextHandler(&c.log, nil)))
	if err != nil {
		t.Fatal(err)
	}
	if c.services, err = newRegistry(gatewayPort, server.publish); err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	c.address = listener.Addr().String()
	go func() { _ = server.grpc.Serve(listener) }() // clients notice if it fails
	t.Cleanup(server.grpc.Stop)
	return c
}

// register fails the test unless the change logs one line with wantLog, or none if that is empty.
func (c *controlPlane) register(t *testing.T, line, wantLog string) {
	t.Helper()
	c.log.Reset()
	if err := c.services.register(line); err != nil {
		t.Fatal(err)
	}
	if got := c.log.String(); !strings.Contains(got, wantLog) || strings.Count(got, "\n") != min(len(wantLog), 1) {
		t.Errorf("%q logged %q, want %q", line, got, wantLog)
	}
}

func TestClientFollowsTheRegistry(t *testing.T) {
	c := start(t, 8080)
	c.register(t, "shop.internal 127.0.0.1:3000", "")

	conn, err := grpc.NewClient(c.address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	client, err := discoveryv3.NewAggregatedDiscoveryServiceClient(conn).StreamAggregatedResources(ctx)
	if err != nil {
		t.Fatal(err)
	}
	request := &discoveryv3.DiscoveryRequest{TypeUrl: translate.EndpointType, ResourceNames: []string{shopCluster}}
	wantPort := func(want uint32) {
		t.Helper()
		if err := client.Send(request); err != nil {
			t.Fatal(err)
		}
		response, err := client.Recv()
		if err != nil {
			t.Fatal(err)
		}
		request.VersionInfo, request.ResponseNonce = response.VersionInfo, response.Nonce
		var assignment endpointv3.ClusterLoadAssignment
		if err := response.Resources[0].UnmarshalTo(&assignment); err != nil {
			t.Fatal(err)
		}
		if got := assignment.Endpoints[0].LbEndpoints[0].GetEndpoint().Address.GetSocketAddress().GetPortValue(); got != want {
			t.Errorf("the endpoint has the port %d, want %d", got, want)
		}
	}

	wantPort(3000)
	c.register(t, "shop.internal 127.0.0.1:3001", "") // new endpoints change no cluster
	wantPort(3001)
	c.register(t, "shop.internal", "msg=removing cluster="+shopCluster)
}
