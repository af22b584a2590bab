//go:build e2e

package main

import (
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func TestEnvoyCarriesOutBothKinds(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("manifests")); err != nil {
		t.Fatal(err)
	}
	backend := envoytest.StartBackend(t, "shop")
	edit(t, filepath.Join(dir, "backend.yaml"), "127.0.0.1:3000", backend.Address.String())
	gateway := startGateway(t, dir)

	send := func() envoytest.Response {
		return envoytest.Send(t, gateway, envoytest.Request{Host: "shop.example.com"})
	}
	limited := func() bool { return send().Status == http.StatusTooManyRequests }
	wantAllowed := func(requests int) {
		t.Helper()
		for i := range requests {
			if got := send(); got.Echo.Backend != backend.Name {
				t.Fatalf("request %d of %d got %d %q, want the backend's answer", i+1, requests, got.Status, got.Body)
			}
		}
		if !limited() {
			t.Fatalf("no 429 after %d requests", requests)
		}
	}

	wantAllowed(3)
	edit(t, filepath.Join(dir, "policy.yaml"), "requests: 3", "requests: 10")
	envoytest.Eventually(t, "the first of the 10 requests passes", func() bool { return !limited() })
	wantAllowed(9)
}

// startGateway serves dir to an Envoy, and returns the address of its listener.
func startGateway(t *testing.T, dir string) netip.AddrPort {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port := envoytest.FreePort(t)
	options := gatewayOptions()
	options.Listeners.PortMap = map[uint16]uint16{8080: port}
	stopped := make(chan error)
	go func() { stopped <- serve(t.Context(), listener, dir, options) }()
	t.Cleanup(func() {
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	})

	proxy := model.Proxy{Kind: model.Gateway, Namespace: "default", Name: "edge"}
	config, err := bootstrap.Dynamic(proxy, bootstrap.DynamicOptions{Server: listener.Addr().String()})
	if err != nil {
		t.Fatal(err)
	}
	envoytest.Start(t, config)
	return netip.AddrPortFrom(envoytest.Loopback(), port)
}

// edit replaces the file in one step, so that the gateway never reads half of it.
func edit(t *testing.T, path, from, to string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path+".new", []byte(strings.Replace(string(text), from, to, 1)), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(path+".new", path); err != nil {
		t.Fatal(err)
	}
}
