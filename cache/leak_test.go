package cache_test

import (
	"flag"
	"testing"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/internal/leak"
	"github.com/xdskit/xdskit/model"
)

var (
	leakEdits   = flag.Int("leak-edits", 600, "over how many edits the heap must stay flat")
	leakProxies = flag.Int("leak-proxies", 100, "over how many proxies the heap must stay flat")
)

// Each era adds objects under names that were never used, and then removes them, so it ends on the set that it began with.
func TestHeapStaysFlatOverEdits(t *testing.T) {
	const eraEdits = 100
	eras := (*leakEdits/3 + eraEdits - 1) / eraEdits
	warmUp := 1 + eras/5 // tables reach their largest size, and protobuf sets up each type on its first use
	for flavour, random := range map[string]generate.Generator{"gateways": generate.New(1), "mesh": generate.NewMesh(1), "ingress": generate.NewIngress(1)} {
		t.Run(flavour, func(t *testing.T) {
			siege := must(generate.NewSiege(0))
			base, options, proxies := must(siege.Good.With(random.Objects(20)...)), random.Options(), random.Proxies()
			options.Hooks = model.Hooks{Kinds: random.Hooks().Kinds}
			c, set := must(cache.New(options)), base
			c.Store(set)
			c.Problems() // which keeps every described proxy built
			var added []model.Key
			before, after, err := leak.Check(warmUp*eraEdits, eras*eraEdits, func(edit int) {
				if edit%eraEdits < eraEdits/2 {
					object := random.ObjectOf(edit / eraEdits)
					set, added = must(set.With(object)), append(added, must(model.KeyOf(object)))
				} else if original, had := base.Get(added[0]); had {
					set, added = must(set.With(original)), added[1:]
				} else {
					set, added = set.Without(added[0]), added[1:]
				}
				c.Store(set)
				for _, proxy := range proxies {
					must(c.Get(proxy))
				}
			})
			if t.Logf("from %v to %v, with %d rebuilds", before, after, c.Stats().Rebuilds.Total); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestHeapStaysFlatOverProxies(t *testing.T) {
	const held = 10
	siege := must(generate.NewSiege(1))
	siege.Options.MaxClasses = held
	c := must(cache.New(siege.Options))
	c.Store(siege.Good)
	before, after, err := leak.Check(3*held, *leakProxies, func(i int) { must(c.Get(generate.Newcomer(i))) })
	if t.Logf("%d proxies: from %v to %v", *leakProxies, before, after); err != nil {
		t.Error(err)
	}
	mustEqual(t, "classes built", uint64(3*held+*leakProxies), c.Stats().Misses)
	mustEqual(t, "classes held", held, c.Stats().Classes)
}
