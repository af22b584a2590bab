package cache_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

var hostileObjects = flag.Uint64("hostile", 60, "how many hostile objects join good ones")

// Envoy is given the same objects in e2e.
func TestHostileObjectsLeaveGoodOnesAlone(t *testing.T) {
	reached := reach{kinds: map[string]int{}, proxies: map[model.ProxyKind]int{}}
	for seed := range *hostileObjects / generate.SiegeSize {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { besiege(t, must(generate.NewSiege(seed)), &reached) })
	}
	t.Logf("%d hostile objects; %d changed a proxy's resources\nby kind: %v\nby proxy: %v", reached.all, reached.some, reached.kinds, reached.proxies)
	if reached.some*5 < reached.all {
		t.Error("too few reached a builder")
	}
	if reached.all < 10_000 {
		return
	}
	for _, read := range append(kind.Kubernetes(), kind.NeutralService, kind.NeutralRoute, kind.NeutralListener, kind.NeutralPlugin) {
		if reached.kinds[read.String()] == 0 && read != kind.GatewayClass { // that one only decides statuses
			t.Errorf("no %s reached a builder", read)
		}
	}
	mustEqual(t, "kinds of proxy reached", 5, len(reached.proxies))
}

// reach counts the hostile objects that changed resources, as one that attaches nowhere proves little.
type reach struct {
	all, some int
	kinds     map[string]int
	proxies   map[model.ProxyKind]int
}

func besiege(t *testing.T, siege generate.Siege, reached *reach) {
	set, c := siege.Good, must(cache.New(siege.Options))
	c.Store(set)
	last, good := map[model.Proxy]*translate.Result{}, map[model.Proxy]map[string]string{}
	for _, proxy := range siege.Proxies {
		last[proxy] = must(c.Get(proxy))
		good[proxy] = bystandersIn(last[proxy])
	}
	if len(good[siege.Proxies[0]]) < 3 {
		t.Fatal("the good objects are not served")
	}
	for i, object := range slices.Concat(siege.Hostile, siege.Sweeping) {
		key, changed := must(model.KeyOf(object)), map[model.ProxyKind]bool{}
		func() {
			defer blame(t, object)
			set = must(set.With(object))
			c.Store(set)
			for proxy, before := range last {
				last[proxy] = must(c.Get(proxy))
				if delta := translate.Diff(before, last[proxy]); len(delta) > 0 {
					changed[proxy.Kind] = true
					mustBeValid(t, delta)
					if i < len(siege.Hostile) {
						mustKeep(t, proxy, good[proxy], bystandersIn(last[proxy]))
					}
				}
			}
		}()
		if reached.all++; len(changed) > 0 {
			reached.some++
			reached.kinds[key.GroupKind().String()]++
		}
		for proxyKind := range changed {
			reached.proxies[proxyKind]++
		}
	}
	for proxy, result := range last {
		mustHaveDistinctDomains(t, proxy, result)
		mustMatch(t, proxy.String(), must(translate.Build(set, proxy, siege.Options)), result)
	}
}

// blame shows the object that a test has failed or panicked on. It must be deferred.
func blame(t *testing.T, object model.Object) {
	if cause := recover(); cause != nil {
		t.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
	if t.Failed() {
		shown, _ := json.Marshal(object) // empty for one with a NaN
		t.Fatalf("after %s: %.3000s", must(model.KeyOf(object)), shown)
	}
}

func mustBeValid(t *testing.T, delta translate.Delta) {
	for typeURL, changes := range delta {
		for _, r := range changes.Changed {
			if typeURL == translate.NameTableType { // its Go type is not linked
				continue
			}
			message, err := r.Any().UnmarshalNew()
			if err == nil {
				err = wire.Validate(message)
			}
			if err != nil {
				t.Fatalf("%s: %.1000v", r.Name(), err)
			}
		}
	}
}

// bystandersIn returns the good objects' resources, virtual hosts and problems.
func bystandersIn(result *translate.Result) map[string]string {
	found := map[string]string{"problems": ""}
	for _, typeURL := range []string{translate.ClusterType, translate.EndpointType, translate.SecretType} {
		for _, r := range result.Resources(typeURL) {
			if strings.Contains(r.Name(), generate.Bystander) {
				found[typeURL+" "+r.Name()] = r.Version()
			}
		}
	}
	for _, table := range result.Routes() {
		for _, host := range table.VirtualHosts {
			if strings.Contains(host.Name, generate.Bystander) {
				found[table.Name+" "+host.Name] = string(must(proto.MarshalOptions{Deterministic: true}.Marshal(host)))
			}
		}
	}
	for _, problem := range result.Problems() {
		if problem.Object.Name == generate.Bystander {
			found["problems"] += problem.String()
		}
	}
	return found
}

// mustKeep lets the good objects be served in more places, as on a new listener.
func mustKeep(t *testing.T, proxy model.Proxy, want, got map[string]string) {
	for name := range want {
		mustEqual(t, fmt.Sprint(name, " on ", proxy), want[name], got[name])
	}
}
