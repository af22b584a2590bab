package nacos_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/registrytest"
	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/nacos"
)

const (
	oneInstance = `[{"ip": "10.0.0.1", "port": 80, "weight": 1.0, "healthy": true, "enabled": true, "metadata": {}}]`
	shop        = "shop.G.public.nacos:80 = 10.0.0.1:80*100"
)

func inEachVersion(t *testing.T, test func(*testing.T, registry.Nacos)) {
	t.Parallel()
	for name, v3 := range map[string]bool{"v1": false, "v3": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, registry.Nacos{V3: v3, Groups: []string{"G"}, Interval: 10 * time.Millisecond})
		})
	}
}

func (f *fake) client(settings registry.Nacos) registry.Client {
	settings.Address = f.address
	return nacos.New(settings)
}

func TestHostsAndInstances(t *testing.T) {
	inEachVersion(t, func(t *testing.T, settings registry.Nacos) {
		server := startFake(t, settings.V3, "3f2a", map[string]string{
			"DEFAULT_GROUP@@Shop_1": `[
				{"ip": "10.0.0.1", "port": 80, "weight": 0.25, "metadata": null}, {"ip": "10.0.0.2", "port": 81},
				{"ip": "10.0.0.3", "port": 80, "weight": 0}, {"ip": "10.0.0.4", "port": 80, "healthy": false},
				{"ip": "10.0.0.5", "port": 80, "enabled": false}, {"ip": "10.0.0.6", "port": 65616}]`,
			"DEFAULT_GROUP@@providers:a.B:1.0:": `[{"ip": "rpc.example.com", "port": 50051, "metadata": {"protocol": "tri"}}]`,
			"DEFAULT_GROUP@@consumers:a.B:1.0:": oneInstance,
			"DEFAULT_GROUP_2@@unlisted":         oneInstance,
		})
		settings.NamespaceID, settings.Namespace, settings.Groups = "3f2a", "dev_1", []string{"DEFAULT_GROUP", "EMPTY"}
		f := registrytest.FollowClient(t, server.client(settings))
		f.AwaitServices(t, "Shop_1.DEFAULT-GROUP.dev-1.nacos:80 = 10.0.0.1:80*25 10.0.0.2:81*100",
			"providers:a.B:1.0:.DEFAULT-GROUP.dev-1.nacos:50051 h2 dns = rpc.example.com:50051*100")
		f.AwaitProblems(t, "records cannot be read")

		server.locked(func() { clear(server.services) })
		f.AwaitServices(t, "Shop_1.DEFAULT-GROUP.dev-1.nacos:80 =", "providers:a.B:1.0:.DEFAULT-GROUP.dev-1.nacos:50051 h2 =")
		f.AwaitProblems(t)
	})
}

func TestAGarbledServiceKeepsItsInstancesAndHoldsUpNoOther(t *testing.T) {
	inEachVersion(t, func(t *testing.T, settings registry.Nacos) {
		server := startFake(t, settings.V3, "public", map[string]string{"G@@shop": oneInstance})
		f := registrytest.FollowClient(t, server.client(settings))
		f.AwaitServices(t, shop)
		server.locked(func() { server.services["G@@shop"], server.services["G@@cart"] = "null", oneInstance })
		f.AwaitProblems(t, `"shop.G.public.nacos" cannot be read`)
		f.AwaitServices(t, "cart.G.public.nacos:80 = 10.0.0.1:80*100", shop)
	})
}

func TestPagesLoseNoServiceEvenAsTheyShift(t *testing.T) {
	inEachVersion(t, func(t *testing.T, settings registry.Nacos) {
		const count = 502 // two past a page
		services := map[string]string{}
		for i := range count {
			services[fmt.Sprintf("G@@s%03d", i)] = oneInstance
		}
		server := startFake(t, settings.V3, "public", services)
		ctx, stop := context.WithCancel(t.Context())
		var populated []int
		err := server.client(settings).Watch(ctx, func(found []registry.Service) {
			populated = append(populated, len(slices.DeleteFunc(found, func(s registry.Service) bool { return len(s.Instances) == 0 })))
			server.locked(func() { server.afterFirstPage = func() { delete(services, "G@@s000") } })
			if len(populated) == 2 {
				stop()
			}
		})
		if stop(); !errors.Is(err, context.Canceled) || !slices.Equal(populated, []int{count, count - 1}) {
			t.Errorf("the polls found %v services and ended with %v, want %d and then one fewer", populated, err, count)
		}
	})
}

func TestLoginAndExpiry(t *testing.T) {
	inEachVersion(t, func(t *testing.T, settings registry.Nacos) {
		server := startFake(t, settings.V3, "public", map[string]string{"G@@shop": oneInstance})
		settings.Username, settings.Password = user, rand.Text()+"&=+ "
		server.locked(func() { server.password = settings.Password })
		f := registrytest.FollowClient(t, server.client(settings))
		f.AwaitServices(t, shop)

		untroubled := len(f.Updates())
		server.locked(func() { server.expireToken(); server.services["G@@shop"] = `[{"ip": "10.0.0.2", "port": 80}]` })
		const moved = "shop.G.public.nacos:80 = 10.0.0.2:80*100"
		f.AwaitServices(t, moved)
		server.locked(func() {
			if updates := len(f.Updates()) - untroubled; server.logins != 2 || updates != 1 {
				t.Errorf("there were %d logins and %d more updates, want 2 and 1", server.logins, updates)
			}
			server.password = rand.Text()
			server.expireToken()
		})
		f.AwaitProblems(t, "logging in: it answers 403 Forbidden")
		f.AwaitServices(t, moved)
		server.locked(func() { f.MustNotHaveTold(t, append(server.tokens, settings.Password[:20])...) })
	})
}

func TestJSONOfAnotherShapeIsNoEmptyRegistry(t *testing.T) {
	inEachVersion(t, func(t *testing.T, settings registry.Nacos) {
		for _, reply := range []string{`{}`, `{"code": 30000, "data": {"totalCount": 0}}`, `{"code": 0, "data": {}}`} {
			settings.Address = envoytest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, reply) })).String()
			err := nacos.New(settings).Watch(t.Context(), func([]registry.Service) { t.Fatalf("%s was taken for an answer", reply) })
			if !strings.Contains(err.Error(), "garbled") {
				t.Errorf("%s gave the error %v", reply, err)
			}
		}
	})
}
