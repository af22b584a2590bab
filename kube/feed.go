package kube

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/kubeclient"
	"github.com/xdskit/xdskit/model"
)

// feed fills one shelf of a cluster's inventory.
type feed struct {
	cluster *clusterReader
	shelf   shelf
	offer   kubeclient.Offer
	logger  *slog.Logger
	// isSettled is set once the cluster's first publication need not wait for this feed.
	isSettled atomic.Bool

	mu sync.Mutex
	// refusal is why the server turns requests down, or empty.
	refusal   metav1.StatusReason
	isRetired bool
}

func newFeed(cluster *clusterReader, on shelf, offer kubeclient.Offer) *feed {
	logger := cluster.logger.With("kind", on.kind.String())
	if on.namespace != "" {
		logger = logger.With("namespace", on.namespace)
	}
	return &feed{cluster: cluster, shelf: on, offer: offer, logger: logger}
}

func (f *feed) run(ctx context.Context) {
	kubeclient.Follow(ctx, f.cluster.api.Dynamic.Resource(f.offer.Resource).Namespace(f.shelf.namespace), f)
}

// retire ends the feed's writes at once, so that another can take over its shelf.
func (f *feed) retire() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.isRetired = true
}

func (f *feed) write(change func(*inventory)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.isRetired {
		change(f.cluster.objects)
	}
}

func (f *feed) settle() {
	if !f.isSettled.Swap(true) {
		f.cluster.checkSynced()
	}
}

func (f *feed) Narrow(options metav1.ListOptions) metav1.ListOptions {
	return narrowed(f.shelf.kind, options)
}

// Add implements [cache.ReflectorStore].
func (f *feed) Add(object any) error { return f.Update(object) }

// Update implements [cache.ReflectorStore].
func (f *feed) Update(object any) error {
	name, item := f.read(object)
	f.write(func(v *inventory) { v.put(f.shelf, name, item) })
	return nil
}

// Delete implements [cache.ReflectorStore].
func (f *feed) Delete(object any) error {
	if meta, ok := object.(metav1.Object); ok {
		f.write(func(v *inventory) { v.put(f.shelf, nameOf(meta), nil) })
	}
	return nil
}

// Replace implements [cache.ReflectorStore].
func (f *feed) Replace(objects []any, _ string) error {
	items := make(map[types.NamespacedName]*item, len(objects))
	for _, object := range objects {
		name, item := f.read(object)
		items[name] = item
	}
	f.write(func(v *inventory) { v.replace(f.shelf, items) })
	f.settle()
	return nil
}

// Resync implements [cache.ReflectorStore], which has no period to call it at.
func (*feed) Resync() error { return nil }

// read gives no item for an object that a set would refuse.
func (f *feed) read(object any) (types.NamespacedName, *item) {
	generic, ok := object.(*unstructured.Unstructured)
	if !ok {
		return types.NamespacedName{}, nil
	}
	item, err := newItem(f.cluster.id, generic)
	if err != nil {
		f.logger.Warn("an object cannot be read, and is left out", "name", nameOf(generic).String(), "error", f.withoutContent(err))
	}
	return nameOf(generic), item
}

func nameOf(object metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

// newItem has a set decode the object, so that the unstructured form can go at once.
func newItem(cluster string, object *unstructured.Unstructured) (*item, error) {
	trimmed, err := trim(object)
	if err != nil {
		return nil, err
	}
	alone, err := model.NewSet(model.Located{Object: trimmed, ClusterID: cluster})
	for key, located := range alone.All() {
		if meta, ok := located.Object.(kind.Object); ok {
			return &item{key, located, meta}, nil
		}
	}
	return nil, err
}
