// Package weight says what a weight of zero means, for requests and connections alike.
package weight

import "slices"

// Active returns the backends that get traffic, each with a weight above zero. If all weights
// are zero, they share equally. It modifies no backend, and may return the slice that it is given.
func Active[Backend any](backends []Backend, weightOf func(*Backend) *uint32) []Backend {
	weighted := 0
	for i := range backends {
		if *weightOf(&backends[i]) > 0 {
			weighted++
		}
	}
	if weighted == len(backends) {
		return backends
	}
	active := slices.Clone(backends)
	if weighted > 0 {
		return slices.DeleteFunc(active, func(b Backend) bool { return *weightOf(&b) == 0 })
	}
	for i := range active {
		*weightOf(&active[i]) = 1
	}
	return active
}
