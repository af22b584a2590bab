package envoytest

import (
	"testing"
	"time"
)

// patience bounds every wait. Only a failing test lasts that long, so it can suit
// the busiest machine.
const patience = 30 * time.Second

// Eventually polls until a condition holds, and fails the test if it never does.
func Eventually(t testing.TB, condition string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited %s in vain until %s", patience, condition)
		}
	}
}
