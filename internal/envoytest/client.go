package envoytest

import (
	"bufio"
	"cmp"
	"crypto/tls"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"
)

// Request is sent as it is written: nothing is escaped, cleaned or added.
type Request struct {
	// Method is GET if empty.
	Method string
	// Host is left out if empty.
	Host string
	// Target is the path and query, and "/" if empty.
	Target string
	// Protocol is "HTTP/1.1" if empty.
	Protocol string
	// Headers are lines such as "Accept: text/plain".
	Headers []string
	Body    string
}

// Response is a whole response. A redirect is not followed.
type Response struct {
	Status int
	Header http.Header
	Body   string
	// Echo is zero unless the body is a [Backend]'s.
	Echo Echo
}

// Conn is an HTTP/1 connection, for one request at a time. After an upgrade it
// can be read and written.
type Conn struct {
	net.Conn
	// TLS is zero on a plain connection.
	TLS    tls.ConnectionState
	reader *bufio.Reader
}

// SNI returns a client configuration that sends a server name, unless it is
// empty, and takes any certificate.
func SNI(serverName string) *tls.Config {
	return &tls.Config{ServerName: serverName, InsecureSkipVerify: true}
}

// Dial opens a connection that lasts until the test ends. It is plain if config
// is nil.
func Dial(t testing.TB, address netip.AddrPort, config *tls.Config) (*Conn, error) {
	conn, err := net.DialTimeout("tcp", address.String(), patience)
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { _ = conn.Close() }) // the test may have closed it already
	if err := conn.SetDeadline(time.Now().Add(patience)); err != nil {
		return nil, err
	}
	if config == nil {
		return &Conn{Conn: conn, reader: bufio.NewReader(conn)}, nil
	}
	secure := tls.Client(conn, config)
	if err := secure.Handshake(); err != nil {
		return nil, err
	}
	return &Conn{Conn: secure, TLS: secure.ConnectionState(), reader: bufio.NewReader(secure)}, nil
}

// Send makes one request on a new plain connection, and fails the test if no
// response comes.
func Send(t testing.TB, address netip.AddrPort, request Request) Response {
	t.Helper()
	conn, err := Dial(t, address, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	return conn.Send(t, request)
}

// Send is [Conn.Do] that fails the test if no response comes.
func (c *Conn) Send(t testing.TB, request Request) Response {
	t.Helper()
	response, err := c.Do(request)
	if err != nil {
		t.Fatalf("%s%s: %v", request.Host, request.Target, err)
	}
	return response
}

// Do sends a request and reads its response.
func (c *Conn) Do(request Request) (Response, error) {
	if err := c.SetDeadline(time.Now().Add(patience)); err != nil {
		return Response{}, err
	}
	if _, err := io.WriteString(c, request.text()); err != nil {
		return Response{}, err
	}
	raw, err := http.ReadResponse(c.reader, &http.Request{Method: request.Method})
	if err != nil {
		return Response{}, err
	}
	defer func() { _ = raw.Body.Close() }() // it is read to its end
	body, err := io.ReadAll(raw.Body)
	response := Response{Status: raw.StatusCode, Header: raw.Header, Body: string(body)}
	if err == nil && len(body) > 0 && raw.Header.Get("Content-Type") == echoType {
		err = json.Unmarshal(body, &response.Echo)
	}
	return response, err
}

// Read returns the bytes that follow the last response.
func (c *Conn) Read(p []byte) (int, error) { return c.reader.Read(p) }

func (r Request) text() string {
	lines := []string{cmp.Or(r.Method, http.MethodGet) + " " + cmp.Or(r.Target, "/") + " " + cmp.Or(r.Protocol, "HTTP/1.1")}
	if r.Host != "" {
		lines = append(lines, "Host: "+r.Host)
	}
	return strings.Join(append(lines, r.Headers...), "\r\n") + "\r\n\r\n" + r.Body
}
