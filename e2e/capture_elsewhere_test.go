//go:build e2e && !linux

package e2e

import "testing"

// A skipped test would pass unnoticed.
func TestRedirectCapture(t *testing.T) {
	t.Fatal("this test needs Linux; to leave it out, pass -skip TestRedirectCapture")
}
