package memo

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// inputs is a unit whose values the test sets.
type inputs struct {
	*Unit[string, int]
	values map[string]int
}

func newInputs(g *Graph) inputs {
	values := map[string]int{}
	return inputs{NewUnit(g, func(_ *Run, key string) int { return values[key] }), values}
}

func (in inputs) set(key string, value int) {
	in.values[key] = value
	in.Invalidate(key)
	in.stage.graph.Settle()
}

func observed[V any](u *Unit[string, V]) map[string]V {
	latest := map[string]V{}
	u.Observe(func(key string, _, to V) { latest[key] = to })
	return latest
}

func TestUnchangedValueStopsTheWave(t *testing.T) {
	var g Graph
	in := newInputs(&g)
	even := NewUnit(&g, func(run *Run, key string) bool { return in.Get(run, key)%2 == 0 })
	reader := NewUnit(&g, even.Get)
	latest := observed(reader)
	reader.Pin("a")
	for _, step := range []struct {
		value int
		even  bool
		runs  uint64
	}{{0, true, 1}, {2, true, 1}, {3, false, 2}} {
		if in.set("a", step.value); latest["a"] != step.even || reader.Runs() != step.runs {
			t.Errorf("at %d: got %t after %d runs", step.value, latest["a"], reader.Runs())
		}
	}
}

func TestKeptUnitRunsWithoutItsKeeper(t *testing.T) {
	var g Graph
	in := newInputs(&g)
	var kept *Unit[string, int]
	keeper := NewUnit(&g, func(run *Run, key string) bool {
		if in.Get(run, "keep") > 0 {
			kept.Keep(run, key)
		}
		return true
	})
	kept = NewUnit(&g, in.Get)
	latest := observed(kept)
	keeper.Pin("a")
	in.set("keep", 1)
	if in.set("a", 5); latest["a"] != 5 || keeper.Runs() != 1 {
		t.Errorf("got %d after %d runs of the keeper", latest["a"], keeper.Runs())
	}
	if in.set("keep", 0); latest["a"] != 0 || g.Size() != 2 {
		t.Errorf("the released unit has the value %d, among %d nodes", latest["a"], g.Size())
	}
}

func TestReadIsRepeatedIfALaterCallChangesIt(t *testing.T) {
	var g Graph
	index := NewIndex[string](&g, cmp.Compare[int])
	emitter := NewUnit(&g, func(run *Run, key string) bool {
		index.Emit(run, key, 1)
		return true
	})
	counter := NewUnit(&g, func(run *Run, key string) int {
		count := index.Count(run, key)
		emitter.Get(run, key)
		return count
	})
	latest := observed(counter)
	counter.Pin("a")
	if g.Settle(); latest["a"] != 1 {
		t.Errorf("the count is %d", latest["a"])
	}
}

func TestIndexAndLoopFollowRandomEdits(t *testing.T) {
	var g Graph
	in := newInputs(&g)
	numbers, doubled := NewIndex[string, int](&g, nil), NewIndex[string](&g, cmp.Compare[int])
	// Declared before what it reads, which must cost only time.
	list := NewUnit(&g, doubled.Values)
	emitter := NewUnit(&g, func(run *Run, key string) bool {
		for n := in.Get(run, key); n > 0; n /= 10 {
			numbers.Emit(run, "all", n)
		}
		return true
	})
	loop := NewLoop(numbers, func(key string) string { return key }, func(run *Run, key string, n int) { doubled.Emit(run, key, 2*n) })
	latest := observed(list)
	list.Pin("all")
	walking := NewUnit(&g, func(run *Run, key string) bool {
		loop.Keep(run, key)
		return true
	})
	walking.Pin("all")

	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		key := string(rune('a' + random.IntN(20)))
		emitter.Pin(key)
		in.set(key, max(0, random.IntN(300)-100))
		var want []int
		for n := range maps.Values(in.values) {
			for ; n > 0; n /= 10 {
				want = append(want, 2*n)
			}
		}
		if slices.Sort(want); !slices.Equal(want, latest["all"]) {
			t.Fatalf("got %v, want %v", latest["all"], want)
		}
	}

	before := loop.Runs()
	emitter.Pin("new")
	if in.set("new", 1); loop.Runs() != before+1 {
		t.Errorf("one new entry took %d runs", loop.Runs()-before)
	}
	walking.Unpin("all")
	if g.Settle(); len(latest["all"]) > 0 {
		t.Errorf("a stopped loop leaves %v", latest["all"])
	}
}
