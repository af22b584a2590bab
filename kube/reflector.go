package kube

import (
	"context"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

// listWatcher is a client of one resource, whose lists are of type L.
type listWatcher[L runtime.Object] interface {
	List(context.Context, metav1.ListOptions) (L, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// follower is a store that takes the place of an informer's, so that no second copy is kept.
type follower interface {
	cache.ReflectorStore
	// narrow adds selectors to a request.
	narrow(metav1.ListOptions) metav1.ListOptions
	// answered is told of each failed request, and with nil of each watch that opens.
	answered(error)
}

// follow keeps a follower current until ctx ends. It never resyncs, and retries at growing intervals.
func follow[L runtime.Object](ctx context.Context, client listWatcher[L], f follower) {
	requests := &cache.ListWatch{
		ListWithContextFunc: func(_ context.Context, options metav1.ListOptions) (runtime.Object, error) {
			list, err := client.List(ctx, f.narrow(options))
			if err != nil && ctx.Err() == nil {
				f.answered(err)
			}
			return list, err
		},
		WatchFuncWithContext: func(_ context.Context, options metav1.ListOptions) (watch.Interface, error) {
			events, err := client.Watch(ctx, f.narrow(options))
			if ctx.Err() == nil {
				f.answered(err)
			}
			return events, err
		},
	}
	// client-go would log every retry, and may quote a response that holds a Secret.
	ctx = logr.NewContext(ctx, logr.Discard())
	cache.NewReflectorWithOptions(withoutStreamingLists{requests}, nil, f, cache.ReflectorOptions{
		Logger:  new(logr.Discard()),
		Backoff: &wait.Backoff{Duration: 200 * time.Millisecond, Factor: 2, Jitter: 0.5, Steps: 10, Cap: 5 * time.Second},
	}).RunWithContext(ctx)
}

// withoutStreamingLists asks for plain lists. A reflector that retries a streaming one
// cannot be stopped while it waits, and an open stream does not show that the list will come.
type withoutStreamingLists struct{ *cache.ListWatch }

func (withoutStreamingLists) IsWatchListSemanticsUnSupported() bool { return true }
