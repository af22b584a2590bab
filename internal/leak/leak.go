// Package leak tells tests whether the heap and the goroutines stay flat. Start with [Check].
package leak

import (
	"fmt"
	"runtime"
	"time"
)

// Usage is what a process holds once its garbage is gone.
type Usage struct{ Heap, Goroutines int }

func (u Usage) String() string {
	return fmt.Sprintf("%d KiB and %d goroutines", u.Heap>>10, u.Goroutines)
}

// slack is for pools, and for maps that are about to grow.
const slack = 256 << 10

// Check calls step with the numbers from zero to warmUp+steps, and fails if the process holds more
// after the last than after the warm-up. Nothing else may run in the process meanwhile.
func Check(warmUp, steps int, step func(int)) (before, after Usage, err error) {
	for i := range warmUp {
		step(i)
	}
	before = measure()
	for i := range steps {
		step(warmUp + i)
	}
	// Goroutines end, and interned values go, a little after their last use.
	for wait := time.Millisecond; wait < 2*time.Second; wait *= 4 {
		if after = measure(); after.Heap <= before.Heap+slack && after.Goroutines <= before.Goroutines {
			runtime.KeepAlive(step) // and with it, what is being measured
			return before, after, nil
		}
		time.Sleep(wait)
	}
	runtime.KeepAlive(step)
	return before, after, fmt.Errorf("%v grew to %v in %d steps", before, after, steps)
}

func measure() Usage {
	for range 3 { // pools and weak pointers each take a further cycle
		runtime.GC()
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return Usage{int(stats.HeapAlloc), runtime.NumGoroutine()}
}
