//go:build e2e

package e2e

import (
	"net/netip"
	"testing"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func TestBindAddress(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]model.ListenerOptions{
		"for every gateway":      {Address: envoytest.Loopback(), GatewayAddresses: map[string]netip.Addr{"default/other": netip.IPv6Loopback()}},
		"for this gateway alone": {Address: netip.IPv6Loopback(), GatewayAddresses: map[string]netip.Addr{"default/edge": envoytest.Loopback()}},
	} {
		t.Run(name, func(t *testing.T) {
			g := scenario{options: model.Options{Listeners: options}}.serve(t)
			bound := envoytest.Send(t, g.Admin, envoytest.Request{Host: "admin", Target: "/listeners"}).Body
			equal(t, "listeners", bound, "tcp/80::"+g.address(80).String()+"\n")
			g.check(t, []exchange{{url: "http://h/", status: 404}})
		})
	}
}

// These bind every address, and a machine may lack IPv6, so they are not served.
func TestIPFamiliesLoad(t *testing.T) {
	t.Parallel()
	for _, family := range []cluster.IPFamily{cluster.PreferIPv4, cluster.IPv4, cluster.IPv6, cluster.DualStack} {
		s := scenario{manifests: []string{httpRoute("web", "", allTo("a"))}}
		s.options.IPFamily = family
		s.options.Backends.Resolve = []model.Resolution{{Host: "a.default.svc.cluster.local", Port: 80, Address: "localhost"}}
		if err := envoytest.Validate(t, s.bootstrap(t)); err != nil {
			t.Errorf("family %q: %v", family, err)
		}
	}
}

func TestTrustedHops(t *testing.T) {
	t.Parallel()
	s := scenario{backends: []string{"a"}, manifests: []string{httpRoute("web", "", allTo("a"))}}
	s.options.Listeners.HTTP.TrustedHops = 1
	s.options.Listeners.HTTP.AccessLog = accessLog("client=%DOWNSTREAM_REMOTE_ADDRESS_WITHOUT_PORT%")
	g := s.serve(t)
	conn, request := g.open(t, exchange{url: "http://h/", headers: []string{"X-Forwarded-For: 192.0.2.1, 192.0.2.2", "X-Forwarded-Proto: https"}})
	equal(t, "X-Forwarded-Proto", conn.Send(t, request).Echo.Header.Get("X-Forwarded-Proto"), "https")
	g.awaitLog(t, "client=192.0.2.2\n")
}
