package engine

import (
	"flag"
	"fmt"
	"testing"

	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/model"
)

var seeds = flag.Uint64("seeds", 2, "how many seeds of each flavour to try")

func TestNothingIsLeftOnceObjectsAndProxiesAreGone(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("gateways ", seed), func(t *testing.T) { editAndRelease(t, generate.New(seed)) })
		t.Run(fmt.Sprint("mesh ", seed), func(t *testing.T) { editAndRelease(t, generate.NewMesh(seed)) })
		t.Run(fmt.Sprint("ingress ", seed), func(t *testing.T) { editAndRelease(t, generate.NewIngress(seed)) })
	}
}

func editAndRelease(t *testing.T, random generate.Generator) {
	translator, err := New(random.Options(), Scope{Statuses: true})
	if err != nil {
		t.Fatal(err)
	}
	e := translator.(*Engine)
	proxies := random.Proxies()
	for _, proxy := range proxies {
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
	for _, proxy := range proxies {
		e.Release(proxy)
	}
	e.Store(model.Set{})
	if nodes, drafts, tops, statuses := e.graph.Size(), len(e.drafts), len(e.tops), e.Statuses().Len(); nodes+drafts+tops+statuses > 0 {
		t.Errorf("%d nodes, %d drafts, %d top layers and %d statuses are left", nodes, drafts, tops, statuses)
	}
}
