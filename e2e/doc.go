//go:build e2e

// Package e2e tests what a real Envoy does with xdskit's output. Run it with
// "make test", or set ENVOY and pass -tags e2e.
package e2e
