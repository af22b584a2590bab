package envoytest

import (
	"bufio"
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"testing"
)

// StartBackendAt is [StartBackend] for HTTP/1.1 on a chosen address.
func StartBackendAt(t testing.TB, name string, address netip.AddrPort) *Backend {
	t.Helper()
	listener, address := listenAt(t, address)
	backend := &Backend{Name: name, Address: address}
	server := &http.Server{Handler: http.HandlerFunc(backend.answer)}
	go func() { _ = server.Serve(listener) }() // it ends only by Close
	t.Cleanup(func() { _ = server.Close() })
	return backend
}

// DialFrom is [Dial] from a chosen address. It fails the test if it cannot connect, and
// leaves the handshake to the first exchange.
func DialFrom(t testing.TB, source netip.Addr, address netip.AddrPort, config *tls.Config) *Conn {
	t.Helper()
	dialer := net.Dialer{Timeout: patience, LocalAddr: &net.TCPAddr{IP: source.AsSlice()}}
	conn, err := dialer.Dial("tcp", address.String())
	if err != nil {
		t.Fatal(err)
	}
	if config != nil {
		conn = tls.Client(conn, config)
	}
	t.Cleanup(func() { _ = conn.Close() }) // the other side may have left
	return &Conn{Conn: conn, reader: bufio.NewReader(conn)}
}

func listenAt(t testing.TB, address netip.AddrPort) (net.Listener, netip.AddrPort) {
	t.Helper()
	listener, err := net.Listen("tcp", address.String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() }) // its server may have closed it
	return listener, netip.MustParseAddrPort(listener.Addr().String())
}
