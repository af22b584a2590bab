// Package generate makes random objects for property tests. Names are drawn from
// small pools, so that objects often refer to, replace and conflict with each other.
//
// There are three flavours, so that none dilutes another: New is for Gateway API and neutral
// gateways, NewMesh for Istio's kinds and the registries, and NewIngress for both kinds of Ingress.
//
// To cover a new input kind, add a function for it to Object, and one to Broken, or to
// their counterparts in another flavour.
package generate

import (
	"math/rand/v2"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/selfsigned"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// Generator makes the same objects for the same seed, but for their private keys.
type Generator struct {
	*rand.Rand
	// Each of these is nil but in its own flavour.
	mesh      *meshTraits
	ingresses *ingressTraits
}

// New returns a generator of gateways and their routes.
func New(seed uint64) Generator { return Generator{Rand: rand.New(rand.NewPCG(seed, 0))} }

// Proxies returns every proxy that the objects of [New] can describe.
func Proxies() []model.Proxy {
	return []model.Proxy{
		{Kind: model.Gateway, Namespace: "a", Name: "edge"},
		{Kind: model.Gateway, Namespace: "b", Name: "edge"},
		{Kind: model.Gateway},
	}
}

// Proxies returns some that the generator's objects are for. Each call may give others.
func (g Generator) Proxies() []model.Proxy {
	if g.mesh != nil {
		return g.meshProxies()
	}
	if g.ingresses != nil {
		return g.ingressProxies()
	}
	return Proxies()
}

// Object returns an object of any kind. Most are valid in themselves.
func (g Generator) Object() model.Object {
	if g.mesh != nil {
		return g.meshObject()
	}
	if g.ingresses != nil {
		return g.ingressObject()
	}
	return pick(g,
		g.namespace, g.gatewayClass, g.gatewayState, g.grant, g.secret, g.secret,
		g.foreignPolicy, g.foreignPolicy, g.custom, g.custom,
		g.gateway, g.gateway, g.httpRoute, g.httpRoute, g.httpRoute, g.httpRoute, g.httpRoute,
		g.service, g.service, g.service, g.endpointSlice, g.endpointSlice, g.endpointSlice,
		g.grpcRoute, g.gatewayTLSRoute, g.gatewayTCPRoute, g.udpRoute, g.listenerSet, g.tlsPolicy, g.authorities,
		g.neutralService, g.neutralListener, g.neutralRoute, g.neutralRoute,
		pick(g, g.neutralPlugin, g.istioPlugin, g.pluginSecret),
	)()
}

// Broken returns an object that has a fault, under a name that no other object has
// or refers to. The paths of its rules start with "/broken", or they are for [BrokenHost].
func (g Generator) Broken() model.Object {
	if g.mesh != nil {
		return g.brokenMeshObject()
	}
	if g.ingresses != nil {
		return g.brokenIngressObject()
	}
	return pick(g, g.brokenHTTPRoute, g.brokenHTTPRoute, g.brokenHTTPRoute, g.brokenGateway, g.brokenEndpointSlice,
		g.brokenGrant, g.brokenGRPCRoute, g.brokenStreamRoute, g.brokenListenerSet, g.brokenTLSPolicy,
		g.brokenNeutralRoute, g.brokenNeutralListener)()
}

// Objects returns n objects, some of which share a key.
func (g Generator) Objects(n int) []model.Object {
	objects := make([]model.Object, n)
	for i := range objects {
		objects[i] = g.Object()
	}
	return objects
}

// Edit returns set with a few objects added, replaced or removed.
func (g Generator) Edit(set model.Set) (model.Set, error) {
	for range 1 + g.IntN(3) {
		object := g.Object()
		key, err := model.KeyOf(object)
		if err != nil {
			return set, err
		}
		if g.oneIn(4) {
			set = set.Without(key)
		} else if set, err = set.With(object); err != nil {
			return set, err
		}
	}
	return set, nil
}

// Options returns valid options.
func (g Generator) Options() model.Options {
	var options model.Options
	options.AssumeRefs = g.oneIn(4)
	options.IPFamily = pick(g, cluster.PreferIPv4, cluster.PreferIPv4, cluster.IPv4, cluster.DualStack)
	options.Backends.Discovery = pick(g, "", "", "", model.ByClusterIP, model.ByDNS)
	options.Backends.AllowExternalName = g.oneIn(2)
	if g.oneIn(4) {
		options.Listeners.PortMap = map[uint16]uint16{80: 8080}
	}
	if g.oneIn(2) {
		options.Hooks = g.Hooks()
	}
	if g.mesh != nil {
		g.addMeshOptions(&options)
	}
	if g.ingresses != nil {
		g.addIngressOptions(&options)
	}
	g.addPluginOptions(&options)
	options.Listeners.ScopedRoutes = g.oneIn(4)
	return options
}

func pick[T any](g Generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// maybe returns nil half of the time.
func maybe[T any](g Generator, choices ...T) *T {
	if g.oneIn(2) {
		return nil
	}
	return new(pick(g, choices...))
}

// mostly returns the usual value, but now and then an odd one.
func mostly[T any](g Generator, usual T, odd ...T) T {
	if g.oneIn(16) {
		return pick(g, odd...)
	}
	return usual
}

func several[T any](g Generator, least, most int, one func() T) []T {
	items := make([]T, least+g.IntN(most-least+1))
	for i := range items {
		items[i] = one()
	}
	return items
}

func (g Generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g Generator) namespaceName() string { return pick(g, "a", "a", "b") }
func (g Generator) serviceName() string   { return pick(g, "web", "api") }
func (g Generator) path() string          { return pick(g, "/", "/", "/x", "/x/", "/x/y", "/z") }

func (g Generator) hostname() string {
	return pick(g, "shop.example.com", "Blog.example.com", "*.example.com", "a.b.example.com", "*.b.example.com", "other.test")
}

func (g Generator) address() string {
	return pick(g, "127.0.1.1", "127.0.1.2", "127.0.1.3", "::1", "0::1", "localhost")
}

func (g Generator) created() time.Time { return pick(g, time.Time{}, time.Unix(1, 0), time.Unix(2, 0)) }

func (g Generator) meta(names ...string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace:         g.namespaceName(),
		Name:              pick(g, names...),
		Generation:        g.Int64N(3),
		CreationTimestamp: metav1.NewTime(g.created()),
	}
}

var keyPairs = sync.OnceValue(func() (pairs [2]listener.KeyPair) {
	for i := range pairs {
		pairs[i], _ = selfsigned.New("example.com") // an empty pair is one more fault
	}
	return pairs
})

func (g Generator) keyPair() listener.KeyPair {
	pairs := keyPairs()
	if g.oneIn(8) {
		return listener.KeyPair{Chain: pairs[0].Chain, Key: pairs[1].Key}
	}
	return pick(g, pairs[:]...)
}
