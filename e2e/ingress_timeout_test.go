//go:build e2e

package e2e

import (
	"net"
	"net/http"
	"net/netip"
	"sync"
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func timeoutAnnotationTests() []annotationTest {
	return []annotationTest{
		{"nginx timeouts", []string{"proxy-connect-timeout", "proxy-read-timeout", "proxy-send-timeout"}, nginxTimeouts},
		{"higress timeouts", []string{"timeout"}, higressTimeouts},
	}
}

// checkAtOnce is check for exchanges that take seconds.
func (p ingressProxy) checkAtOnce(t *testing.T, exchanges []exchange) {
	t.Helper()
	var group sync.WaitGroup
	for _, e := range exchanges {
		group.Go(func() { p.check(t, []exchange{e}) })
	}
	group.Wait()
}

// mutePod never accepts. The kernel still connects, but Envoy counts a TLS handshake as connecting.
func mutePod(t *testing.T) istioPod {
	t.Helper()
	listener, err := net.Listen("tcp", netip.AddrPortFrom(envoytest.Loopback(), 0).String())
	must(t, err)
	t.Cleanup(func() { must(t, listener.Close()) })
	return istioPod{name: "mute", address: netip.MustParseAddrPort(listener.Addr().String())}
}

// drippingPod takes longer than two seconds to answer, and is never silent for long.
func drippingPod(t *testing.T) istioPod {
	t.Helper()
	return istioPod{name: "dripping", address: envoytest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for range 50 {
			_, _ = w.Write([]byte(".")) // the client notices an answer that is cut short
			_ = http.NewResponseController(w).Flush()
			time.Sleep(50 * time.Millisecond)
		}
	}))}
}

func nginxTimeouts(t *testing.T, serve serveIngress) {
	p := serve(ingressScenario{
		backends:  []string{"a", "silent"},
		manifests: []string{istioService("mute", mutePod(t)), istioService("dripping", drippingPod(t))},
		config:    map[string]string{"proxy-connect-timeout": "3600", "proxy-read-timeout": "1"},
		objects: ingresses(
			ingressOf{name: "default", paths: []string{"/ silent"}},
			ingressOf{name: "read", nginx: map[string]string{"proxy-read-timeout": "3600"}},
			ingressOf{name: "send", nginx: map[string]string{"proxy-send-timeout": "3600"}},
			ingressOf{name: "dripping", paths: []string{"/ dripping"}, nginx: map[string]string{"proxy-read-timeout": "2"}},
			ingressOf{name: "short", nginx: map[string]string{"proxy-read-timeout": "2"}},
			ingressOf{name: "connect", paths: []string{"/ mute"}, nginx: map[string]string{
				"proxy-connect-timeout": "1", "proxy-read-timeout": "3600", "backend-protocol": "HTTPS", "proxy-next-upstream": "off",
			}},
		),
	})
	p.checkAtOnce(t, []exchange{
		{url: "http://default.test/", headers: delay("1h"), status: 504},
		{url: "http://short.test/", headers: delay("1h"), status: 504},
		{url: "http://read.test/", headers: delay("2s"), backend: "a"},
		{url: "http://send.test/", headers: delay("2s"), backend: "a"},
		{name: "it is no total", url: "http://dripping.test/"},
		{url: "http://connect.test/", status: 503},
	})
	equal(t, "tries of a request that timed out", len(p.backends["silent"].Requests()), 1)
	equal(t, "connections that timed out", p.Stat(t, ".upstream_cx_connect_timeout"), 1)
}

func higressTimeouts(t *testing.T, serve serveIngress) {
	p := serve(ingressScenario{
		dialect:  model.Higress,
		backends: []string{"a"},
		config:   map[string]string{"higress": "downstream: {idleTimeout: 3600, routeTimeout: 1}"},
		objects: ingresses(
			ingressOf{name: "zero", higress: map[string]string{"timeout": "0"}},
			ingressOf{name: "short", higress: map[string]string{"timeout": "2"}},
			ingressOf{name: "long", higress: map[string]string{"timeout": "3600"}},
			ingressOf{name: "each-try", higress: map[string]string{"timeout": "3600", "proxy-next-upstream-timeout": "1", "proxy-next-upstream-tries": "1"}},
		),
	})
	p.checkAtOnce(t, []exchange{
		{name: "zero is the ConfigMap's", url: "http://zero.test/", headers: delay("1h"), status: 504},
		{url: "http://short.test/", headers: delay("1h"), status: 504},
		{url: "http://long.test/", headers: delay("2s"), backend: "a"},
		{url: "http://each-try.test/", headers: delay("1h"), status: 504},
	})
	equal(t, "tries that timed out", p.Stat(t, ".upstream_rq_per_try_timeout"), 2)
}
