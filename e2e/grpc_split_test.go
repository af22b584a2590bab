//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc/codes"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

// underLoad calls from before change starts until it ends, and fails the test if a call fails.
func (c grpcClient) underLoad(t *testing.T, change func(), allowed ...string) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	var callers sync.WaitGroup
	defer callers.Wait()
	defer stop()
	for range 2 {
		callers.Go(func() {
			for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
				_, err := c.call(grpcMethod)
				if err != nil && !slices.ContainsFunc(allowed, func(text string) bool { return strings.Contains(err.Error(), text) }) {
					t.Errorf("a call failed during the change: %v", err)
					return
				}
			}
		})
	}
	change()
}

// grpcSplit gives the subset v1 a percentage of the calls, and another the rest. A retry
// would hide a failed call.
func grpcSplit(catalog sidecarService, percent int, other string) []string {
	return []string{catalog.yaml(), catalog.subsets(), catalog.routes(fmt.Sprintf(`http:
- retries: {attempts: 0}
  route:
  - {destination: {host: catalog, subset: v1}, weight: %d}
  - {destination: {host: catalog, subset: %s}, weight: %d}`, percent, other, 100-percent))}
}

func TestGRPCFollowsWeightedSplit(t *testing.T) {
	t.Parallel()
	catalog := grpcService("shop/catalog", startGRPCPod(t, "v1"), startGRPCPod(t, "v2"))
	m := startSidecarMesh(t, model.Options{}, grpcSplit(catalog, 75, "v2")...)
	m.reports(t, grpcProxy())
	client := m.dialGRPC(t, "catalog.shop.svc.cluster.local:80")
	checkShares(t, client.sample(t), map[outcome]float64{{backend: "v1"}: 0.75, {backend: "v2"}: 0.25})

	// The client acknowledges routes a moment before it uses them, so only calls can tell.
	awaitAtV2 := func(least int) {
		envoytest.Eventually(t, fmt.Sprint("v2 gets ", least, " calls"), func() bool { return client.sample(t)[outcome{backend: "v2"}] >= least })
	}
	client.underLoad(t, func() {
		m.store(t, grpcSplit(catalog, 25, "v2")...)
		awaitAtV2(sampleSize / 2)
		checkShares(t, client.sample(t), map[outcome]float64{{backend: "v1"}: 0.25, {backend: "v2"}: 0.75})

		m.store(t, grpcSplit(catalog, 0, "v2")...)
		awaitAtV2(sampleSize)
	})
	m.awaitLive(t, grpcProxy())
}

func TestGRPCMissingSubsetCostsOnlyItsShare(t *testing.T) {
	t.Parallel()
	m := startSidecarMesh(t, model.Options{}, grpcSplit(grpcService("shop/catalog", startGRPCPod(t, "v1")), 75, "missing")...)
	m.reports(t, grpcProxy(), model.SubsetNotFound)
	checkShares(t, m.dialGRPC(t, "catalog:80").sample(t), map[outcome]float64{{backend: "v1"}: 0.75, {status: int(codes.Unavailable)}: 0.25})
}
