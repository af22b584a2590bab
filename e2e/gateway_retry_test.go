//go:build e2e

package e2e

import (
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
)

// failingAtFirst fails the first two requests for each path, in the way that the path starts with.
func failingAtFirst() http.Handler {
	var mutex sync.Mutex
	seen := map[string]int{}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		seen[r.URL.Path]++
		failing := seen[r.URL.Path] <= 2
		mutex.Unlock()
		switch how, _, _ := strings.Cut(r.URL.Path[1:], "/"); {
		case !failing:
			w.WriteHeader(http.StatusAccepted)
		case how == "hang":
			<-r.Context().Done()
		case how == "reset":
			panic(http.ErrAbortHandler)
		default:
			status, _ := strconv.Atoi(how)
			w.WriteHeader(status)
		}
	})
}

func TestRetries(t *testing.T) {
	t.Parallel()
	retried := func(name, settings string) string {
		return httpRoute(name, name+".test", "[{"+settings+", backendRefs: [{name: flaky, port: 80}]}]")
	}
	scenario{manifests: []string{
		serviceAt("flaky", envoytest.Serve(t, failingAtFirst())),
		retried("twice", "retry: {codes: [500], attempts: 2}"),
		retried("once", "retry: {codes: [500]}"),
		retried("timed", "retry: {attempts: 20}, timeouts: {backendRequest: 500ms}"),
	}}.serve(t).check(t, []exchange{
		{url: "http://twice.test/500/a", status: 202},
		{url: "http://twice.test/502/a", status: 502},
		{url: "http://twice.test/reset/a", status: 202},
		{url: "http://once.test/500/b", status: 500},
		{url: "http://once.test/reset/b", status: 503},
		{url: "http://timed.test/hang/a", status: 202},
	})
}

func TestSessionsStayOnTheirEndpoint(t *testing.T) {
	t.Parallel()
	s := scenario{backends: []string{"one", "two"}, manifests: []string{
		httpRoute("cookie", "cookie.test", "[{sessionPersistence: {}, backendRefs: [{name: one, port: 80}, {name: two, port: 80},"+
			"{name: two, port: 80, filters: [{type: URLRewrite, urlRewrite: {hostname: again.test}}]}]}]"),
		httpRoute("header", "header.test", "[{sessionPersistence: {type: Header, sessionName: X-Session}, backendRefs: [{name: one, port: 80}]}]"),
	}}
	for _, name := range s.backends {
		second := endpointSlice(name, envoytest.StartBackend(t, name+"-b").Address)
		s.manifests = append(s.manifests, strings.Replace(second, "{name: "+name, "{name: "+name+"-b", 1))
	}
	g := s.serve(t)
	for host, endpoints := range map[string]int{"cookie.test": 4, "header.test": 2} {
		reached := map[string]bool{}
		conn, request := g.open(t, exchange{url: "http://" + host + "/"})
		for range 100 {
			request.Headers = nil
			first := conn.Send(t, request)
			reached[first.Echo.Backend] = true
			var cookies []string
			for _, line := range first.Header.Values("Set-Cookie") {
				cookie, _, _ := strings.Cut(line, ";")
				cookies = append(cookies, cookie)
			}
			request.Headers = []string{"Cookie: " + strings.Join(cookies, "; "), "X-Session: " + first.Header.Get("X-Session")}
			for range 3 {
				later := conn.Send(t, request).Echo
				equal(t, "endpoint of a session on "+host, later.Backend+" "+later.Host, first.Echo.Backend+" "+first.Echo.Host)
			}
		}
		equal(t, "endpoints that new sessions reach on "+host, len(reached), endpoints)
	}
}
