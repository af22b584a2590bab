//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// A sidecarMesh is a control plane for sidecars and gRPC clients. Its test fails if
// one of them rejects a response.
type sidecarMesh struct {
	address  string
	options  model.Options
	server   *xdsServer
	set      model.Set
	revision cache.Revision
}

func startSidecarMesh(t *testing.T, options model.Options, manifests ...string) *sidecarMesh {
	t.Helper()
	c, err := cache.New(options)
	must(t, err)
	m := &sidecarMesh{address: freeAddress(t).String(), options: options}
	m.server = startServer(t, m.address, c, ads.Config{AckTimeout: never, RemovalGrace: removalGrace}, &lossyLink{})
	m.store(t, manifests...)
	t.Cleanup(func() {
		for _, rejection := range m.server.rejected() {
			t.Errorf("a proxy rejected %v: %s", rejection.Resources, rejection.Message)
		}
	})
	return m
}

// store replaces all objects.
func (m *sidecarMesh) store(t *testing.T, manifests ...string) {
	t.Helper()
	loader := manifest.Loader{Stdin: strings.NewReader(strings.Join(manifests, "\n---\n"))}
	set, problems, err := loader.Load("-")
	must(t, err)
	if len(problems) > 0 {
		t.Fatalf("the manifests have problems: %v", problems)
	}
	m.set, m.revision = set, m.server.cache.Store(set)
}

// reports checks the reasons of all that translation reports for a proxy.
func (m *sidecarMesh) reports(t *testing.T, proxy model.Proxy, want ...model.Reason) {
	t.Helper()
	result, err := translate.Build(m.set, proxy, m.options)
	must(t, err)
	problems := result.Problems()
	if !slices.EqualFunc(problems, want, func(p model.Problem, reason model.Reason) bool { return p.Reason == reason }) {
		t.Errorf("%s has the problems %v, want the reasons %v", proxy, problems, want)
	}
}

// awaitLive waits until a proxy has acknowledged the objects last stored.
func (m *sidecarMesh) awaitLive(t *testing.T, proxy model.Proxy) {
	t.Helper()
	envoytest.Eventually(t, fmt.Sprint(proxy, " is up to date"), func() bool {
		rollout := m.server.Progress(proxy, m.revision)
		if rollout.Rejecting > 0 {
			t.Fatalf("%s rejects its configuration", proxy)
		}
		return rollout.Live()
	})
}

// startEnvoy runs a sidecar, for which translation must report only the given problems.
func (m *sidecarMesh) startEnvoy(t *testing.T, proxy model.Proxy, problems ...model.Reason) *envoytest.Envoy {
	t.Helper()
	m.reports(t, proxy, problems...)
	dynamic, err := bootstrap.Dynamic(proxy, bootstrap.DynamicOptions{Server: m.address})
	must(t, err)
	envoy := envoytest.Start(t, dynamic)
	m.awaitLive(t, proxy)
	return envoy
}
