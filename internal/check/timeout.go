package check

import (
	"fmt"
	"time"
)

// Envoy refuses durations a little short of the longest that Go can hold.
const maxTimeout = 100 * 365 * 24 * time.Hour

// Timeout accepts a timeout, which may be unset or zero.
func Timeout(d *time.Duration) error {
	// Envoy counts in milliseconds, so it would read a shorter one as none.
	if d != nil && *d != 0 && (*d < time.Millisecond || *d > maxTimeout) {
		return fmt.Errorf("%s is not a timeout; use 0, or 1ms to 100 years", *d)
	}
	return nil
}
