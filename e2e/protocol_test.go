//go:build e2e

package e2e

import (
	"io"
	"net/http"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
)

func TestProtocols(t *testing.T) {
	t.Parallel()
	g := scenario{
		backends: []string{"a"},
		manifests: []string{
			service("h2c", "ports: [{port: 80, appProtocol: kubernetes.io/h2c}]"),
			endpointSlice("h2c", envoytest.StartBackend(t, "h2c").Address),
			httpRoute("h2c", "h2c.test", allTo("h2c")),
			httpRoute("web", "", allTo("a")),
		},
	}.serve(t)

	t.Run("to backends", func(t *testing.T) {
		equal(t, "by default", envoytest.Send(t, g.address(80), envoytest.Request{Host: "h"}).Echo.Protocol, "HTTP/1.1")
		equal(t, "by appProtocol", envoytest.Send(t, g.address(80), envoytest.Request{Host: "h2c.test"}).Echo.Protocol, "HTTP/2.0")
	})
	t.Run("HTTP/1.0", func(t *testing.T) {
		equal(t, "backend", envoytest.Send(t, g.address(80), envoytest.Request{Host: "h", Protocol: "HTTP/1.0"}).Echo.Backend, "a")
	})
	t.Run("websocket", func(t *testing.T) {
		conn, request := g.open(t, exchange{url: "http://h/", headers: []string{"Connection: Upgrade", "Upgrade: websocket"}})
		equal(t, "status", conn.Send(t, request).Status, http.StatusSwitchingProtocols)
		_, err := io.WriteString(conn, "ping")
		must(t, err)
		reply := make([]byte, len("ping"))
		_, err = io.ReadFull(conn, reply)
		must(t, err)
		equal(t, "reply", string(reply), "ping")
	})
	g.check(t, []exchange{{
		name: "a client's X-Forwarded-Proto is not believed", url: "http://h/", headers: []string{"X-Forwarded-Proto: https"},
		backend: "a", backendHeaders: http.Header{"X-Forwarded-Proto": {"http"}},
	}, {
		name: "an offer of TLS is passed over", url: "http://h/", headers: []string{"Connection: Upgrade", "Upgrade: TLS/1.2"}, backend: "a",
	}})
}
