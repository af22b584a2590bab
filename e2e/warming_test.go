//go:build e2e

package e2e

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	bootstrapv3 "github.com/envoyproxy/go-control-plane/envoy/config/bootstrap/v3"
	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	caresv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/network/dns_resolver/cares/v3"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// startSilentResolver runs a name server that answers nothing.
func startSilentResolver(t *testing.T) (address netip.AddrPort, wasAsked func() bool) {
	t.Helper()
	socket, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(envoytest.Loopback(), 0)))
	must(t, err)
	t.Cleanup(func() { must(t, socket.Close()) })
	var asked atomic.Bool
	go func() {
		_, err := socket.Read(make([]byte, 512))
		asked.Store(err == nil)
	}()
	return netip.MustParseAddrPort(socket.LocalAddr().String()), asked.Load
}

// withResolver has Envoy ask only one name server, and not give up on it.
func withResolver(address netip.AddrPort) func(*bootstrapv3.Bootstrap) {
	return func(b *bootstrapv3.Bootstrap) {
		b.TypedDnsResolverConfig = &corev3.TypedExtensionConfig{
			Name: "envoy.network.dns_resolver.cares",
			TypedConfig: wire.Pack(&caresv3.CaresDnsResolverConfig{
				Resolvers: []*corev3.Address{{Address: &corev3.Address_SocketAddress{SocketAddress: &corev3.SocketAddress{
					Address:       address.Addr().String(),
					PortSpecifier: &corev3.SocketAddress_PortValue{PortValue: uint32(address.Port())},
				}}}},
				QueryTries: wrapperspb.UInt32(1000),
			}),
		}
	}
}

func TestUnresolvedClusterHoldsUpNothing(t *testing.T) {
	byEachProtocol(t, func(t *testing.T, p protocol) {
		resolver, wasAsked := startSilentResolver(t)
		first := routing(numbered(0))
		first.options.Backends.AllowExternalName = true
		g := first.serveBy(t, p, withResolver(resolver))

		g.underLoad(t, "app.test", func() {
			// One switch comes with the cluster, and one after it.
			for n := 1; n <= 2; n++ {
				s := routing(numbered(n))
				s.manifests = append(s.manifests,
					service("lost", "type: ExternalName\nexternalName: lost.test"), httpRoute("lost", "lost.test", allTo("lost")))
				g.apply(t, s)
				g.reaches(t, "app.test", numbered(n))
			}
			envoytest.Eventually(t, "the name server is asked", wasAsked)
			g.awaitClusters(t, "lost", numbered(2))
		})
		g.check(t, []exchange{{url: "http://lost.test/", status: 503}})
	})
}

// tuned gives a service's cluster a connect timeout, and has it wait for its endpoints for ever.
func tuned(s scenario, service string, connectTimeout time.Duration) scenario {
	s.options.Hooks.EditCluster = func(_ model.HookContext, c *clusterv3.Cluster) error {
		if c.Name == clusterOf(service) {
			c.ConnectTimeout = durationpb.New(connectTimeout)
			c.EdsClusterConfig.EdsConfig.InitialFetchTimeout = durationpb.New(0)
		}
		return nil
	}
	return s
}

func (g gateway) checkTuned(t *testing.T, service string, connectTimeout time.Duration) {
	t.Helper()
	want := envoytest.Cluster{Name: clusterOf(service), ConnectTimeout: fmt.Sprint(connectTimeout.Seconds(), "s")}
	if active := g.ActiveClusters(t); !slices.Contains(active, want) {
		t.Errorf("the active clusters are %v, want %v among them", active, want)
	}
}

func TestChangedClusterWarms(t *testing.T) {
	byEachProtocol(t, func(t *testing.T, p protocol) {
		g := routing("app").serveBy(t, p)
		g.underLoad(t, "app.test", func() {
			for timeout := 10 * time.Second; timeout < 30*time.Second; timeout += time.Second {
				g.server.awaitLive(t, g.storeOptions(t, tuned(routing("app"), "app", timeout)))
				g.checkTuned(t, "app", timeout)
				g.reaches(t, "app.test", "app")
			}
		})
	})
}
