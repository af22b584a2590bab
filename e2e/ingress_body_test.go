//go:build e2e

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/xdstest"
)

func bodyAnnotationTests() []annotationTest {
	return []annotationTest{{"nginx bodies", []string{"proxy-body-size", "proxy-request-buffering"}, nginxBodies}}
}

// readingPod reads all of a body before it answers, and tells how it came.
func readingPod(t *testing.T) istioPod {
	t.Helper()
	return istioPod{name: "reading", address: envoytest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size, _ := io.Copy(io.Discard, r.Body) // Envoy cuts off one that is too large
		w.Header().Set("X-Size", strconv.FormatInt(size, 10))
		w.Header().Set("X-Chunked", strconv.FormatBool(len(r.TransferEncoding) > 0))
	}))}
}

// An upload is a POST with a body, and the status that it must get.
type upload struct {
	url     string
	size    int
	chunked bool
	status  int
}

// checkUpload returns the headers of the answer.
func (p ingressProxy) checkUpload(t *testing.T, u upload) http.Header {
	t.Helper()
	conn, request := p.open(t, exchange{url: u.url})
	framing, body := fmt.Sprint("Content-Length: ", u.size), strings.Repeat("x", u.size)
	if u.chunked {
		framing, body = "Transfer-Encoding: chunked", fmt.Sprintf("1\r\nx\r\n%x\r\n%s\r\n0\r\n\r\n", u.size-1, body[1:])
	}
	go func() { // a refusal may come before its end
		_, _ = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: %s\r\n%s\r\n\r\n%s", request.Target, request.Host, framing, body)
	}()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Fatalf("%+v: %v", u, err)
	}
	must(t, response.Body.Close())
	equal(t, fmt.Sprintf("status of %+v", u), response.StatusCode, u.status)
	if response.StatusCode == http.StatusOK {
		equal(t, "bytes that reached "+u.url, response.Header.Get("X-Size"), strconv.Itoa(u.size))
	}
	return response.Header
}

// checkWebsocketCarries has some bytes sent back through a websocket.
func (p ingressProxy) checkWebsocketCarries(t *testing.T, url string, size int64) {
	t.Helper()
	conn, request := p.open(t, exchange{url: url, headers: []string{"Connection: Upgrade", "Upgrade: websocket"}})
	equal(t, "status of the upgrade", conn.Send(t, request).Status, http.StatusSwitchingProtocols)
	go func() { _, _ = conn.Write(make([]byte, size)) }() // the reader notices a failure
	if echoed, err := io.CopyN(io.Discard, conn, size); err != nil {
		t.Errorf("the websocket of %s ended after %d bytes: %v", url, echoed, err)
	}
}

func nginxBodies(t *testing.T, serve serveIngress) {
	const kib, mib = 1 << 10, 1 << 20
	paths := []string{"/ reading", "/socket a"}
	p := serve(ingressScenario{
		backends:  []string{"a"},
		manifests: []string{istioService("reading", readingPod(t))},
		objects: append(ingresses(
			ingressOf{name: "default", paths: paths},
			ingressOf{name: "small", host: "*.small.test", secret: "small", paths: paths, nginx: map[string]string{"proxy-body-size": "1K"}},
			ingressOf{name: "large", paths: paths, nginx: map[string]string{"proxy-body-size": "2m"}},
			ingressOf{name: "unlimited", paths: paths, nginx: map[string]string{"proxy-body-size": "0"}},
			ingressOf{name: "buffered", paths: paths, nginx: map[string]string{"proxy-request-buffering": "on", "proxy-body-size": "2m"}},
			ingressOf{name: "buffered-small", paths: paths, nginx: map[string]string{"proxy-request-buffering": "on", "proxy-body-size": "1k"}},
			ingressOf{name: "buffered-unlimited", paths: paths, nginx: map[string]string{"proxy-request-buffering": "on", "proxy-body-size": "0"}},
		), xdstest.TLSSecret(t, "default", "small", "*.small.test")),
		problems: []model.Reason{model.Unsupported},
	})
	limits := map[string]int{
		"http://default.test/": mib, "https://x.small.test/": kib, "http://large.test/": 2 * mib, "http://buffered.test/": 2 * mib, "http://buffered-small.test/": kib,
	}
	for _, chunked := range []bool{false, true} {
		for url, limit := range limits {
			p.checkUpload(t, upload{url: url, size: limit, chunked: chunked, status: 200})
			p.checkUpload(t, upload{url: url, size: limit + 1, chunked: chunked, status: 413})
		}
		p.checkUpload(t, upload{url: "http://unlimited.test/", size: 3 * mib, chunked: chunked, status: 200})
	}

	// A body that was read first has a known length.
	for url, chunked := range map[string]string{"http://default.test/": "true", "http://buffered.test/": "false", "http://buffered-unlimited.test/": "true"} {
		equal(t, "chunks reach "+url, p.checkUpload(t, upload{url: url, size: kib, chunked: true, status: 200}).Get("X-Chunked"), chunked)
	}
	for _, url := range []string{"http://default.test/socket", "https://x.small.test/socket", "http://buffered-small.test/socket"} {
		p.checkWebsocketCarries(t, url, 2*mib)
	}
}
