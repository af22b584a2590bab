package cache_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/internal/workload"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

func TestErrors(t *testing.T) {
	if _, err := cache.New(model.Options{MaxClasses: -1}); !errors.Is(err, model.ErrInvalidOptions) {
		t.Errorf("New with bad options: %v", err)
	}
	c := must(cache.New(model.Options{}))
	if _, err := c.Get(workload.Proxy()); !errors.Is(err, cache.ErrNoSet) {
		t.Errorf("Get before Store: %v", err)
	}
	c.Store(model.Set{})
	if _, err := c.Get(model.Proxy{}); !errors.Is(err, model.ErrInvalidProxy) {
		t.Errorf("Get of a bad proxy: %v", err)
	}
}

func TestEvictsTheLeastRecentlyUsedClass(t *testing.T) {
	c := must(cache.New(model.Options{MaxClasses: 2}))
	c.Store(model.Set{})
	for _, name := range []string{"a", "b", "a", "c", "a", "b"} {
		must(c.Get(model.Proxy{Kind: model.Gateway, Name: name}))
	}
	got := c.Stats()
	got.Rebuilds = cache.Rebuilds{}
	mustEqual(t, "stats", cache.Stats{Hits: 2, Misses: 4, Evictions: 2, Classes: 2}, got)
}

func TestResultsAreSharedAndOutliveChanges(t *testing.T) {
	s := start(t, workload.Objects(workload.Hosts, 3))
	first, want := s.result, contents(s.result)
	if s.cache.Store(s.set); s.get(t) != first {
		t.Error("an unchanged set gave a new result")
	}
	first.Clusters()[0].Name = "modified"
	first.Resources(translate.ClusterType)[0].Any().Value[0]++
	clear(first.Resources(translate.ClusterType))
	s.cache.Store(model.Set{})
	mustEqual(t, "the first result", want, contents(first))
}

func TestProblemsFollowMovedLines(t *testing.T) {
	route := workload.Route(workload.Hosts, 0) // its Service is missing
	c := must(cache.New(model.Options{}))
	set := must(model.NewSet(workload.Gateway()))
	for _, line := range []int{3, 40} {
		set = must(set.With(model.Located{Object: route, Origin: &model.Origin{File: "route.yaml", Line: line}}))
		c.Store(set)
		mustEqual(t, "line", line, must(c.Get(workload.Proxy())).Problems()[0].Line)
	}
}

func TestStatusChangesNameOnlyWhatChanged(t *testing.T) {
	s := start(t, workload.Objects(workload.Hosts, 3))
	before := s.cache.Statuses()
	route := must(model.KeyOf(workload.Route(workload.Hosts, 1)))
	s.cache.Store(s.set.Without(route))
	gateway := must(model.KeyOf(workload.Gateway()))
	mustEqual(t, "changes", []model.Key{gateway, route}, s.cache.Statuses().Changes(before))

	for attached, statuses := range map[int32]translate.StatusSet{3: before, 2: s.cache.Statuses()} {
		status, _ := statuses.Get(gateway)
		mustEqual(t, "attached routes", attached, status.Gateway.Listeners[0].AttachedRoutes)
	}
}

func TestConcurrentReadersSeeWholeResults(t *testing.T) {
	random := generate.New(1)
	sets := []model.Set{must(model.NewSet(random.Objects(initialObjects)...))}
	for i := range 20 {
		sets = append(sets, must(random.Edit(sets[i])))
	}
	c := must(cache.New(model.Options{MaxClasses: 2}))
	c.Store(sets[0])

	var workers sync.WaitGroup
	for _, proxy := range generate.Proxies() {
		possible := map[string]bool{}
		for _, set := range sets {
			possible[fmt.Sprint(contents(must(translate.Build(set, proxy, model.Options{}))))] = true
		}
		for range 2 {
			workers.Go(func() {
				for range 30 {
					if !possible[fmt.Sprint(contents(must(c.Get(proxy))))] {
						t.Errorf("%s got a result that no set gives", proxy)
					}
					c.Statuses().All()
					c.Stats()
				}
			})
		}
	}
	for range 2 {
		workers.Go(func() {
			for _, set := range sets {
				c.Store(set)
			}
		})
	}
	workers.Wait()
}

func TestWatchSignalsOnlyChangesOfItsClass(t *testing.T) {
	c := must(cache.New(model.Options{}))
	watch := must(c.Watch(workload.Proxy()))
	defer watch.Close()
	if _, ok := watch.Current(); ok {
		t.Error("there is an entry before the first set")
	}
	set := must(model.NewSet(workload.Objects(workload.Hosts, 2)...))
	c.Store(set)
	<-watch.Changed()
	first, _ := watch.Current()

	unrelated := c.Store(must(set.With(workload.Service(99))))
	if len(watch.Changed()) > 0 || !first.Includes(unrelated) {
		t.Error("an unused Service made a new entry")
	}
	same := must(c.SetOptions(model.Options{AssumeRefs: true}))
	if len(watch.Changed()) > 0 || !first.Includes(same) {
		t.Error("an option without effect made a new entry")
	}
	mapped := must(c.SetOptions(model.Options{Listeners: model.ListenerOptions{PortMap: map[uint16]uint16{8080: 9090}}}))
	<-watch.Changed()
	second, _ := watch.Current()
	delta := translate.Diff(first.Result(), second.Result())
	if first.Includes(mapped) || len(delta) != 1 || len(delta[translate.ListenerType].Changed) != 1 {
		t.Errorf("a port map gives the delta %v", delta)
	}
	_, err := c.SetOptions(model.Options{MaxClasses: -1})
	if last, _ := watch.Current(); err == nil || last.Revision() != mapped {
		t.Errorf("bad options give %v", err)
	}
}

func TestWatchedClassesAreNotEvicted(t *testing.T) {
	c := must(cache.New(model.Options{MaxClasses: 1}))
	c.Store(model.Set{})
	watch := must(c.Watch(workload.Proxy()))
	other := model.Proxy{Kind: model.Gateway}
	if _, err := c.Get(other); !errors.Is(err, cache.ErrFull) {
		t.Errorf("Get of a second class: %v", err)
	}
	watch.Close()
	must(c.Get(other))
	mustEqual(t, "classes", 1, c.Stats().Classes)
}
