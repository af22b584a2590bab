package eureka_test

import (
	"bytes"
	"net/http"
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/registrytest"
	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/eureka"
	"github.com/xdskit/xdskit/registry/internal/record"
)

const shop = "SHOP.eureka:8080 = 127.0.0.1:8080"

func follow(t *testing.T, reply string) (*registrytest.FakeEureka, *registrytest.Following) {
	t.Parallel()
	server := registrytest.StartFakeEureka(t, reply)
	return server, registrytest.FollowClient(t, eureka.New(registry.Eureka{Address: server.Address.String(), Interval: 10 * time.Millisecond}))
}

func TestRecords(t *testing.T) {
	_, f := follow(t, `{"applications": {"application": [
		{"name": "ONE", "instance": {"ipAddr": "10.0.0.1", "status": "UP", "port": {"$": "80"}, "metadata": {"protocol": "grpc", "weight": 2, "nested": {}}}},
		{"name": "MANY_1", "instance": [
			{"ipAddr": "10.0.0.1", "status": "UP", "port": {"$": 80}, "metadata": {"@class": "java.util.Collections$EmptyMap"}},
			{"ipAddr": "10.0.0.2", "status": "STARTING", "port": {"$": 80}},
			{"ipAddr": "10.0.0.3", "status": "UP", "port": {"$": 65616}},
			{"ipAddr": "10.0.0.4", "status": "UP", "port": {"$": 80, "@enabled": "false"}},
			{"ipAddr": "10.0.0.5", "status": "UP", "port": {"$": 443, "@enabled": "true"}, "securePort": {"$": 443, "@enabled": "true"}},
			{"ipAddr": "10.0.0.6", "status": "UP", "port": {"$": 80, "@enabled": "true"}, "securePort": {"$": 443, "@enabled": "true"}},
			{"ipAddr": "10.0.0.7", "status": "UP", "port": {"$": 443, "@enabled": true}, "securePort": {"$": 443, "@enabled": false}},
			{"ipAddr": 5}]},
		{"name": "BROKEN", "instance": 1}]}}`)
	f.AwaitServices(t, "MANY_1.eureka:80 = 10.0.0.1:80 10.0.0.6:80 10.0.0.7:443", "ONE.eureka:80 h2 = 10.0.0.1:80")
	f.AwaitProblems(t, "0 is not a port", "records cannot be read", `"BROKEN.eureka" cannot be read`, `"https"`)
}

func TestAnEmptyRegistryEmptiesItsServices(t *testing.T) {
	server, f := follow(t, registrytest.OneEurekaApplication)
	for _, empty := range []string{`{"applications": {"application": []}}`, `{"applications": {"versions__delta": "1"}}`} {
		f.AwaitServices(t, shop)
		server.Reply(empty)
		f.AwaitServices(t, "SHOP.eureka:8080 =")
		f.AwaitProblems(t)
		server.Reply(registrytest.OneEurekaApplication)
	}
}

func TestAGarbledReplyKeepsTheInstances(t *testing.T) {
	for name, reply := range map[string]string{
		"nothing": "", "a page": "<html>", "half": registrytest.OneEurekaApplication[:50], "other JSON": "{}", "no list": `{"applications": {"application": "x"}}`,
	} {
		t.Run(name, func(t *testing.T) {
			server, f := follow(t, registrytest.OneEurekaApplication)
			f.AwaitServices(t, shop)
			server.Reply(reply)
			f.AwaitProblems(t, "garbled")
			f.AwaitServices(t, shop)
			server.Reply(registrytest.OneEurekaApplication)
			f.AwaitProblems(t)
		})
	}
}

func TestFailuresSayWhy(t *testing.T) {
	t.Parallel()
	elsewhere := registrytest.StartFakeEureka(t, registrytest.OneEurekaApplication)
	for _, c := range []struct {
		want    string
		timeout time.Duration
		handler http.HandlerFunc
	}{
		{"it has not answered in 50ms", 50 * time.Millisecond, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }},
		{"it answers 302 Found", time.Hour, http.RedirectHandler("http://"+elsewhere.Address.String()+"/eureka/apps", http.StatusFound).ServeHTTP},
		{"it has given no complete HTTP reply", time.Hour, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }},
		{"the reply is garbled: it is larger than 64 MiB", time.Hour, func(w http.ResponseWriter, _ *http.Request) {
			padding := bytes.Repeat([]byte(" "), 1<<20)
			for range record.MaxReplyBytes/len(padding) + 1 {
				_, _ = w.Write(padding) // the client leaves
			}
		}},
	} {
		client := eureka.New(registry.Eureka{Address: envoytest.Serve(t, c.handler).String(), Timeout: c.timeout})
		if err := client.Watch(t.Context(), func([]registry.Service) { t.Fatal("it has reported") }); err == nil || err.Error() != c.want {
			t.Errorf("got the error %v, want %s", err, c.want)
		}
	}
}
