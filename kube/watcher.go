package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/xdskit/xdskit/internal/kubeclient"
	"github.com/xdskit/xdskit/model"
)

// quietTime follows each publication, so that a burst of changes makes few sets.
const quietTime = 50 * time.Millisecond

// Config says what a [Watcher] reads of each cluster. The zero value is every kind that
// xdskit reads, in every namespace.
type Config struct {
	// Namespaces, if any, are the only ones read, besides the controller's and the selector's. Rights in
	// those namespaces are enough.
	Namespaces []string
	// NamespaceSelector, if set, picks namespaces by label, in addition to those listed.
	// It needs the right to read every namespace's objects.
	NamespaceSelector labels.Selector
	// ControllerNamespace, if set, is read whatever Namespaces and NamespaceSelector say. Alone, it
	// narrows nothing.
	ControllerNamespace string
	// Kinds are read besides the built-in ones, as unstructured objects. List here the kinds that
	// [model.Hooks] declare.
	Kinds []schema.GroupKind
	// Logger is told of missing kinds, missing rights and outages. It is slog's default if nil.
	Logger *slog.Logger
}

// Watcher gathers the objects of its clusters in one set. Make one with [NewWatcher]. It is safe
// for concurrent use.
type Watcher struct {
	scope  scope
	kinds  kubeclient.Kinds
	logger *slog.Logger
	// woken holds a signal when there may be something to start, stop or publish.
	woken chan struct{}

	mu       sync.Mutex
	clusters map[string]*clusterReader
	hasRun   bool
}

// NewWatcher returns a watcher with no clusters; see [Watcher.AddCluster].
func NewWatcher(config Config) *Watcher {
	return &Watcher{
		scope:    newScope(config),
		kinds:    kubeclient.NewKinds(config.Kinds),
		logger:   cmp.Or(config.Logger, slog.Default()),
		woken:    make(chan struct{}, 1),
		clusters: map[string]*clusterReader{},
	}
}

// AddCluster has a cluster read, before or during [Watcher.Run]. The id names the cluster in the
// [model.Key] of each of its objects, and may be empty. Adding an id again replaces its connection,
// and its objects stay until the new one has synced. The watcher keeps a copy of config.
//
// The error is about the arguments: the cluster is not contacted yet.
func (w *Watcher) AddCluster(id string, config *rest.Config) error {
	reader, err := newClusterReader(w, id, config)
	if err != nil {
		return fmt.Errorf("cluster %q: %w", id, err)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.clusters[id] = reader
	w.wake()
	return nil
}

// RemoveCluster stops reading a cluster, if it was added, and drops its objects.
func (w *Watcher) RemoveCluster(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.clusters, id)
	w.wake()
}

// Run reads the clusters until ctx ends, and then returns nil. A second call returns an error.
//
// It calls publish with each new set, on the caller's goroutine; what changes meanwhile is in the
// next. The first call waits until a cluster has synced, and every other has synced or failed.
// A cluster enters a set whole, and keeps its last state while it cannot be reached.
//
// A set's objects must not be modified, nor written back to a cluster: they lack their managed
// fields, and Pods and Nodes have only what translation reads.
func (w *Watcher) Run(ctx context.Context, publish func(model.Set)) error {
	if !w.begin() {
		return errors.New("the watcher has been run before")
	}
	var readers group[*clusterReader]
	defer readers.wait()
	var merged mergedSet
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-w.woken:
		}
		clusters := w.currentClusters()
		readers.runOnly(ctx, slices.Collect(maps.Values(clusters)))
		changed, err := merged.update(clusters)
		if err != nil {
			w.logger.Error("objects were left out", "error", err)
		}
		if changed {
			publish(merged.set)
			time.Sleep(quietTime)
		}
	}
}

func (w *Watcher) begin() (isFirst bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	isFirst, w.hasRun = !w.hasRun, true
	return isFirst
}

func (w *Watcher) currentClusters() map[string]*clusterReader {
	w.mu.Lock()
	defer w.mu.Unlock()
	return maps.Clone(w.clusters)
}

func (w *Watcher) wake() {
	select {
	case w.woken <- struct{}{}:
	default:
	}
}
