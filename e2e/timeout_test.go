//go:build e2e

package e2e

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/envoytest"
)

func delay(duration string) []string { return []string{envoytest.DelayHeader + ": " + duration} }

func TestRouteTimeouts(t *testing.T) {
	t.Parallel()
	scenario{
		backends: []string{"a"},
		manifests: []string{httpRoute("web", "", `
- {matches: [{path: {value: /request}}], timeouts: {request: 100ms}, backendRefs: [{name: a, port: 80}]}
- {matches: [{path: {value: /backend}}], timeouts: {request: 1m, backendRequest: 100ms}, backendRefs: [{name: a, port: 80}]}
- {matches: [{path: {value: /long}}], timeouts: {request: 1m}, backendRefs: [{name: a, port: 80}]}
- {matches: [{path: {value: /zero}}], timeouts: {request: 0s}, backendRefs: [{name: a, port: 80}]}`)},
	}.serve(t).check(t, []exchange{
		{url: "http://h/request", headers: delay("10s"), status: 504},
		{url: "http://h/backend", headers: delay("10s"), status: 504},
		{url: "http://h/long", headers: delay("200ms"), backend: "a"},
		{url: "http://h/zero", headers: delay("200ms"), backend: "a"},
	})
}

func TestStreamIdleTimeout(t *testing.T) {
	t.Parallel()
	s := scenario{
		backends: []string{"a"},
		manifests: []string{httpRoute("web", "", `
- backendRefs: [{name: a, port: 80}]
- {matches: [{path: {value: /long}}], timeouts: {request: 1m}, backendRefs: [{name: a, port: 80}]}`)},
	}
	s.options.Listeners.HTTP.StreamIdleTimeout = new(300 * time.Millisecond)
	s.serve(t).check(t, []exchange{
		{name: "ends a silent request", url: "http://h/", headers: delay("10s"), status: 504},
		{name: "yields to a longer route timeout", url: "http://h/long", headers: delay("700ms"), backend: "a"},
	})
}

func TestConnectionIdleTimeouts(t *testing.T) {
	t.Parallel()
	s := scenario{backends: []string{"a"}, manifests: []string{httpRoute("web", "", allTo("a"))}}
	s.options.Listeners.HTTP.IdleTimeout = new(2 * time.Second)
	s.options.Backends.IdleTimeout = new(time.Second)
	g := s.serve(t)

	conn, request := g.open(t, exchange{url: "http://h/"})
	first := conn.Send(t, request)
	if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Fatalf("reading an idle connection: %v, want it closed", err)
	}
	// The backend's shorter timeout began no later, so it has passed too.
	second := envoytest.Send(t, g.address(80), request)
	equal(t, "backend", second.Echo.Backend, "a")
	if second.Echo.Peer == first.Echo.Peer {
		t.Error("the idle connection to the backend was used again")
	}
}

// Loopback connects at once, so this asks Envoy what it has loaded.
func TestConnectTimeout(t *testing.T) {
	t.Parallel()
	s := scenario{backends: []string{"a"}, manifests: []string{httpRoute("web", "", allTo("a"))}}
	s.options.Backends.ConnectTimeout = 17 * time.Second
	loaded := envoytest.Send(t, s.serve(t).Admin, envoytest.Request{Host: "admin", Target: "/config_dump?resource=static_clusters"}).Body
	if !strings.Contains(loaded, `"connect_timeout": "17s"`) {
		t.Errorf("no cluster has the timeout:\n%s", loaded)
	}
}
