//go:build e2e

package e2e

import (
	"cmp"
	"crypto/tls"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
)

// An exchange is a request and what must come of it.
type exchange struct {
	name   string
	method string
	// url picks the listener, and gives the Host, the SNI and the raw target.
	url string
	// host overrides the Host header alone.
	host    string
	headers []string

	// status is 200 if zero.
	status int
	// backend is the one that answers; without it, none may.
	backend  string
	location string
	// The following are checked where they are set. A nil header must be absent.
	backendTarget, backendHost      string
	backendHeaders, responseHeaders http.Header
	// certificate is the first name in the one that is served.
	certificate string
}

func (g gateway) check(t *testing.T, exchanges []exchange) {
	t.Helper()
	for _, e := range exchanges {
		t.Run(cmp.Or(e.name, e.url), func(t *testing.T) {
			conn, request := g.open(t, e)
			got := conn.Send(t, request)
			equal(t, "status", got.Status, cmp.Or(e.status, http.StatusOK))
			equal(t, "backend", got.Echo.Backend, e.backend)
			equal(t, "Location", got.Header.Get("Location"), e.location)
			if e.backendTarget != "" {
				equal(t, "target at the backend", got.Echo.Target, e.backendTarget)
			}
			if e.backendHost != "" {
				equal(t, "Host at the backend", got.Echo.Host, e.backendHost)
			}
			if e.certificate != "" {
				equal(t, "certificate", conn.TLS.PeerCertificates[0].DNSNames[0], e.certificate)
			}
			hasHeaders(t, "request", got.Echo.Header, e.backendHeaders)
			hasHeaders(t, "response", got.Header, e.responseHeaders)
		})
	}
}

// open returns a connection for an exchange, and the request to send on it.
func (g gateway) open(t *testing.T, e exchange) (*envoytest.Conn, envoytest.Request) {
	t.Helper()
	scheme, rest, _ := strings.Cut(e.url, "://")
	authority, target, _ := strings.Cut(rest, "/")
	origin := url.URL{Host: authority}
	port := uint64(80)
	var config *tls.Config
	if scheme == "https" {
		port, config = 443, envoytest.SNI(origin.Hostname())
	}
	if origin.Port() != "" {
		var err error
		port, err = strconv.ParseUint(origin.Port(), 10, 16)
		must(t, err)
	}
	conn, err := envoytest.Dial(t, g.address(uint16(port)), config)
	must(t, err)
	return conn, envoytest.Request{Method: e.method, Host: cmp.Or(e.host, authority), Target: "/" + target, Headers: e.headers}
}

func hasHeaders(t *testing.T, side string, got, want http.Header) {
	t.Helper()
	for name, values := range want {
		if !slices.Equal(got.Values(name), values) {
			t.Errorf("%s header %s = %.80q, want %.80q", side, name, got.Values(name), values)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %#v, want %#v", what, got, want)
	}
}
