package registry_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/xdskit/xdskit/registry"
)

func TestAServiceKeepsItsFirstInstancesPortAndProtocol(t *testing.T) {
	inScene(t, func(s *scene) {
		s.bridge(eurekaA)
		s.a.report(service("shop"))
		s.wantServices()
		s.a.report(service("shop", speaking("TRI", "10.0.0.2", 80), speaking("grpc", "10.0.0.1", 90)))
		s.wantServices("shop:90 h2 = 10.0.0.1:90 10.0.0.2:80")

		s.a.report(service("shop"))
		time.Sleep(time.Hour)
		s.wantServices("shop:90 h2 =")
		s.a.report()
		time.Sleep(9 * time.Minute)
		s.a.report(shop)
		time.Sleep(time.Hour)
		s.wantServices("shop:90 h2 = 10.0.0.1:80")
		s.wantProblems(`"shop" keeps its first instance's protocol`)

		s.a.report()
		s.wantServices("shop:90 h2 =")
		s.wantProblems()
		time.Sleep(12 * time.Minute)
		s.wantServices()
		s.a.report(shop)
		s.wantServices(shopLine)
	})
}

func TestVirtualPorts(t *testing.T) {
	inScene(t, func(s *scene) {
		s.bridge(eurekaA + ", vport: {default: 8000, services: [{name: shop.eureka, value: 9000}, {name: CART.eureka, value: 70000}]}")
		s.a.report(service("SHOP.eureka", at("10.0.0.1", 80)), service("CART.eureka", at("10.0.0.2", 81)))
		s.wantServices("CART.eureka:8000 = 10.0.0.2:81", "SHOP.eureka:9000 = 10.0.0.1:80")
		s.wantProblems("spec.registries[0].vport.services[1].value: 70000 is not a port")
		s.bridge(eurekaA)
		s.wantServices("CART.eureka:81 = 10.0.0.2:81", "SHOP.eureka:80 = 10.0.0.1:80")
	})
}

func TestRegistriesPoolAHost(t *testing.T) {
	inScene(t, func(s *scene) {
		s.bridge(eurekaA, eurekaB)
		s.b.report(service("shop", at("10.0.0.2", 81)), service("shop", at("shop.example.com", 82)))
		s.a.report(shop)
		s.wantServices("shop:80 dns = 10.0.0.1:80 10.0.0.2:81 shop.example.com:82")
		s.bridge(eurekaA)
		s.wantServices(shopLine)
	})
}

func TestABadInstanceOrNameCostsOnlyItself(t *testing.T) {
	inScene(t, func(s *scene) {
		s.bridge(eurekaA)
		good := at("10.0.0.1", 80)
		s.a.report(service("unread", good))
		s.a.report(
			service("a|b", good), service("*.eureka", good), service("", good), service("line\nbreak", good),
			service("address", at("not an address", 80), good), service("port", at("10.0.0.0", 0), good),
			service("classic", speaking("dubbo", "10.0.0.1", 20880), speaking("dubbo", "10.0.0.2", 20880)),
			service("secure", speaking("https", "10.0.0.0", 443), good),
			registry.Service{Host: "garbled", Unreadable: 1, Instances: []registry.Instance{good}},
			registry.Service{Host: "unread", Err: errors.New("refused")},
		)
		s.wantServices("address:80 = 10.0.0.1:80", "garbled:80 = 10.0.0.1:80", "port:80 = 10.0.0.1:80", "secure:80 = 10.0.0.1:80", "unread:80 = 10.0.0.1:80")
		s.wantProblems(`"" has a name`, `"*.eureka" has a name`, `"address" has an invalid instance`, `"a|b" has a name`, `"garbled" has instances whose records`,
			`break" has a name`, `"port" has an invalid instance`, `"unread" cannot be read, and keeps its last instances: refused`,
			"classic Dubbo protocol, which is out of Envoy's reach; export it by Triple", `the protocol "https"`)

		s.a.report(registry.Service{Host: "unread", Err: errors.New("refused")})
		s.a.fail(errors.New("down"))
		s.wantProblems("the registry cannot be read: down")
	})
}

func TestProblemsOfServicesAreLimited(t *testing.T) {
	inScene(t, func(s *scene) {
		s.bridge(eurekaA)
		var services []registry.Service
		for i := range 500 {
			services = append(services, service(fmt.Sprint("classic-", i), speaking("dubbo", "10.0.0.1", 20880)))
		}
		if s.a.report(services...); len(s.Last().Problems) != 101 {
			s.Errorf("there are %d problems, want 100 and one for the rest", len(s.Last().Problems))
		}
	})
}

func TestAClientMayReuseWhatItHasReported(t *testing.T) {
	inScene(t, func(s *scene) {
		s.bridge(eurekaA)
		reused := service("shop", at("10.0.0.1", 80))
		reused.Instances[0].Labels = map[string]string{"version": "v1"}
		s.a.report(reused)
		before := s.Last().Set
		reused.Instances[0].Labels["version"] = "v2"
		if s.a.report(reused); s.Last().Set == before {
			s.Error("a new label changed nothing")
		}
	})
}
