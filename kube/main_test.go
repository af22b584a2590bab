//go:build e2e

package kube_test

import (
	"testing"

	"github.com/xdskit/xdskit/internal/kubetest"
)

// shared is the API server of the tests that need none to themselves.
var shared kubetest.Shared

func TestMain(m *testing.M) {
	defer shared.Close()
	m.Run()
}
