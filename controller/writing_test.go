//go:build e2e

package controller_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/controller"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/model"
)

// awaitParents waits until a route is accepted by exactly these controllers.
func (in *installation) awaitParents(route string, controllers ...string) {
	in.Helper()
	envoytest.Eventually(in, fmt.Sprint(route, " is accepted by ", controllers), func() bool {
		var got []string
		for _, parent := range in.status(routes, route).Route.Parents {
			if !meta.IsStatusConditionTrue(parent.Conditions, "Accepted") {
				return false
			}
			got = append(got, strings.TrimPrefix(string(parent.ControllerName), "example.com/"))
		}
		return slices.Equal(got, controllers)
	})
}

func (in *installation) awaitAttached(gateway string, count int32) {
	in.Helper()
	envoytest.Eventually(in, fmt.Sprint(count, " routes are attached"), func() bool {
		listeners := in.status(gateways, gateway).Gateway.Listeners
		return len(listeners) > 0 && listeners[0].AttachedRoutes == count
	})
}

func TestAnotherReplicaTakesOverFromADeadLeader(t *testing.T) {
	in := install(t, "failover")
	in.applyGateway("edge", "NAME", "http")
	first := in.startReplica("")
	first.awaitLeading(t)
	replicaLeases := func(of string) (names []string) {
		for _, lease := range listAs[coordinationv1.Lease](in, leases, ownNamespace) {
			if strings.HasPrefix(lease.Name, of+"-replica-") {
				names = append(names, lease.Name)
			}
		}
		return names
	}
	_, group, _ := strings.Cut(first.logged(), "lease=")
	group, _, _ = strings.Cut(group, "-leader")
	second := in.startReplica("")
	envoytest.Eventually(t, "each replica has a Lease", func() bool { return len(replicaLeases(group)) == 2 })

	in.applyRoute("before", "edge")
	in.awaitParents("before", in.name)
	if writes := second.writes(); len(writes) > 0 && !strings.Contains(second.logged(), "became the leader") {
		t.Errorf("a replica that does not lead wrote %v", writes)
	}

	first.cutOff.Store(true)
	in.applyRoute("after", "edge")
	in.awaitParents("after", in.name)
	envoytest.Eventually(t, "the dead replica's Lease is gone", func() bool { return len(replicaLeases(group)) == 1 })
	envoytest.Eventually(t, "it knows that it does not lead", func() bool { return strings.Contains(first.logged(), "no longer the leader") })

	first.cutOff.Store(false)
	second.stop()
	in.applyRoute("again", "edge")
	in.awaitParents("again", in.name)
}

func TestNothingIsWrittenWhenNothingChanged(t *testing.T) {
	in := install(t, "quiet")
	in.applyGateway("edge", "NAME", "http")
	in.applyGateway("other", "NAME", "http")
	in.applyRoute("web", "edge")
	first := in.startReplica("")
	in.awaitParents("web", in.name)
	in.awaitAttached("edge", 1)
	in.awaitAttached("other", 0)
	envoytest.Eventually(t, "the class has been written", func() bool {
		classes := listAs[gatewayv1.GatewayClass](in, gateways.GroupVersion().WithResource("gatewayclasses"), "")
		return slices.ContainsFunc(classes, func(class gatewayv1.GatewayClass) bool {
			return class.Name == in.name && meta.IsStatusConditionTrue(class.Status.Conditions, "Accepted")
		})
	})
	first.stop()

	second := in.startReplica("")
	second.awaitLeading(t)
	in.apply(`{apiVersion: v1, kind: Namespace, metadata: {name: NAME, labels: {touched: "yes"}}}`)
	in.applyRoute("marker", "other") // the queue is in order, so what came before has been through it
	in.awaitParents("marker", in.name)
	in.awaitAttached("other", 1)
	for _, path := range second.writes() {
		if !strings.HasSuffix(path, "/marker") && !strings.HasSuffix(path, "/other") {
			t.Errorf("%s was written again", path)
		}
	}
}

func TestOnlyOurEntriesAreRepairedAndRemoved(t *testing.T) {
	const foreign = `{"parentRef": {"name": "edge"}, "controllerName": "example.com/foreign", "conditions":
		[{"type": "Accepted", "status": "True", "reason": "Accepted", "message": "", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}`
	in := install(t, "sharing")
	selected := func(config *controller.Config) {
		config.Namespaces, config.NamespaceSelector = nil, labels.SelectorFromSet(labels.Set{"watched-by": in.name})
	}
	in.applyGateway("edge", "NAME", "http")
	for _, route := range []string{"moved", "moved-meanwhile", "unwatched"} {
		in.applyRoute(route, "edge")
	}
	first := in.startReplica("east", selected)
	for _, route := range []string{"moved", "moved-meanwhile", "unwatched"} {
		in.awaitParents(route, in.name)
		in.patchStatus(routes, route, `[{"op": "add", "path": "/status/parents", "value": [`+foreign+`]}]`)
		in.awaitParents(route, "foreign", in.name)
	}

	in.applyRoute("moved", "elsewhere")
	in.awaitParents("moved", "foreign")

	first.stop()
	in.applyRoute("moved-meanwhile", "elsewhere")
	in.startReplica("east", selected)
	in.awaitParents("moved-meanwhile", "foreign")

	in.apply(`{apiVersion: v1, kind: Namespace, metadata: {name: NAME}}`)
	in.awaitParents("unwatched", "foreign")
}

func TestOnlyOurClassesAreServed(t *testing.T) {
	in := install(t, "classes")
	in.applyGateway("edge", "NAME", "http")
	in.applyGateway("theirs", "foreign", "http")
	in.applyRoute("theirs", "theirs")
	for class, controller := range map[string]string{"NAME": "NAME", "NAME-foreign": "foreign"} {
		in.apply(`
{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: %[1]s}, spec: {controller: example.com/%[2]s}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: %[1]s, namespace: NAME}
spec: {ingressClassName: %[1]s, defaultBackend: {service: {name: hijack, port: {number: 80}}}}`, class, controller)
		in.applyService(ownNamespace, class, "xdskit.dev/ingress-class: "+class, "192.0.2.1")
	}
	in.applyService(in.name, "hijack", "xdskit.dev/ingress-class: NAME", "192.0.2.66")
	r := in.startReplica("", func(config *controller.Config) {
		config.Stored = func(update controller.Update) {
			for _, problem := range update.Problems {
				if problem.Object.Name == "theirs" {
					t.Errorf("another controller's object has the problem %s", problem)
				}
			}
		}
	})

	envoytest.Eventually(t, "the Ingress has an address", func() bool { return len(in.status(ingresses, in.name).Ingress.LoadBalancer.Ingress) > 0 })
	if got := in.status(ingresses, in.name).Ingress.LoadBalancer.Ingress; len(got) != 1 || got[0].IP != "192.0.2.1" {
		t.Errorf("its addresses are %v", got)
	}
	in.awaitAttached("edge", 0)
	for _, path := range r.writes() {
		if strings.HasSuffix(path, "theirs") || strings.HasSuffix(path, "foreign") {
			t.Errorf("%s was written", path)
		}
	}
	hasClusterOrListener := func(proxy model.Proxy) bool {
		result, err := r.Cache().Get(proxy)
		in.must(err)
		return len(result.Clusters()) > 0 || proxy.Kind == model.Gateway && len(result.Listeners()) > 0
	}
	edge := model.Proxy{Kind: model.Gateway, Namespace: in.name, Name: "edge"}
	for proxy, want := range map[model.Proxy]bool{
		edge: true, {Kind: model.Gateway, Namespace: in.name, Name: "theirs"}: false,
		{Kind: model.Ingress, Name: in.name}: true, {Kind: model.Ingress, Name: in.name + "-foreign"}: false,
	} {
		if got := hasClusterOrListener(proxy); got != want {
			t.Errorf("%s is served: %t", proxy, got)
		}
	}

	in.apply(`{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: NAME-late}, spec: {controllerName: example.com/NAME}}`)
	in.applyGateway("late", "NAME-late", "http")
	in.awaitAttached("late", 0)
	in.server.Delete(t, `{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: classes}}`)
	envoytest.Eventually(t, "a Gateway without a class is not served", func() bool { return !hasClusterOrListener(edge) })
}
