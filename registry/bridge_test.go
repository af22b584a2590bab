package registry_test

import (
	"crypto/rand"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/xdskit/xdskit/internal/registrytest"
	"github.com/xdskit/xdskit/registry"
)

// dialled has the settings of the clients that were made.
type dialled struct {
	Consul    registry.Consul
	Nacos     registry.Nacos
	Eureka    registry.Eureka
	ZooKeeper registry.ZooKeeper
}

func TestEntries(t *testing.T) {
	password := rand.Text()
	secret := fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: higress-system}, stringData: {nacosUsername: reader, nacosPassword: %s}}", password)
	const nacosA = "type: nacos2, domain: a, port: 1, nacosGroups: [G]"
	plainNacos := dialled{Nacos: registry.Nacos{Address: "a:1", Groups: []string{"G"}}}
	for name, c := range map[string]struct {
		entry    string
		want     dialled
		problems []string
	}{
		"all of Consul's fields": {
			entry: "type: consul, domain: '::1', port: 8500, consulDatacenter: dc, consulServiceTag: web, consulRefreshInterval: 60000000000",
			want:  dialled{Consul: registry.Consul{Address: "[::1]:8500", Datacenter: "dc", Tag: "web", Interval: time.Minute}},
		},
		"all of Nacos's fields": {
			entry: "type: nacos3, domain: a, port: 1, nacosNamespaceId: id, nacosNamespace: dev, nacosGroups: [G], nacosTimeout: 2000, " +
				"nacosRefreshInterval: 10000000000, authSecretName: login",
			want: dialled{Nacos: registry.Nacos{
				Address: "a:1", V3: true, NamespaceID: "id", Namespace: "dev", Groups: []string{"G"},
				Username: "reader", Password: password, Timeout: 2 * time.Second, Interval: 10 * time.Second,
			}},
		},
		"a relative path": {
			"type: zookeeper, domain: a, port: 1, zkServicesPath: [apps, /apps]",
			dialled{ZooKeeper: registry.ZooKeeper{Address: "a:1", Paths: []string{"/apps"}}}, []string{"[0].zkServicesPath[0]: "},
		},
		"an interval in seconds": {
			consulA + ", consulRefreshInterval: 30, consulNamespace: team",
			dialled{Consul: registry.Consul{Address: "a:1", Datacenter: "dc", Interval: 10 * time.Second}},
			[]string{"[0].consulNamespace: ", "[0].consulRefreshInterval: is in nanoseconds"},
		},
		"fields of other types": {
			eurekaA + ", authSecretName: login, protocol: https, sni: a",
			dialled{Eureka: registry.Eureka{Address: "a:1"}}, []string{"[0].authSecretName: ", "[0].protocol: ", "[0].sni: "},
		},
		"access keys":          {nacosA + ", nacosAccessKey: id, nacosSecretKey: " + password, plainNacos, []string{"[0].nacosAccessKey: ", "[0].nacosSecretKey: "}},
		"a negative timeout":   {nacosA + ", nacosTimeout: -1", plainNacos, []string{"[0].nacosTimeout: "}},
		"no domain or port":    {entry: "type: eureka", problems: []string{"[0].domain: ", "[0].port: "}},
		"a port out of range":  {entry: "type: eureka, domain: a, port: 65536", problems: []string{"[0].port: "}},
		"a user in the domain": {entry: "type: eureka, port: 1, domain: 'reader:" + password + "@a'", problems: []string{"[0].domain: "}},
		"a forward proxy":      {entry: eurekaA + ", proxyName: egress", problems: []string{"[0].proxyName: "}},
		"an unknown type":      {entry: "type: etcd, domain: a, port: 1", problems: []string{"[0].type: a registry of an unknown type is not dialled"}},
		"no datacenter":        {entry: "type: consul, domain: a, port: 1", problems: []string{"[0].consulDatacenter: "}},
		"no groups":            {entry: "type: nacos, domain: a, port: 1", problems: []string{"[0].nacosGroups: "}},
		"an address server":    {entry: nacosA + ", nacosAddressServer: b", problems: []string{"[0].nacosAddressServer: "}},
		"a missing Secret":     {entry: nacosA + ", authSecretName: gone", problems: []string{"[0].authSecretName: Secret/higress-system/gone is not found; create it (dropped)"}},
		"a Secret with no key": {entry: consulA + ", authSecretName: login", problems: []string{"[0].authSecretName: Secret/higress-system/login has no consulToken"}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var got dialled
				p := newPuppet()
				s := &scene{T: t, Following: registrytest.Follow(t, registry.Config{Types: registry.Types{
					Consul:    func(c registry.Consul) registry.Client { got.Consul = c; return p },
					Nacos:     func(n registry.Nacos) registry.Client { got.Nacos = n; return p },
					Eureka:    func(e registry.Eureka) registry.Client { got.Eureka = e; return p },
					ZooKeeper: func(z registry.ZooKeeper) registry.Client { got.ZooKeeper = z; return p },
				}})}
				if s.apply(registrytest.Bridge(c.entry) + secret); p.running.Load() > 0 {
					p.report()
				}
				if diff := cmp.Diff(c.want, got); diff != "" {
					t.Errorf("the settings differ (-want +got):\n%s", diff)
				}
				s.wantProblems(c.problems...)
				s.MustNotHaveTold(t, password)
			})
		})
	}
}

func TestATypeThatIsNotLinkedIsReported(t *testing.T) {
	inScene(t, func(s *scene) {
		s.bridge("type: zookeeper, domain: a, port: 1")
		s.wantProblems("spec.registries[0]: a registry of the type zookeeper is not dialled; allow its type with --allow-registries, or in registry.Config.Types (dropped)")
	})
}
