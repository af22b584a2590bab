package registry_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/registrytest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/registry"
)

var shop = service("shop", at("10.0.0.1", 80))

const shopLine = "shop:80 = 10.0.0.1:80"

func TestEditsStartAndStopOnlyTheirOwnClients(t *testing.T) {
	inScene(t, func(s *scene) {
		s.bridge(eurekaA, "type: static, domain: '10.0.0.9:80', port: 80")
		s.a.report(shop)
		s.wantProblems()

		s.bridge(eurekaB, eurekaA)
		s.b.report(service("cart", at("10.0.0.2", 80)))
		s.wantServices("cart:80 = 10.0.0.2:80", shopLine)
		s.wantClient(s.a, 1, 1)
		s.a.fail(errors.New("down"))
		s.wantProblems("spec.registries[1]: ")

		s.bridge(eurekaB)
		s.wantServices("cart:80 = 10.0.0.2:80")
		s.wantProblems()
		s.wantClient(s.b, 1, 1)

		s.apply("")
		time.Sleep(time.Hour)
		s.wantServices()
		s.wantClient(s.a, 1, 0)
		s.wantClient(s.b, 1, 0)
	})
}

func TestAnEditedEntryKeepsItsInstancesUntilItsNewClientAnswers(t *testing.T) {
	inScene(t, func(s *scene) {
		s.bridge(eurekaA + ", name: one")
		s.a.report(shop)
		s.bridge(eurekaB + ", name: one")
		s.wantClient(s.a, 1, 0)
		s.wantServices(shopLine)
		s.b.report(service("shop", at("10.0.0.2", 81)))
		s.wantServices("shop:80 = 10.0.0.2:81")
	})
}

func TestAClientFollowsItsSecret(t *testing.T) {
	inScene(t, func(s *scene) {
		bridge, first, second := registrytest.Bridge(consulA+", authSecretName: login"), rand.Text(), rand.Text()
		secret := func(name, token string) string {
			return fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: %s, namespace: higress-system}, stringData: {consulToken: %q}}\n---\n", name, token+"\n")
		}
		s.apply(bridge + secret("login", first))
		s.a.report(shop)
		s.apply(bridge + secret("login", first) + secret("other", second))
		s.wantClient(s.a, 1, 1)

		s.apply(bridge + secret("login", second))
		s.wantClient(s.a, 2, 1)
		s.wantServices(shopLine)
		if s.token.Load() != second {
			s.Error("the new client lacks the new token")
		}

		s.apply(bridge)
		s.wantClient(s.a, 2, 0)
		s.wantServices(shopLine)
		s.wantProblems("spec.registries[0].authSecretName: Secret/higress-system/login is not found; create it; its last instances stay (approximated)")
		s.apply(bridge + secret("login", second))
		s.wantClient(s.a, 3, 1)
		s.wantProblems()
		s.MustNotHaveTold(s, first, second)
	})
}

func TestAFailureKeepsTheInstancesAndIsReportedUntilAnAnswer(t *testing.T) {
	for want, order := range map[string]func(func([]registry.Service)) error{
		"down":                        func(func([]registry.Service)) error { return errors.New("down") },
		"its client panicked: broken": func(func([]registry.Service)) error { panic("broken") },
		"read tcp 127.0.0.1:1: reset": func(func([]registry.Service)) error {
			loopback := net.IPv4(127, 0, 0, 1)
			return &net.OpError{Op: "read", Net: "tcp", Source: &net.TCPAddr{IP: loopback, Port: 50000}, Addr: &net.TCPAddr{IP: loopback, Port: 1}, Err: errors.New("reset")}
		},
	} {
		inScene(t, func(s *scene) {
			s.bridge(eurekaA)
			s.a.report(shop)
			s.a.do(order)
			time.Sleep(time.Hour)
			s.wantServices(shopLine)
			s.wantProblems(":6: McpBridge/higress-system/default: spec.registries[0]: the registry cannot be read: " + want + "; its last instances stay (approximated)")
			if reason := s.Last().Problems[0].Reason; reason != model.RegistryUnavailable {
				s.Errorf("the reason is %s", reason)
			}
			s.apply("# moves it\n" + registrytest.Bridge(eurekaA))
			s.wantProblems(":7: ")
			s.a.report(shop)
			s.wantProblems()
		})
	}
}

func TestAReportAfterAFailureIsIgnored(t *testing.T) {
	inScene(t, func(s *scene) {
		s.bridge(eurekaA)
		s.a.report(shop)
		var late func([]registry.Service)
		s.a.do(func(report func([]registry.Service)) error { late = report; return errors.New("down") })
		late(nil)
		synctest.Wait()
		s.wantServices(shopLine)
		s.wantProblems("down")
	})
}

func TestAFailingClientBacksOff(t *testing.T) {
	for _, answers := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			var watches atomic.Int32
			f := registrytest.FollowClient(t, clientFunc(func(_ context.Context, report func([]registry.Service)) error {
				if watches.Add(1); answers {
					report(nil)
				}
				return nil
			}))
			time.Sleep(10 * time.Minute)
			// Seven pauses grow to 30 seconds, and each is up to a quarter shorter.
			if got := watches.Load(); got < 26 || got > 34 {
				t.Errorf("there were %d watches in ten minutes", got)
			}
			f.AwaitProblems(t, "Registry/test: the registry cannot be read: its client has stopped")
		})
	}
}

func TestTheFirstUpdateWaitsForEveryRegistry(t *testing.T) {
	inScene(t, func(s *scene) {
		s.bridge(eurekaA, eurekaB, "type: eureka")
		s.a.report()
		s.b.fail(errors.New("not yet"))
		s.b.report(shop)
		if updates := s.Updates(); len(updates) != 1 {
			s.Fatalf("there were %d updates, want only the whole one", len(updates))
		}
		s.wantServices(shopLine)
	})
}

func TestTheWaitIsBoundedAndOnlyAtTheStart(t *testing.T) {
	inScene(t, func(s *scene) {
		s.bridge(eurekaA)
		time.Sleep(registry.DefaultWait - time.Second)
		if len(s.Updates()) > 0 {
			s.Fatal("a set came before the registry's answer")
		}
		time.Sleep(2 * time.Second)
		s.wantProblems("it has not answered in 15s (dropped)")

		next := registrytest.Load(s, registrytest.Bridge(eurekaA, eurekaB))
		if s.follow(next); s.Last().Input != next {
			s.Error("a new registry holds up its set")
		}
	})
}

func TestOnlyEachClustersDefaultBridgeInHigressNamespaceIsRead(t *testing.T) {
	inScene(t, func(s *scene) {
		const bridge = "{apiVersion: networking.higress.io/v1, kind: McpBridge, metadata: {%s}, spec: {registries: [{%s}]}}\n---\n"
		const read = "name: default, namespace: higress-system, annotations: {xdskit.dev/cluster: "
		set := registrytest.Load(s, fmt.Sprintf(bridge+bridge+bridge+bridge, read+"east}", eurekaA, read+"west}", eurekaB,
			"name: other, namespace: higress-system", eurekaA, "name: default, namespace: tenant", eurekaA))
		s.follow(set)
		s.a.report(shop)
		s.b.report(service("shop", at("10.0.0.2", 81)))
		s.wantClient(s.a, 1, 1)
		s.wantServices("shop@east:80 = 10.0.0.1:80", "shop@west:80 = 10.0.0.2:81")

		s.follow(set.WithoutCluster("east"))
		s.wantClient(s.a, 1, 0)
		s.wantServices("shop@west:80 = 10.0.0.2:81")
	})
}

func TestASetSharesAllThatHasNotChanged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPuppet()
		s := &scene{T: t, Following: registrytest.FollowClient(t, p)}
		wantChange := func(change func(), want ...string) {
			t.Helper()
			before := s.Last().Set
			change()
			var changed []string
			for key := range s.Last().Set.Changes(before) {
				changed = append(changed, key.String())
			}
			cart := model.NewKey(kind.NeutralService, "", "cart")
			old, _ := before.Get(cart)
			if now, _ := s.Last().Set.Get(cart); !slices.Equal(changed, want) || now.Object != old.Object {
				t.Errorf("%q have changed, want %q, and the same cart", changed, want)
			}
		}
		first, second := at("10.0.0.2", 80), at("10.0.0.3", 80)
		p.report(shop, service("cart", first, second))
		wantChange(func() { p.report(service("shop", first), service("cart", second, first)) }, "Service/shop")
		wantChange(func() { s.follow(with(t, model.Set{}, model.Listener{Name: "http"})) }, "Listener/http")
		wantChange(func() { s.follow(model.Set{}) }, "Listener/http")

		updates := len(s.Updates())
		if p.report(service("shop", first), service("cart", first, second)); len(s.Updates()) != updates {
			t.Error("an answer with no news gave an update")
		}

		s.follow(with(t, model.Set{}, model.Service{Host: "shop", Ports: []model.ServicePort{{Port: 1}}}))
		p.report(shop, service("cart", first))
		s.wantServices("cart:80 = 10.0.0.2:80", "shop:1 =")
		s.wantProblems("Service/shop: a registry has this host too")
		s.follow(model.Set{})
		s.wantServices("cart:80 = 10.0.0.2:80", shopLine)
		s.wantProblems()
	})
}

func TestObjectsThatMoveInTheirFilesTakeTheirNewLines(t *testing.T) {
	inScene(t, func(s *scene) {
		s.bridge(eurekaA)
		s.a.report(shop)
		s.apply("\n\n" + registrytest.Bridge(eurekaA))
		s.wantServices(shopLine)
		if bridge, _ := s.Last().Set.Get(model.NewKey(kind.McpBridge, "higress-system", "default")); bridge.Origin.Line != 3 {
			s.Errorf("the McpBridge is on line %d, want 3", bridge.Origin.Line)
		}
	})
}
