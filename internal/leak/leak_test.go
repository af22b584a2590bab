package leak_test

import (
	"fmt"
	"testing"
	"testing/synctest"

	"github.com/xdskit/xdskit/internal/leak"
)

// On synctest's clock, waiting for a leak to go away takes no time.
func TestCheckTellsLeaksFromGarbage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		names, end := map[string]bool{}, make(chan struct{})
		defer close(end)
		for name, test := range map[string]struct {
			step  func(int)
			leaks bool
		}{
			"garbage":     {func(i int) { names[fmt.Sprint("gone", i)] = true; delete(names, fmt.Sprint("gone", i)) }, false},
			"a name each": {func(i int) { names[fmt.Sprint("kept", i)] = true }, true},
			"a goroutine": {func(i int) {
				if i == 100 {
					go func() { <-end }()
				}
			}, true},
		} {
			if _, _, err := leak.Check(10, 20_000, test.step); (err != nil) != test.leaks {
				t.Errorf("%s: got %v", name, err)
			}
		}
	})
}
