package kube_test

import (
	"bytes"
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/kube"
	"github.com/xdskit/xdskit/model"
)

// watching is a watcher that runs until its test ends, with all that it published and logged.
type watching struct {
	*kube.Watcher

	mu   sync.Mutex
	sets []model.Set
	log  bytes.Buffer
}

// clusterConfigs are by cluster id.
type clusterConfigs map[string]*rest.Config

func startWatching(t *testing.T, config kube.Config, clusters clusterConfigs) *watching {
	t.Helper()
	w := &watching{}
	config.Logger = slog.New(slog.NewTextHandler(w, &slog.HandlerOptions{Level: slog.LevelDebug}))
	w.Watcher = kube.NewWatcher(config)
	for id, cluster := range clusters {
		w.add(t, id, cluster)
	}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- w.Run(ctx, w.record) }()
	t.Cleanup(func() {
		cancel()
		if err := <-ended; err != nil {
			t.Error(err)
		}
		if t.Failed() {
			t.Logf("the watcher logged:\n%s", strings.Join(w.logged(""), "\n"))
		}
	})
	return w
}

func (w *watching) add(t *testing.T, id string, cluster *rest.Config) {
	t.Helper()
	if err := w.AddCluster(id, cluster); err != nil {
		t.Fatal(err)
	}
}

func (w *watching) record(set model.Set) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.sets = append(w.sets, set)
}

func (w *watching) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.log.Write(line)
}

func (w *watching) published() []model.Set {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.sets)
}

// logged returns the lines that have all the given parts.
func (w *watching) logged(parts ...string) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(strings.Split(w.log.String(), "\n"), func(line string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(line, part) })
	})
}

func (w *watching) awaitLog(t *testing.T, parts ...string) {
	t.Helper()
	envoytest.Eventually(t, "the log has "+strings.Join(parts, " and "), func() bool { return len(w.logged(parts...)) > 0 })
}

func (w *watching) first(t *testing.T) model.Set {
	t.Helper()
	envoytest.Eventually(t, "a set is published", func() bool { return len(w.published()) > 0 })
	return w.published()[0]
}

// await returns the latest set once a condition holds of it.
func (w *watching) await(t *testing.T, condition string, holds func(model.Set) bool) (latest model.Set) {
	t.Helper()
	w.first(t)
	envoytest.Eventually(t, condition, func() bool {
		sets := w.published()
		latest = sets[len(sets)-1]
		return holds(latest)
	})
	return latest
}

func (w *watching) awaitPresent(t *testing.T, key model.Key) model.Set {
	t.Helper()
	return w.await(t, key.String()+" is published", func(set model.Set) bool { return holdsKey(set, key) })
}

func (w *watching) awaitAbsent(t *testing.T, key model.Key) model.Set {
	t.Helper()
	return w.await(t, key.String()+" is withdrawn", func(set model.Set) bool { return !holdsKey(set, key) })
}

// wantNothingPublished gives a wrong publication some time to come.
func (w *watching) wantNothingPublished(t *testing.T) {
	t.Helper()
	time.Sleep(500 * time.Millisecond)
	if sets := w.published(); len(sets) > 0 {
		t.Fatalf("a set of %d objects is published", sets[0].Len())
	}
}

func (w *watching) wantLoggedOnce(t *testing.T, parts ...string) {
	t.Helper()
	if lines := w.logged(parts...); len(lines) != 1 {
		t.Errorf("%d lines have %q, want one", len(lines), parts)
	}
}

// wantAlways checks every set so far.
func (w *watching) wantAlways(t *testing.T, key model.Key) {
	t.Helper()
	for i, set := range w.published() {
		if !holdsKey(set, key) {
			t.Errorf("set %d lacks %s", i, key)
		}
	}
}

func holdsKey(set model.Set, key model.Key) bool {
	_, found := set.Get(key)
	return found
}

func wantKeys(t *testing.T, set model.Set, wanted map[model.Key]bool) {
	t.Helper()
	for key, want := range wanted {
		if got := holdsKey(set, key); got != want {
			t.Errorf("the set has %s: %t, want %t", key, got, want)
		}
	}
}
