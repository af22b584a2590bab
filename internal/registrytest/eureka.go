package registrytest

import (
	"io"
	"net/http"
	"net/netip"
	"sync/atomic"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
)

// OneEurekaApplication is a reply in which SHOP has the instance 127.0.0.1:8080.
const OneEurekaApplication = `{"applications": {"application": [{"name": "SHOP", "instance": [
	{"ipAddr": "127.0.0.1", "status": "UP", "port": {"$": 8080, "@enabled": "true"}}]}]}}`

// FakeEureka lists its applications with the reply that it was last given. It is safe for concurrent use.
type FakeEureka struct {
	Address  netip.AddrPort
	Requests atomic.Int64
	reply    atomic.Pointer[string]
}

// StartFakeEureka runs one until the test ends.
func StartFakeEureka(t testing.TB, reply string) *FakeEureka {
	e, mux := &FakeEureka{}, http.NewServeMux()
	e.Reply(reply)
	mux.HandleFunc("GET /eureka/apps", func(w http.ResponseWriter, r *http.Request) {
		e.Requests.Add(1)
		reply := *e.reply.Load()
		if r.Header.Get("Accept") != "application/json" {
			reply = "<applications/>"
		}
		_, _ = io.WriteString(w, reply) // the client may have left
	})
	e.Address = envoytest.Serve(t, mux)
	return e
}

// Reply sets the next ones.
func (e *FakeEureka) Reply(reply string) { e.reply.Store(&reply) }
