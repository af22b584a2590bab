package parallel

import (
	"runtime"
	"slices"
	"testing"
)

func TestMapWhile(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	items := make([]int, 1000)
	for i := range items {
		items[i] = i + 1
	}
	for _, last := range []int{0, 1, 500, 1000} {
		if got := Map(items[:last], func(n int) int { return n }); !slices.Equal(got, items[:last]) {
			t.Errorf("Map of %d items = %v", last, got)
		}
		// Each of four goroutines may have begun one that says to stop.
		got := MapWhile(items, func(n int) (int, bool) { runtime.Gosched(); return n, n < last })
		if len(got) < last || len(got) > last+4 || !slices.Equal(got, items[:len(got)]) {
			t.Errorf("MapWhile up to %d = %v", last, got)
		}
	}
}
