// Package parallel spreads independent work over the processors. Its results never
// depend on scheduling.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns f's result for each item, in order.
func Map[T, R any](items []T, f func(T) R) []R {
	return MapWhile(items, func(item T) (R, bool) { return f(item), true })
}

// MapWhile is [Map], but begins no further item once f returns false. The results are
// those of all that were begun, so they have no gap, and may go on past that one.
func MapWhile[T, R any](items []T, f func(T) (result R, goOn bool)) []R {
	results := make([]R, len(items))
	var begun atomic.Int64
	var stopped atomic.Bool
	work := func() {
		for !stopped.Load() {
			i := int(begun.Add(1)) - 1
			if i >= len(items) {
				return
			}
			var goOn bool
			if results[i], goOn = f(items[i]); !goOn {
				stopped.Store(true)
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	return results[:min(int(begun.Load()), len(items))]
}
