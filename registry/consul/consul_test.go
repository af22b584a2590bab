package consul_test

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/registrytest"
	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/consul"
)

// These tests have what a real Consul does not do. Package e2e runs a real one.

const shop = "shop.dc.consul:80 = 10.0.0.1:80"

// answer is an agent that has the service shop, and never blocks.
func answer(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Consul-Index", "7")
	w.Header().Set("X-Consul-LastContact", "0")
	_, _ = io.WriteString(w, map[string]string{
		"/v1/health/state/any":    `[]`,
		"/v1/catalog/services":    `{"shop": []}`,
		"/v1/health/service/shop": `[{"Node": {"Address": "10.0.0.1"}, "Service": {"Port": 80, "Meta": null}}]`,
	}[r.URL.Path])
}

func follow(t *testing.T, token string, handler http.HandlerFunc) *registrytest.Following {
	address := envoytest.Serve(t, handler).String()
	return registrytest.FollowClient(t, consul.New(registry.Consul{Address: address, Datacenter: "dc", Token: token}))
}

func TestNothingIsTakenFromTheEnvironment(t *testing.T) {
	foreign := rand.Text()
	tokenFile := filepath.Join(t.TempDir(), "token")
	if err := os.WriteFile(tokenFile, []byte(foreign), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"HTTP_TOKEN", "HTTP_AUTH", "NAMESPACE", "PARTITION", "CACERT"} {
		t.Setenv("CONSUL_"+name, foreign)
	}
	t.Setenv("CONSUL_HTTP_SSL", "true")
	for file, token := range map[string]string{tokenFile: "", tokenFile + ".missing": rand.Text()} {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Setenv("CONSUL_HTTP_TOKEN_FILE", file)
			follow(t, token, func(w http.ResponseWriter, r *http.Request) {
				if strings.Contains(fmt.Sprint(r.URL, r.Header), foreign) || r.Header.Get("Authorization") != "" || r.Header.Get("X-Consul-Token") != token {
					t.Errorf("the request for %s has the headers %v", r.URL, r.Header)
				}
				answer(w, r)
			}).AwaitServices(t, shop)
		})
	}
}

func TestFaultsKeepTheInstancesAndTellNoToken(t *testing.T) {
	token := rand.Text()
	for want, fault := range map[string]http.HandlerFunc{
		"it answers 403":    func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no ACL for "+token, http.StatusForbidden) },
		"no X-Consul-Index": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "null") },
		"it is not the JSON": func(w http.ResponseWriter, r *http.Request) {
			r.URL.Path = ""
			answer(w, r)
			_, _ = io.WriteString(w, "<"+token)
		},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			var isFaulty atomic.Bool
			f := follow(t, token, func(w http.ResponseWriter, r *http.Request) {
				if isFaulty.Load() {
					fault(w, r)
				} else {
					answer(w, r)
				}
			})
			f.AwaitServices(t, shop)
			isFaulty.Store(true)
			f.AwaitProblems(t, want)
			f.AwaitServices(t, shop)
			isFaulty.Store(false)
			f.AwaitProblems(t)
			f.MustNotHaveTold(t, token)
		})
	}
}

func TestABadEntryCostsOnlyItself(t *testing.T) {
	f := follow(t, "", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/health/service/shop" {
			r.URL.Path = ""
			answer(w, r)
			_, _ = io.WriteString(w, `[null, {}, {"Node": {}, "Service": {"Address": "10.0.0.2", "Port": 65616}}, {"Node": {}, "Service": {"Address": "10.0.0.1", "Port": 80}}]`)
			return
		}
		answer(w, r)
	})
	f.AwaitServices(t, shop)
	f.AwaitProblems(t, "records cannot be read")
}

func TestAnAgentThatHangsTimesOut(t *testing.T) {
	address := envoytest.Serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	client := consul.New(registry.Consul{Address: address.String(), Datacenter: "dc", Timeout: 50 * time.Millisecond})
	registrytest.FollowClient(t, client).AwaitProblems(t, "it has not answered in 50ms")
}
