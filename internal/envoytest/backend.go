package envoytest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"time"
)

const (
	// DelayHeader in a request holds a duration, such as "50ms", for which a
	// [Backend] waits before it answers.
	DelayHeader = "X-Delay"
	// BackendHeader holds a [Backend]'s name in each of its responses.
	BackendHeader = "X-Backend"

	echoType = "application/vnd.echo+json"
)

// Echo is a request as a [Backend] saw it.
type Echo struct {
	Backend string
	Method  string
	Host    string
	// Target is the path and query, undecoded.
	Target string
	// Protocol is "HTTP/1.1" or "HTTP/2.0".
	Protocol string
	Header   http.Header
	// Peer is the address that the request came from, which tells connections apart.
	Peer string
}

// Backend answers each request with its [Echo]. It accepts any HTTP/1.1 upgrade,
// and then sends back what it reads. Its methods are safe for concurrent use.
type Backend struct {
	Name    string
	Address netip.AddrPort

	mutex    sync.Mutex
	requests []Echo
}

// StartBackend runs a backend until the test ends.
func StartBackend(t testing.TB, name string) *Backend {
	t.Helper()
	backend := &Backend{Name: name}
	backend.Address = Serve(t, http.HandlerFunc(backend.answer))
	return backend
}

// Serve runs a handler on a free port, for HTTP/1.1 and h2c, until the test ends.
func Serve(t testing.TB, handler http.Handler) netip.AddrPort {
	t.Helper()
	listener, address := listen(t)
	server := &http.Server{Handler: handler, Protocols: &http.Protocols{}}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetUnencryptedHTTP2(true)
	go func() { _ = server.Serve(listener) }() // it ends only by Close
	t.Cleanup(func() { _ = server.Close() })
	return address
}

// Requests returns those that have arrived so far, oldest first.
func (b *Backend) Requests() []Echo {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return slices.Clone(b.requests)
}

// answer ignores write errors: they mean that the proxy left, as it does with a
// mirror or after a timeout.
func (b *Backend) answer(w http.ResponseWriter, r *http.Request) {
	echo := Echo{
		Backend: b.Name, Method: r.Method, Host: r.Host, Target: r.RequestURI,
		Protocol: r.Proto, Header: r.Header.Clone(), Peer: r.RemoteAddr,
	}
	b.mutex.Lock()
	b.requests = append(b.requests, echo)
	b.mutex.Unlock()

	if delay, err := time.ParseDuration(r.Header.Get(DelayHeader)); err == nil {
		select {
		case <-time.After(delay):
		case <-r.Context().Done():
			return
		}
	}
	if protocol := r.Header.Get("Upgrade"); protocol != "" {
		b.upgrade(w, protocol)
		return
	}
	w.Header().Set(BackendHeader, b.Name)
	w.Header().Set("Content-Type", echoType)
	_ = json.NewEncoder(w).Encode(echo)
}

func (b *Backend) upgrade(w http.ResponseWriter, protocol string) {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer func() { _ = conn.Close() }()
	_, _ = fmt.Fprintf(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: %s\r\n%s: %s\r\n\r\n",
		protocol, BackendHeader, b.Name)
	_, _ = io.Copy(conn, buffered.Reader)
}
