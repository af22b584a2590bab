//go:build e2e

package e2e

import (
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"time"

	bootstrapv3 "github.com/envoyproxy/go-control-plane/envoy/config/bootstrap/v3"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/envoytest"
)

const (
	// never stands for a timeout that a test must do without.
	never = 1000 * time.Hour
	// removalGrace is short, and still a hundred times the pause of pausingFilter.
	removalGrace = 2 * time.Second
)

type protocol string

const (
	delta           protocol = "delta"
	stateOfTheWorld protocol = "state of the world"
)

func byEachProtocol(t *testing.T, test func(*testing.T, protocol)) {
	t.Parallel()
	for _, p := range []protocol{delta, stateOfTheWorld} {
		t.Run(string(p), func(t *testing.T) {
			t.Parallel()
			test(t, p)
		})
	}
}

// A dynamicGateway gets its scenarios from a server.
type dynamicGateway struct {
	gateway
	serverAddress string
	// config is that of the next server to start.
	config ads.Config
	server *xdsServer
	link   lossyLink
}

// serveBy is serve for a scenario that will change.
func (s scenario) serveBy(t *testing.T, p protocol, edits ...func(*bootstrapv3.Bootstrap)) *dynamicGateway {
	t.Helper()
	g := &dynamicGateway{
		gateway:       newGateway(t),
		serverAddress: freeAddress(t).String(),
		config:        ads.Config{AckTimeout: never, RemovalGrace: removalGrace},
	}
	revision := g.start(t, s)
	dynamic, err := bootstrap.Dynamic(edgeProxy(), bootstrap.DynamicOptions{Server: g.serverAddress, StateOfTheWorld: p == stateOfTheWorld})
	must(t, err)
	for _, edit := range edits {
		edit(dynamic)
	}
	// Envoy closes a removed listener's connections at random, the sooner the shorter the drain.
	drainTime := never
	if s.drainsAtOnce {
		drainTime = 0
	}
	g.Envoy = envoytest.Start(t, dynamic, "--drain-time-s", fmt.Sprint(int(drainTime.Seconds())))
	g.server.awaitLive(t, revision)
	return g
}

func freeAddress(t *testing.T) netip.AddrPort {
	t.Helper()
	return netip.AddrPortFrom(envoytest.Loopback(), envoytest.FreePort(t))
}

func (g *dynamicGateway) start(t *testing.T, s scenario) cache.Revision {
	t.Helper()
	s = g.place(t, s)
	c, err := cache.New(s.options)
	must(t, err)
	set, _ := s.load(t)
	revision := c.Store(set)
	g.server = startServer(t, g.serverAddress, c, g.config, &g.link)
	return revision
}

// restart replaces the server by one that knows only a scenario, mends the link, and
// waits until the scenario is live.
func (g *dynamicGateway) restart(t *testing.T, s scenario) {
	t.Helper()
	g.server.kill()
	g.link.losesEndpoints.Store(false)
	revision := g.start(t, s)
	g.server.awaitLive(t, revision)
}

// store gives the server a scenario's objects, but not its options.
func (g *dynamicGateway) store(t *testing.T, s scenario) cache.Revision {
	t.Helper()
	set, _ := g.place(t, s).load(t)
	return g.server.cache.Store(set)
}

func (g *dynamicGateway) storeOptions(t *testing.T, s scenario) cache.Revision {
	t.Helper()
	revision, err := g.server.cache.SetOptions(g.place(t, s).options)
	must(t, err)
	return revision
}

// apply stores a scenario, and waits until it is live.
func (g *dynamicGateway) apply(t *testing.T, s scenario) {
	t.Helper()
	g.server.awaitLive(t, g.store(t, s))
}

// routing returns a scenario in which app.test leads to the first backend, and
// other.test to the second if there is one.
func routing(backends ...string) scenario {
	s := scenario{backends: backends}
	for i, name := range []string{"app", "other"}[:len(backends)] {
		s.manifests = append(s.manifests, httpRoute(name, name+".test", allTo(backends[i])))
	}
	return s
}

func (g gateway) underLoad(t *testing.T, host string, change func()) {
	t.Helper()
	envoytest.UnderLoad(t, g.address(80), envoytest.Request{Host: host}, change)
}

// reaches checks that a change is in force now. Envoy acknowledges one when it has
// queued it for its worker, so a single request may overtake it.
func (g gateway) reaches(t *testing.T, host, backend string) {
	t.Helper()
	request := envoytest.Request{Host: host}
	if envoytest.Send(t, g.address(80), request).Echo.Backend == backend {
		return
	}
	if got := envoytest.Send(t, g.address(80), request); got.Echo.Backend != backend {
		t.Errorf("%s gave status %d from the backend %q, want %q", host, got.Status, got.Echo.Backend, backend)
	}
}

func clusterOf(service string) string {
	return "outbound|80||" + service + ".default.svc.cluster.local"
}

// awaitClusters waits until Envoy has those of some services, and no other.
func (g gateway) awaitClusters(t *testing.T, services ...string) {
	t.Helper()
	envoytest.Eventually(t, fmt.Sprint("Envoy has only the clusters of ", services), func() bool {
		return slices.EqualFunc(g.ActiveClusters(t), slices.Sorted(slices.Values(services)),
			func(c envoytest.Cluster, service string) bool { return c.Name == clusterOf(service) })
	})
}
