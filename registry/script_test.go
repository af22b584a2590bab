package registry_test

import (
	"context"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/registrytest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/registry"
)

// A puppet is a client that does what its test says. These tests run on synctest's clock.
type puppet struct {
	orders           chan func(report func([]registry.Service)) error
	watches, running atomic.Int32
}

func newPuppet() *puppet { return &puppet{orders: make(chan func(func([]registry.Service)) error)} }

func (p *puppet) Watch(ctx context.Context, report func([]registry.Service)) error {
	p.watches.Add(1)
	p.running.Add(1)
	defer p.running.Add(-1)
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case order := <-p.orders:
			if err := order(report); err != nil {
				return err
			}
		}
	}
}

func (p *puppet) do(order func(report func([]registry.Service)) error) {
	p.orders <- order
	synctest.Wait()
}

func (p *puppet) report(services ...registry.Service) {
	p.do(func(report func([]registry.Service)) error { report(services); return nil })
}

func (p *puppet) fail(err error) { p.do(func(func([]registry.Service)) error { return err }) }

type clientFunc func(context.Context, func([]registry.Service)) error

func (f clientFunc) Watch(ctx context.Context, report func([]registry.Service)) error {
	return f(ctx, report)
}

func service(host string, instances ...registry.Instance) registry.Service {
	return registry.Service{Host: host, Instances: instances}
}

func at(address string, port uint16) registry.Instance { return speaking("", address, port) }

func speaking(protocol, address string, port uint16) registry.Instance {
	return registry.Instance{Endpoint: endpoint.Endpoint{Address: address, Port: port}, Protocol: protocol}
}

// A scene is a follower whose Eureka and Consul entries get the puppet of their domain, "a" or "b".
type scene struct {
	*testing.T
	*registrytest.Following
	a, b *puppet
	// token is the last that a Consul client was given.
	token atomic.Value
}

const (
	eurekaA = "type: eureka, domain: a, port: 1"
	eurekaB = "type: eureka, domain: b, port: 1"
	consulA = "type: consul, domain: a, port: 1, consulDatacenter: dc"
)

func inScene(t *testing.T, test func(s *scene)) {
	synctest.Test(t, func(t *testing.T) {
		s := &scene{T: t, a: newPuppet(), b: newPuppet()}
		puppets := map[string]*puppet{"a:1": s.a, "b:1": s.b}
		s.Following = registrytest.Follow(t, registry.Config{Types: registry.Types{
			Eureka: func(e registry.Eureka) registry.Client { return puppets[e.Address] },
			Consul: func(c registry.Consul) registry.Client { s.token.Store(c.Token); return puppets[c.Address] },
		}})
		test(s)
	})
}

func (s *scene) follow(set model.Set) {
	s.Follow(set)
	synctest.Wait()
}

func (s *scene) apply(documents string) { s.follow(registrytest.Load(s, documents)) }

func (s *scene) bridge(entries ...string) { s.apply(registrytest.Bridge(entries...)) }

func (s *scene) wantServices(lines ...string) {
	s.Helper()
	if got := registrytest.Describe(s.Last().Set); !slices.Equal(got, lines) {
		s.Fatalf("the services are %q, want %q", got, lines)
	}
}

func (s *scene) wantProblems(texts ...string) {
	s.Helper()
	if !registrytest.HasProblems(s.Last(), texts...) {
		s.Fatalf("the problems are %q, want %q", s.Last().Problems, texts)
	}
}

func (s *scene) wantClient(p *puppet, watches, running int32) {
	s.Helper()
	if p.watches.Load() != watches || p.running.Load() != running {
		s.Fatalf("a client has begun %d watches and %d run, want %d and %d", p.watches.Load(), p.running.Load(), watches, running)
	}
}

func with(t *testing.T, set model.Set, objects ...model.Object) model.Set {
	t.Helper()
	set, err := set.With(objects...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}
