//go:build e2e

package replica_test

import (
	"testing"

	"github.com/xdskit/xdskit/internal/kubetest"
)

var shared kubetest.Shared

func TestMain(m *testing.M) {
	defer shared.Close()
	m.Run()
}
