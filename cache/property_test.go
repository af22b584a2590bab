package cache_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	gocmp "github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

var (
	seeds        = flag.Uint64("seeds", 6, "how many seeds each property test tries for gateways")
	meshSeeds    = flag.Uint64("mesh-seeds", 1, "how many seeds each property test tries for a mesh")
	ingressSeeds = flag.Uint64("ingress-seeds", 1, "how many seeds each property test tries for Ingresses")
)

var everyTypeURL = append(wire.CoreTypes(), translate.NameTableType, translate.ExtensionType)

const (
	initialObjects = 70
	editsPerSeed   = 25
)

// A trial is one seed's generator, options, proxies and first set.
type trial struct {
	*testing.T
	random  generate.Generator
	options model.Options
	set     model.Set
	proxies []model.Proxy
}

func forEachSeed(t *testing.T, run func(trial)) {
	runTrials(t, "gateways", *seeds, generate.New, run)
	runTrials(t, "mesh", *meshSeeds, generate.NewMesh, run)
	runTrials(t, "ingress", *ingressSeeds, generate.NewIngress, run)
}

func runTrials(t *testing.T, flavour string, seeds uint64, newGenerator func(uint64) generate.Generator, run func(trial)) {
	for seed := range seeds {
		t.Run(fmt.Sprint(flavour, " ", seed), func(t *testing.T) {
			random := newGenerator(seed)
			run(trial{t, random, random.Options(), must(model.NewSet(random.Objects(initialObjects)...)), random.Proxies()})
		})
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A content is a resource as a proxy would hold it.
type content struct{ Version, Encoded string }

type resourceID struct{ TypeURL, Name string }

func contents(result *translate.Result) map[resourceID]content {
	all := map[resourceID]content{}
	for _, typeURL := range everyTypeURL {
		for _, r := range result.Resources(typeURL) {
			all[resourceID{typeURL, r.Name()}] = content{r.Version(), r.Encoded()}
		}
	}
	return all
}

func mustEqual[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if d := gocmp.Diff(want, got); d != "" {
		t.Fatalf("%s (-want +got):\n%s", what, d)
	}
}

func mustMatch(t testing.TB, what string, want, got *translate.Result) {
	t.Helper()
	mustHaveSameResources(t, what, contents(want), contents(got))
	mustEqual(t, what+": problems", want.Problems(), got.Problems())
}

// mustHaveSameResources shows the first that differs as a message.
func mustHaveSameResources(t testing.TB, what string, want, got map[resourceID]content) {
	t.Helper()
	for _, side := range []map[resourceID]content{want, got} {
		for id := range side {
			if want[id] != got[id] {
				t.Fatalf("%s: %v (-want +got):\n%s", what, id, gocmp.Diff(readable(id, want[id]), readable(id, got[id]), protocmp.Transform()))
			}
		}
	}
}

func readable(id resourceID, c content) []any {
	if id.TypeURL == translate.NameTableType {
		return []any{c.Version, wire.DecodeNameTable(c.Encoded)}
	}
	return []any{c.Version, &anypb.Any{TypeUrl: id.TypeURL, Value: []byte(c.Encoded)}}
}

func TestCachedResultEqualsBuild(t *testing.T) { forEachSeed(t, followEdits) }

func TestHookOutputEqualsBuildWhenWhatItReadChanges(t *testing.T) {
	withHooks := func(t trial) {
		t.options.Hooks = t.random.Hooks()
		followEdits(t)
	}
	runTrials(t, "gateways", *seeds, generate.New, withHooks)
	runTrials(t, "mesh", *meshSeeds/2, generate.NewMesh, withHooks) // these are the slowest
	runTrials(t, "ingress", *ingressSeeds/2, generate.NewIngress, withHooks)
}

func followEdits(t trial) {
	t.options.MaxClasses = len(t.proxies) - t.random.IntN(2) // with too few, classes come and go
	c := must(cache.New(t.options))
	for step := range editsPerSeed {
		c.Store(t.set)
		for _, proxy := range t.proxies {
			if t.random.IntN(4) > 0 {
				want := must(translate.Build(t.set, proxy, t.options))
				mustMatch(t, fmt.Sprintf("step %d, %#v", step, proxy), want, must(c.Get(proxy)))
			}
		}
		mustEqual(t, "statuses", must(translate.Statuses(t.set, t.options)).All(), c.Statuses().All())
		if step > editsPerSeed/2 { // from its first call on, this keeps every proxy built
			mustEqual(t, "all problems", must(translate.Problems(t.set, t.options)), c.Problems())
		}
		if t.set = must(t.random.Edit(t.set)); t.random.IntN(editsPerSeed) == 0 {
			t.options.IPFamily = cluster.DualStack
			must(c.SetOptions(t.options))
		}
	}
}

func TestOldPlusDeltaEqualsNew(t *testing.T) {
	forEachSeed(t, func(t trial) {
		c := must(cache.New(t.options))
		proxy := t.proxies[t.random.IntN(len(t.proxies))]
		var old *translate.Result
		var oldSet model.Set
		held := map[resourceID]content{}
		for range editsPerSeed {
			c.Store(t.set)
			now := must(c.Get(proxy))
			delta := translate.Diff(old, now)
			applyDelta(t, held, delta)
			mustHaveSameResources(t, "what the proxy holds", contents(now), held)

			watched := names(old.Resources(translate.ClusterType))
			request := translate.DeltaRequest{Old: oldSet, New: t.set, Proxy: proxy, Watched: watched}
			for _, got := range []translate.ClusterDelta{must(translate.DeltaClusters(request, t.options)), now.DeltaClusters(old, watched)} {
				mustAgree(t, delta[translate.ClusterType], got)
			}
			old, oldSet, t.set = now, t.set, must(t.random.Edit(t.set))
		}
	})
}

// applyDelta also fails on an entry that changes nothing.
func applyDelta(t testing.TB, held map[resourceID]content, delta translate.Delta) {
	for typeURL, changes := range delta {
		for _, r := range changes.Changed {
			id := resourceID{typeURL, r.Name()}
			if old, ok := held[id]; ok && (old.Encoded == r.Encoded() || old.Version == r.Version()) {
				t.Fatalf("%v is sent again with the same bytes or version", id)
			}
			held[id] = content{r.Version(), r.Encoded()}
		}
		for _, name := range changes.Removed {
			if _, ok := held[resourceID{typeURL, name}]; !ok {
				t.Fatalf("%s is removed but was never sent", name)
			}
			delete(held, resourceID{typeURL, name})
		}
	}
}

func mustAgree(t testing.TB, want translate.Changes, got translate.ClusterDelta) {
	mustEqual(t, "removed clusters", want.Removed, got.Removed)
	mustEqual(t, "number of sent clusters", len(want.Changed), len(got.Changed))
	for i, changed := range want.Changed {
		if !proto.Equal(must(changed.Any().UnmarshalNew()), got.Changed[i]) {
			t.Fatalf("DeltaClusters sends %v in place of %s", got.Changed[i], changed)
		}
	}
}

func names(resources []*translate.Resource) []string {
	var all []string
	for _, r := range resources {
		all = append(all, r.Name())
	}
	return all
}

func TestInputOrderIsIrrelevant(t *testing.T) {
	forEachSeed(t, func(t trial) {
		byKey := maps.Collect(t.set.All())
		var objects []model.Object
		for _, key := range slices.SortedFunc(maps.Keys(byKey), model.Key.Compare) {
			objects = append(objects, byKey[key])
		}
		for range 3 {
			t.random.Shuffle(len(objects), func(i, j int) { objects[i], objects[j] = objects[j], objects[i] })
			shuffled := must(model.NewSet(objects...))
			for _, proxy := range t.proxies {
				mustMatch(t, proxy.String(), must(translate.Build(t.set, proxy, t.options)), must(translate.Build(shuffled, proxy, t.options)))
			}
			mustEqual(t, "statuses", must(translate.Statuses(t.set, t.options)).All(), must(translate.Statuses(shuffled, t.options)).All())
		}
	})
}

func TestBadObjectChangesNoOtherOutput(t *testing.T) {
	runTrials(t, "gateways", *seeds, generate.New, func(t trial) { addBadObjects(t, mustContain) })
	runTrials(t, "mesh", *meshSeeds, generate.NewMesh, func(t trial) { addBadObjects(t, mustKeepToItsHost) })
	runTrials(t, "ingress", *ingressSeeds, generate.NewIngress, func(t trial) { addBadObjects(t, mustKeepToItsPaths) })
}

func addBadObjects(t trial, check func(t testing.TB, broken model.Key, before, after *translate.Result)) {
	t.options.Hooks.EditVirtualHost = nil // it would edit the broken object's own hosts too
	before := map[model.Proxy]*translate.Result{}
	for _, proxy := range t.proxies {
		before[proxy] = must(translate.Build(t.set, proxy, t.options))
	}
	for range 10 {
		broken := t.random.Broken()
		key, spoiled := must(model.KeyOf(broken)), must(t.set.With(broken))
		for _, proxy := range t.proxies {
			check(t, key, before[proxy], must(translate.Build(spoiled, proxy, t.options)))
		}
		problems := must(translate.Problems(spoiled, t.options))
		unused := key.Kind == "EndpointSlice" // reported only where a route uses its Service
		if !unused && !slices.ContainsFunc(problems, func(p model.Problem) bool { return p.Object == key }) {
			t.Fatalf("no problem names %s: %v", key, broken)
		}
	}
}

// mustContain allows a broken object to add routes and clusters of its own, and no more.
func mustContain(t testing.TB, broken model.Key, before, after *translate.Result) {
	for typeURL, changes := range translate.Diff(before, after) {
		mustEqual(t, fmt.Sprint(broken, " removes resources"), nil, changes.Removed)
		for _, r := range changes.Changed {
			existed := before.Resource(typeURL, r.Name()) != nil
			addsBackend := !existed && (typeURL == translate.ClusterType || typeURL == translate.EndpointType)
			editsRoutes := existed && typeURL == translate.RouteType
			if !addsBackend && !editsRoutes {
				t.Fatalf("%s changes %s %s", broken, typeURL, r.Name())
			}
		}
	}
	for _, table := range after.Routes() {
		for _, host := range table.VirtualHosts {
			others := slices.DeleteFunc(host.Routes, func(r *routev3.Route) bool {
				return strings.Contains(r.Name, "/broken/rule/") && strings.HasPrefix(cmp.Or(r.Match.GetPathSeparatedPrefix(), r.Match.GetPath(), r.Match.GetPrefix()), "/broken")
			})
			want := hostFor(before.Routes(table.Name)[0], host.Domains[0]).GetRoutes()
			if !slices.EqualFunc(want, others, func(a, b *routev3.Route) bool { return proto.Equal(a, b) }) {
				t.Fatalf("%s changes the routes of %s from\n%v\nto\n%v", broken, host.Name, want, others)
			}
		}
	}
}

// hostFor returns the virtual host that Envoy would pick for a domain.
func hostFor(table *routev3.RouteConfiguration, domain string) *routev3.VirtualHost {
	for ; domain != ""; domain = hosts.Wider(domain) {
		for _, host := range table.VirtualHosts {
			if slices.Contains(host.Domains, domain) {
				return host
			}
		}
	}
	return nil
}
