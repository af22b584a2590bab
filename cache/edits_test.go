package cache_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

var randomEdits = flag.Uint64("edits", 60, "after how many random edits the cache is compared with a cold build")

// Unlike TestCachedResultEqualsBuild, this keeps its worlds small, edits one object at a time, and makes some hostile.
func TestCacheEqualsColdBuildAfterEveryEdit(t *testing.T) {
	const worldSize = 25
	flavours := [...]func(uint64) generate.Generator{generate.New, generate.NewMesh, generate.NewIngress}
	perWorld := min(200, *randomEdits/uint64(len(flavours)))
	var edits, felt int
	for seed := range *randomEdits / perWorld {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := flavours[seed%uint64(len(flavours))](1<<32 + seed) // apart from the other tests' seeds
			options, proxies, set := random.Options(), random.Proxies(), must(model.NewSet(random.Objects(worldSize)...))
			random.Shuffle(len(proxies), func(i, j int) { proxies[i], proxies[j] = proxies[j], proxies[i] })
			if proxies = proxies[:3]; random.IntN(2) == 0 { // hooks take most of the time
				options.Hooks = model.Hooks{}
			}
			c, last := must(cache.New(options)), map[model.Proxy]*translate.Result{}
			for step := range perWorld {
				set = editOne(random, set, worldSize)
				c.Store(set)
				// A cold cache builds all the proxies at once, to compare hashes. By turns, bytes are compared with Build's.
				cold, changed := must(cache.New(options)), false
				cold.Store(set)
				for i, proxy := range proxies {
					want, got := must(cold.Get(proxy)), must(c.Get(proxy))
					if len(translate.Diff(want, got)) > 0 || !slices.Equal(want.Problems(), got.Problems()) {
						t.Errorf("step %d, %#v differs", step, proxy)
						mustMatch(t, "the cache", want, got)
					}
					if int(step)%(8*len(proxies)) == 8*i {
						mustMatch(t, fmt.Sprintf("step %d, %#v", step, proxy), must(translate.Build(set, proxy, options)), got)
					}
					changed, last[proxy] = changed || len(translate.Diff(last[proxy], got)) > 0, got
				}
				if want, got := cold.Statuses(), c.Statuses(); len(got.Changes(want)) > 0 {
					mustEqual(t, fmt.Sprintf("step %d, statuses", step), want.All(), got.All())
				}
				if edits++; changed {
					felt++
				}
			}
		})
	}
	if t.Logf("%d edits, of which %d changed a proxy's resources", edits, felt); felt*10 < edits {
		t.Error("that is too few")
	}
}

// editOne removes an object from a set that has outgrown its size, and else adds or replaces one.
func editOne(random generate.Generator, set model.Set, size int) model.Set {
	if set.Len() > size {
		keys := slices.SortedFunc(maps.Keys(maps.Collect(set.All())), model.Key.Compare)
		return set.Without(keys[random.IntN(len(keys))])
	}
	if random.IntN(10) == 0 {
		return must(set.With(random.Hostile()))
	}
	return must(set.With(random.Object()))
}
