package kubeclient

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

// ListWatcher is a client of one resource, whose lists are of type L.
type ListWatcher[L runtime.Object] interface {
	List(context.Context, metav1.ListOptions) (L, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// Follower is a store that takes the place of an informer's, so that no second copy is kept.
type Follower interface {
	cache.ReflectorStore
	// Narrow adds selectors to a request.
	Narrow(metav1.ListOptions) metav1.ListOptions
	// Answered is told of each failed request, and with nil of each watch that opens.
	Answered(error)
}

// Follow keeps a follower current until ctx ends. It never resyncs, and retries at growing intervals.
func Follow[L runtime.Object](ctx context.Context, client ListWatcher[L], f Follower) {
	requests := &cache.ListWatch{
		ListWithContextFunc: func(_ context.Context, options metav1.ListOptions) (runtime.Object, error) {
			list, err := client.List(ctx, f.Narrow(options))
			if err != nil && ctx.Err() == nil {
				f.Answered(err)
			}
			return list, err
		},
		WatchFuncWithContext: func(_ context.Context, options metav1.ListOptions) (watch.Interface, error) {
			events, err := client.Watch(ctx, f.Narrow(options))
			if ctx.Err() == nil {
				f.Answered(err)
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
