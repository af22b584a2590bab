//go:build e2e

package e2e

import (
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
)

// A scriptedPod is an echo Pod that answers as each request tells it to.
type scriptedPod struct {
	istioPod
	echo *envoytest.Backend
}

// hangUp has a scriptedPod close the connection without an answer.
func hangUp() []string { return []string{"X-Hang-Up: yes"} }

// answerStatus has a scriptedPod answer with a status.
func answerStatus(status int) []string { return []string{"X-Status: " + strconv.Itoa(status)} }

// answerHeaders has a scriptedPod add lines such as "Location: /" to its answer.
func answerHeaders(lines ...string) []string {
	script := make([]string, len(lines))
	for i, line := range lines {
		script[i] = "X-Answer: " + line
	}
	return script
}

func startScriptedPod(t *testing.T, name string) scriptedPod {
	t.Helper()
	echo := envoytest.StartBackend(t, name)
	front := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: echo.Address.String()})
			r.Out.Host = r.In.Host
		},
		ModifyResponse: followScript,
		ErrorLog:       log.New(io.Discard, "", 0), // Envoy leaves early when it retries
	}
	return scriptedPod{istioPod{name: name, address: envoytest.Serve(t, front)}, echo}
}

func followScript(response *http.Response) error {
	script := response.Request.Header
	if script.Get("X-Hang-Up") != "" {
		panic(http.ErrAbortHandler)
	}
	if status, err := strconv.Atoi(script.Get("X-Status")); err == nil {
		response.StatusCode = status
	}
	for _, line := range script.Values("X-Answer") {
		name, value, _ := strings.Cut(line, ": ")
		response.Header.Add(name, value)
	}
	return nil
}

// scriptedService returns a Service with one scriptedPod of its name.
func scriptedService(t *testing.T, name string) string {
	t.Helper()
	return istioService(name, startScriptedPod(t, name).istioPod)
}

// responseTo sends the request of an exchange, and checks nothing.
func (p ingressProxy) responseTo(t *testing.T, e exchange) envoytest.Response {
	t.Helper()
	conn, request := p.open(t, e)
	return conn.Send(t, request)
}
