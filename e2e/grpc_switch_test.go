//go:build e2e

package e2e

import (
	"testing"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

func (c grpcClient) awaitPod(t *testing.T, name string) {
	t.Helper()
	envoytest.Eventually(t, "a call reaches "+name, func() bool {
		pod, err := c.call(grpcMethod) // the callers of underLoad judge failures
		return err == nil && pod == name
	})
}

// grpc-go takes up new routes a moment before the clusters that they name.
const grpcOwnRace = "unknown cluster selected for RPC"

func TestGRPCFollowsRepeatedSwitches(t *testing.T) {
	t.Parallel()
	only := func(pod sidecarPod) []string {
		catalog := grpcService("shop/catalog", pod)
		return []string{catalog.yaml(), catalog.subsets(), catalog.routes("http: [{route: [{destination: {host: catalog, subset: " + pod.name + "}}]}]")}
	}
	m := startSidecarMesh(t, model.Options{}, only(startGRPCPod(t, numbered(0)))...)
	client := m.dialGRPC(t, "catalog:80")
	client.underLoad(t, func() {
		for n := 1; n <= 20; n++ {
			m.store(t, only(startGRPCPod(t, numbered(n)))...)
			client.awaitPod(t, numbered(n))
		}
	}, grpcOwnRace)
}
