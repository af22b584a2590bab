//go:build conformance

// Package gatewayapi_test is the Gateway API conformance suite, as upstream ships it.
package gatewayapi_test

import (
	"testing"

	"sigs.k8s.io/gateway-api/conformance"
)

func TestSuite(t *testing.T) {
	conformance.RunConformance(t)
}
