//go:build e2e

package e2e

import (
	"crypto/elliptic"
	"testing"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// prefixTo returns a neutral rule that sends a prefix to one cluster.
func prefixTo(prefix string, name cluster.Name) route.Spec {
	return route.Spec{Match: route.Match{Path: route.Path{Value: prefix}}, Backends: []route.Backend{{Cluster: name}}}
}

func TestNeutralKinds(t *testing.T) {
	t.Parallel()
	heavy, light := envoytest.StartBackend(t, "heavy").Address.Port(), envoytest.StartBackend(t, "light").Address.Port()
	g := scenario{neutral: true, objects: []model.Object{
		model.Listener{Name: "plain", Port: 80},
		model.Listener{Name: "secure", Port: 443, Hostname: leafName, Certificates: []listener.KeyPair{issue(t, ecdsaKey(t, elliptic.P256()), nil)}},
		model.Service{Host: "web", Ports: []model.ServicePort{
			{Port: 80, Endpoints: []endpoint.Endpoint{{Address: "127.0.0.1", Port: heavy, Weight: 3}, {Address: "127.0.0.1", Port: light}}},
			{Port: 81, Protocol: cluster.HTTP2, Endpoints: []endpoint.Endpoint{{Address: "127.0.0.1", Port: light}}},
		}},
		model.Service{Host: "named", DNS: true, Ports: []model.ServicePort{{Port: heavy, Endpoints: []endpoint.Endpoint{{Address: "localhost"}}}}},
		model.Route{Name: "everywhere", Rules: []route.Spec{
			prefixTo("/", cluster.Name{Host: "web", Port: 80}),
			prefixTo("/h2c", cluster.Name{Host: "web", Port: 81}),
			prefixTo("/dns", cluster.Name{Host: "named", Port: heavy}),
			{Match: route.Match{Path: route.Path{Value: "/teapot"}}, Response: &route.Response{Status: 418, Body: "100% tea"}},
		}},
		model.Route{Name: "secure", Listeners: []string{"secure"}, Rules: []route.Spec{prefixTo("/teapot/secure", cluster.Name{Host: "web", Port: 81})}},
	}}.serve(t)

	g.check(t, []exchange{
		{url: "http://h/dns", backend: "heavy"},
		{url: "https://leaf.test/teapot/secure", backend: "light", certificate: leafName},
		{url: "http://leaf.test/teapot/secure", status: 418},
	})
	equal(t, "body", envoytest.Send(t, g.address(80), envoytest.Request{Host: "h", Target: "/teapot"}).Body, "100% tea")
	equal(t, "protocol", envoytest.Send(t, g.address(80), envoytest.Request{Host: "h", Target: "/h2c"}).Echo.Protocol, "HTTP/2.0")
	checkShares(t, g.sample(t, "http://h/"), map[outcome]float64{
		{status: 200, backend: "heavy", host: "h", target: "/"}: 0.75,
		{status: 200, backend: "light", host: "h", target: "/"}: 0.25,
	})
}
