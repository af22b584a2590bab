// Package follow runs a function for as long as a Kubernetes object lives. Begin with Each.
package follow

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"
)

// An Object is a pointer to a Kubernetes type.
type Object interface {
	metav1.Object
	runtime.Object
}

// A Func looks after one object. The channel holds its newest change, if that has not been received,
// and ctx ends when the object is deleted or marked for deletion.
type Func[T Object] func(ctx context.Context, first T, changes <-chan T) error

type follower[T Object] struct {
	changes chan T
	cancel  context.CancelFunc
}

// Each calls follow in a goroutine of its own for each object of a resource, in all namespaces,
// until ctx ends or a call fails. An object that is made anew under an old name gets a new call.
func Each[T Object](ctx context.Context, client cache.Getter, resource string, example T, follow Func[T]) error {
	group, ctx := errgroup.WithContext(ctx)
	followers := map[types.UID]follower[T]{}

	changed := func(object T) {
		f, known := followers[object.GetUID()]
		switch {
		case object.GetDeletionTimestamp() != nil:
			if known {
				f.cancel()
			}
		case known:
			select {
			case <-f.changes:
			default:
			}
			f.changes <- object
		default:
			life, cancel := context.WithCancel(ctx)
			f = follower[T]{changes: make(chan T, 1), cancel: cancel}
			followers[object.GetUID()] = f
			group.Go(func() error {
				if err := follow(life, object, f.changes); err != nil {
					return fmt.Errorf("%s %s/%s: %w", resource, object.GetNamespace(), object.GetName(), err)
				}
				return nil
			})
		}
	}
	gone := func(object T) {
		if f, known := followers[object.GetUID()]; known {
			f.cancel()
			delete(followers, object.GetUID())
		}
	}

	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(client, resource, metav1.NamespaceAll, fields.Everything()),
		ObjectType:    example,
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc: func(object any) { changed(object.(T)) },
			UpdateFunc: func(before, after any) {
				if before.(T).GetUID() != after.(T).GetUID() {
					gone(before.(T))
				}
				changed(after.(T))
			},
			DeleteFunc: func(object any) {
				if missed, ok := object.(cache.DeletedFinalStateUnknown); ok {
					object = missed.Obj
				}
				gone(object.(T))
			},
		},
	})
	informer.RunWithContext(ctx)
	return group.Wait()
}
