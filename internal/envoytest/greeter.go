package envoytest

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/netip"
	"strings"
	"syscall"
	"testing"
	"time"
)

// StartGreeter runs a server that speaks no HTTP, and speaks first: it sends each client
// its name, for [Conn.Greeting]. It is plain if config is nil. Port 0 picks a free one.
func StartGreeter(t testing.TB, name string, address netip.AddrPort, config *tls.Config) netip.AddrPort {
	t.Helper()
	listener, address := listenAt(t, address)
	if config != nil {
		listener = tls.NewListener(listener, config)
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go greet(conn, name)
		}
	}()
	return address
}

// greet ignores errors: they mean that the client left.
func greet(conn net.Conn, name string) {
	defer func() { _ = conn.Close() }()
	_, _ = io.WriteString(conn, name+"\n")
	_, _ = io.Copy(io.Discard, conn) // to close with bytes unread would reset the connection
}

// Greeting sends an opening, which may be empty, and returns the name of the greeter
// that answers. It returns "" if the connection is closed instead.
func (c *Conn) Greeting(t testing.TB, opening string) string {
	t.Helper()
	err := c.SetDeadline(time.Now().Add(patience))
	if err == nil {
		_, err = io.WriteString(c, opening)
	}
	var line string
	if err == nil {
		line, err = c.reader.ReadString('\n')
	}
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, syscall.ECONNRESET) && !errors.Is(err, syscall.EPIPE) {
		t.Fatalf("awaiting a greeting: %v", err)
	}
	return strings.TrimSuffix(line, "\n")
}
