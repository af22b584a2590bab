//go:build e2e

package controller_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

// A valve relays a proxy's connections to a server, and can hold back what the server sends.
type valve struct {
	address string
	shut    sync.RWMutex
}

func (in *installation) startValve(server string) *valve {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	in.must(err)
	in.Cleanup(func() { _ = listener.Close() })
	v := &valve{address: listener.Addr().String()}
	go func() {
		for proxy, err := listener.Accept(); err == nil; proxy, err = listener.Accept() {
			if upstream, err := net.Dial("tcp", server); err == nil {
				go func() { _, _ = io.Copy(upstream, proxy); _ = upstream.Close() }()
				go func() { _, _ = io.Copy(heldWriter{v, proxy}, upstream); _ = proxy.Close() }()
			}
		}
	}()
	return v
}

type heldWriter struct {
	valve *valve
	next  io.Writer
}

func (h heldWriter) Write(p []byte) (int, error) {
	h.valve.shut.RLock()
	defer h.valve.shut.RUnlock()
	return h.next.Write(p)
}

// stays fails the test unless a condition holds for several times as long as a report takes.
func stays(t *testing.T, condition string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Second); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if !holds() {
			t.Fatalf("it did not last that %s", condition)
		}
	}
}

func TestProgrammedFollowsAProxyOfAnotherReplica(t *testing.T) {
	in := install(t, "programmed")
	programmedIs := func(generation int64, reason string) func() bool {
		return func() bool {
			c := meta.FindStatusCondition(in.status(gateways, "edge").Gateway.Conditions, "Programmed")
			return c != nil && c.ObservedGeneration == generation && c.Reason == reason
		}
	}
	in.applyGateway("edge", "NAME", "http")
	leader := in.startReplica("")
	envoytest.Eventually(t, "the Gateway lacks an address", programmedIs(1, "AddressNotAssigned"))
	in.applyService(in.name, "edge", "gateway.networking.k8s.io/gateway-name: edge", "192.0.2.7")
	envoytest.Eventually(t, "the Gateway lacks a proxy", programmedIs(1, "Pending"))
	envoytest.Eventually(t, "it has its load balancer's address", func() bool {
		addresses := in.status(gateways, "edge").Gateway.Addresses
		return len(addresses) == 1 && addresses[0].Value == "192.0.2.7"
	})

	v := in.startValve(in.startReplica("").address)
	stopEnvoy := in.startEnvoy(model.Proxy{Kind: model.Gateway, Namespace: in.name, Name: "edge"}, v.address)
	envoytest.Eventually(t, "the Gateway is programmed", programmedIs(1, "Programmed"))

	v.shut.Lock()
	in.applyRoute("web", "edge")
	in.awaitAttached("edge", 1)
	stays(t, "an unacknowledged route leaves it programmed", programmedIs(1, "Programmed"))
	in.applyGateway("edge", "NAME", "renamed")
	envoytest.Eventually(t, "its next generation is pending", programmedIs(2, "Pending"))
	stays(t, "it is pending", programmedIs(2, "Pending"))
	v.shut.Unlock()
	envoytest.Eventually(t, "that is programmed", programmedIs(2, "Programmed"))
	if got := envoytest.Send(t, in.port, envoytest.Request{Host: "any"}).Status; got != http.StatusFound {
		t.Errorf("the route answers %d", got)
	}

	leader.stop()
	in.applyRoute("more", "edge")
	envoytest.Eventually(t, "the next leader has written", func() bool {
		status := in.status(gateways, "edge").Gateway
		if !meta.IsStatusConditionTrue(status.Conditions, "Programmed") {
			t.Fatal("a change of leader left the Gateway unprogrammed")
		}
		return status.Listeners[0].AttachedRoutes == 2
	})

	stopEnvoy()
	envoytest.Eventually(t, "a Gateway with no proxy left is pending", programmedIs(2, "Pending"))
}

func TestKnativeIsReadyOnceEveryProxyServesIt(t *testing.T) {
	in := install(t, "knative")
	backend := envoytest.StartBackend(t, "web").Address
	in.options.Backends.Resolve = []model.Resolution{{Host: "web.knative.svc.cluster.local", Port: 80, Address: backend.Addr().String(), TargetPort: backend.Port()}}
	in.applyService(ownNamespace, "NAME-public", "xdskit.dev/ingress-class: NAME", "192.0.2.1")
	in.applyService(ownNamespace, "NAME-private", "xdskit.dev/ingress-class: NAME, xdskit.dev/visibility: cluster-local", "192.0.2.2")
	roll := func(generation int64, service string) {
		in.apply(`
apiVersion: networking.internal.knative.dev/v1alpha1
kind: Ingress
metadata: {name: web, namespace: NAME, annotations: {networking.knative.dev/ingress.class: NAME}}
spec:
  rules:
  - hosts: [web.example.com]
    visibility: ExternalIP
    http: {paths: [{appendHeaders: {generation: "%d"}, splits: [{serviceNamespace: NAME, serviceName: %s, servicePort: 80}]}]}`, generation, service)
	}
	readyIs := func(generation int64, want metav1.ConditionStatus) func() bool {
		return func() bool {
			status := in.status(knatives, "web").Knative
			return status.ObservedGeneration == generation &&
				slices.ContainsFunc(status.Conditions, func(c model.KnativeCondition) bool { return c.Type == "Ready" && c.Status == want })
		}
	}
	roll(1, "web")
	first := in.startReplica("")
	first.awaitLeading(t)
	proxy := model.Proxy{Kind: model.Ingress, Name: in.name}
	in.startEnvoy(proxy, first.address)

	const rollouts = 5
	for generation := int64(1); generation <= rollouts; generation++ {
		started := time.Now()
		roll(generation, "web")
		envoytest.Eventually(t, "it is ready", readyIs(generation, metav1.ConditionTrue))
		t.Log("ready after", time.Since(started))
		if got := envoytest.Send(t, in.port, envoytest.Request{Host: "web.example.com"}); got.Echo.Header.Get("Generation") != fmt.Sprint(generation) {
			t.Fatalf("generation %d is ready, and Envoy answers %+v", generation, got)
		}
	}
	if status := in.status(knatives, "web").Knative; !strings.HasPrefix(status.PublicLoadBalancer.Ingress[0].DomainInternal, "knative-public.xdskit-system.svc.") ||
		!strings.HasPrefix(status.PrivateLoadBalancer.Ingress[0].DomainInternal, "knative-private.") {
		t.Errorf("the status is %+v", status)
	}

	// A second Envoy, of another replica, needs ports of its own.
	in.options.Listeners.PortMap = map[uint16]uint16{80: envoytest.FreePort(t), 8090: envoytest.FreePort(t)}
	v := in.startValve(in.startReplica("").address)
	in.startEnvoy(proxy, v.address)
	stays(t, "a new proxy leaves it ready", readyIs(rollouts, metav1.ConditionTrue))

	roll(rollouts+1, "late")
	envoytest.Eventually(t, "it lacks its Service", readyIs(rollouts+1, metav1.ConditionFalse))
	v.shut.Lock()
	in.applyService(in.name, "late", "", "192.0.2.3")
	envoytest.Eventually(t, "it waits", readyIs(rollouts+1, metav1.ConditionUnknown))
	stays(t, "it waits for the slow proxy", readyIs(rollouts+1, metav1.ConditionUnknown))
	v.shut.Unlock()
	envoytest.Eventually(t, "it is ready again", readyIs(rollouts+1, metav1.ConditionTrue))
}
