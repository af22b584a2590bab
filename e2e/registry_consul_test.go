//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/registrytest"
	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/consul"
)

func TestTrafficFollowsConsul(t *testing.T) {
	t.Parallel()
	token := rand.Text()
	agent := registrytest.StartConsul(t, token)
	put := func(path, format string, args ...any) {
		t.Helper()
		registrytest.MustCall(t, http.MethodPut, fmt.Sprintf("http://%s/v1/%s?token=%s", agent, path, token), fmt.Sprintf(format, args...))
	}
	// An instance with no address has its node's.
	register := func(service, tag string, backend *envoytest.Backend, status string) {
		t.Helper()
		put("catalog/register", `{"Node": %[1]q, "Address": "127.0.0.1", "Check": {"Name": "alive", "ServiceID": %[2]q, "Status": %[3]q},
			"Service": {"Service": %[2]q, "Tags": [%[4]q], "Port": %[5]d, "Meta": {"protocol": "http2"}}}`, backend.Name, service, status, tag, backend.Address.Port())
	}
	deregister := func(backend *envoytest.Backend) { put("catalog/deregister", `{"Node": %q}`, backend.Name) }

	// The agent forgets all when it stops, so the outage is on the way to it.
	var isDown atomic.Bool
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: agent.String()})
	forward.ErrorLog = log.New(io.Discard, "", 0) // of each query that the client ends
	front := envoytest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isDown.Load() {
			panic(http.ErrAbortHandler)
		}
		forward.ServeHTTP(w, r)
	}))
	// With an interval of an hour, only a watch can bring a change in time.
	manifests := func(token string) string {
		return registrytest.Bridge(registrytest.Entry("consul", front)+
			", consulDatacenter: dc_1, consulServiceTag: public, consulRefreshInterval: 3600000000000, authSecretName: consul") +
			"{apiVersion: v1, kind: Secret, metadata: {name: consul, namespace: higress-system}, stringData: {consulToken: " + token + "}}"
	}

	first, second := envoytest.StartBackend(t, "first"), envoytest.StartBackend(t, "second")
	register("Shop_api", "Public", first, "passing")
	register("untagged", "private", first, "passing")
	name := cluster.Name{Host: "Shop-api.dc-1.consul", Port: first.Address.Port()}
	g := registrytest.StartGateway(t, registry.Types{Consul: consul.New}, name)
	g.AwaitStatus(t, 0, http.StatusInternalServerError)
	g.Apply(t, manifests(token))
	g.AwaitServices(t, fmt.Sprintf("%s:%d h2 = %s", name.Host, name.Port, first.Address))
	g.AwaitBackends(t, 0, "first")
	equal(t, "protocol", g.Send(t, 0).Echo.Protocol, "HTTP/2.0")

	g.MustChangeOnlyEndpoints(t, func() {
		register("Shop_api", "Public", second, "passing")
		g.AwaitBackends(t, 0, "first", "second")
		register("Shop_api", "Public", first, "warning")
		g.AwaitBackends(t, 0, "second")
		deregister(first)
		deregister(second)
		g.AwaitStatus(t, 0, http.StatusServiceUnavailable)
		register("Shop_api", "Public", second, "passing")
		g.AwaitBackends(t, 0, "second")

		isDown.Store(true)
		register("Shop_api", "Public", first, "critical") // which ends the queries that block
		g.AwaitProblems(t, "spec.registries[0]: the registry cannot be read")
		register("Shop_api", "Public", first, "passing")
		g.AwaitBackends(t, 0, "second")
		isDown.Store(false)
		g.AwaitProblems(t)
		g.AwaitBackends(t, 0, "first", "second")

		wrong := rand.Text()
		g.Apply(t, manifests(wrong))
		g.AwaitProblems(t, "403 Forbidden; its last instances stay")
		g.AwaitBackends(t, 0, "first", "second")
		g.MustNotHaveTold(t, token, wrong)
	})

	g.Apply(t, registrytest.Bridge())
	g.AwaitServices(t)
	g.AwaitProblems(t)
	g.AwaitStatus(t, 0, http.StatusInternalServerError)
}
