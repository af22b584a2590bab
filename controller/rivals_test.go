//go:build e2e

package controller_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/kubetest"
)

// withoutPods fails the requests for one kind, so that its cluster never syncs.
type withoutPods struct{ next http.RoundTripper }

func (w withoutPods) RoundTrip(request *http.Request) (*http.Response, error) {
	if strings.HasSuffix(request.URL.Path, "/pods") {
		return nil, errors.New("cut off by the test")
	}
	return w.next.RoundTrip(request)
}

func TestAReplicaLeadsOnlyInTheClustersThatItReads(t *testing.T) {
	in := install(t, "clusters")
	west := &installation{T: t, server: kubetest.Start(t), name: in.name}
	west.server.InstallGatewayAPI(t, "gatewayclasses", "gateways", "httproutes")
	west.apply(`
{apiVersion: v1, kind: Namespace, metadata: {name: %s}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: NAME}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: NAME}, spec: {controllerName: example.com/NAME}}`, ownNamespace)
	for _, cluster := range []*installation{in, west} {
		cluster.applyGateway("edge", "NAME", "http")
		cluster.applyRoute("web", "edge")
	}
	broken := rest.CopyConfig(west.server.Config)
	broken.Wrap(func(next http.RoundTripper) http.RoundTripper { return withoutPods{next} })

	first := in.startReplica("east")
	in.must(first.AddCluster("west", broken))
	in.awaitParents("web", in.name)
	in.must(in.startReplica("east").AddCluster("west", west.server.Config))
	west.awaitParents("web", in.name)
}

func TestAWriterThatUndoesAStatusIsNamed(t *testing.T) {
	in := install(t, "rival")
	in.applyGateway("edge", "NAME", "http")
	in.applyRoute("web", "edge")
	r := in.startReplica("")
	in.awaitParents("web", in.name)
	envoytest.Eventually(t, "the replica warns", func() bool {
		in.patchStatus(routes, "web", `[{"op": "replace", "path": "/status/parents", "value": []}]`)
		return strings.Contains(r.logged(), "another writer keeps undoing")
	})
}
