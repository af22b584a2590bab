//go:build conformance

// Package knative_test is Knative's ingress conformance suite, as upstream ships it.
package knative_test

import (
	"testing"

	"knative.dev/networking/test/conformance/ingress"
)

func TestSuite(t *testing.T) {
	ingress.RunConformance(t)
}
