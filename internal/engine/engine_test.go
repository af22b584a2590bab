package engine

import (
	"testing"

	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/model"
)

func TestNothingIsLeftOnceObjectsAndProxiesAreGone(t *testing.T) {
	for seed := range uint64(10) {
		random := generate.New(seed)
		e, err := New(random.Options(), Scope{Statuses: true})
		if err != nil {
			t.Fatal(err)
		}
		for _, proxy := range generate.Proxies() {
			e.Acquire(proxy)
		}
		var set model.Set
		for range 100 {
			if set, err = random.Edit(set); err != nil {
				t.Fatal(err)
			}
			e.Store(set)
		}
		if e.graph.Size() == 0 {
			t.Fatal("the graph was never used")
		}
		for _, proxy := range generate.Proxies() {
			e.Release(proxy)
		}
		e.Store(model.Set{})
		if nodes, drafts, statuses := e.graph.Size(), len(e.drafts), e.Statuses().Len(); nodes+drafts+statuses > 0 {
			t.Errorf("seed %d leaves %d nodes, %d drafts and %d statuses", seed, nodes, drafts, statuses)
		}
	}
}
