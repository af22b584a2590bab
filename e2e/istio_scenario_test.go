//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"net/netip"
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

// An istioScenario is the input of the proxy of the Istio Gateway default/edge.
type istioScenario struct {
	// servers are the Gateway's; by default, HTTP on port 80 for every host.
	servers   string
	manifests []string
	objects   []model.Object
	// backends each get an echo server, and a Service with port 80.
	backends []string
	options  model.Options
	// cluster and locality are the proxy's.
	cluster, locality string
	// problems are the reasons of all that translation must report, in any order.
	problems []model.Reason
	// rejected says that Envoy must reject a resource. Without it, it may reject none.
	rejected bool
}

// A servedGateway is a scenario that is being served over ADS.
type servedGateway struct {
	gateway
	proxy  model.Proxy
	set    model.Set
	server *xdsServer
	// sotw has Envoy ask by state of the world.
	sotw bool
}

// serve starts the backends, a server and Envoy.
func (s istioScenario) serve(t *testing.T) servedGateway {
	t.Helper()
	g := servedGateway{
		gateway: newGateway(t),
		proxy:   model.Proxy{Kind: model.IstioGateway, Namespace: "default", Name: "edge", ClusterID: s.cluster, Locality: s.locality},
	}
	placed := g.place(t, scenario{manifests: s.manifests, backends: s.backends, options: s.options})
	edge := istioObject("Gateway", "edge", "servers: "+cmp.Or(s.servers, "[{port: {number: 80, protocol: HTTP}, hosts: ['*']}]"))
	set, problems := loadManifests(t, append(placed.manifests, edge)...)
	var err error
	g.set, err = set.With(s.objects...)
	must(t, err)
	result, err := translate.Build(g.set, g.proxy, placed.options)
	must(t, err)
	s.checkProblems(t, append(problems, result.Problems()...))

	g.start(t, placed.options, s.rejected)
	return g
}

// start serves the set to a new Envoy. Rejected says whether that must reject a resource.
func (g *servedGateway) start(t *testing.T, options model.Options, rejected bool) {
	t.Helper()
	c, err := cache.New(options)
	must(t, err)
	revision, address := c.Store(g.set), freeAddress(t).String()
	g.server = startServer(t, address, c, ads.Config{RemovalGrace: removalGrace}, &lossyLink{})
	t.Cleanup(func() { equal(t, "Envoy rejected a resource", len(g.server.rejected()) > 0, rejected) })
	dynamic, err := bootstrap.Dynamic(g.proxy, bootstrap.DynamicOptions{Server: address, StateOfTheWorld: g.sotw})
	must(t, err)
	g.Envoy = envoytest.Start(t, dynamic)
	g.awaitLive(t, revision)
}

func loadManifests(t *testing.T, manifests ...string) (model.Set, []model.Problem) {
	t.Helper()
	loader := manifest.Loader{Stdin: strings.NewReader(strings.Join(manifests, "\n---\n"))}
	set, problems, err := loader.Load("-")
	must(t, err)
	return set, problems
}

// apply lays objects over those of the scenario, and waits until they are live.
func (g servedGateway) apply(t *testing.T, objects ...model.Object) {
	t.Helper()
	set, err := g.set.With(objects...)
	must(t, err)
	g.awaitLive(t, g.server.cache.Store(set))
}

func (s istioScenario) checkProblems(t *testing.T, problems []model.Problem) {
	t.Helper()
	var reasons []model.Reason
	for _, problem := range problems {
		reasons = append(reasons, problem.Reason)
	}
	slices.Sort(reasons)
	if want := slices.Sorted(slices.Values(s.problems)); !slices.Equal(reasons, want) {
		t.Errorf("the problems have the reasons %v, want %v:\n%v", reasons, want, problems)
	}
}

func (g servedGateway) awaitLive(t *testing.T, revision cache.Revision) {
	t.Helper()
	envoytest.Eventually(t, "Envoy has answered the revision", func() bool {
		return g.server.Progress(g.proxy, revision).Live() || len(g.server.rejected()) > 0
	})
}

func istioObject(kind, name, spec string) string {
	return object("networking.istio.io/v1", kind, name, spec)
}

// istioRoutes returns a VirtualService on the gateway. Hosts are separated by commas.
func istioRoutes(name, hosts, routes string) string {
	return istioObject("VirtualService", name, fmt.Sprintf("gateways: [default/edge]\nhosts: [%s]\n%s", hosts, routes))
}

// istioHost returns a VirtualService that sends all of SERVICE.test to that Service.
func istioHost(service string) string {
	return istioRoutes(service, service+".test", istioAllTo(service))
}

func istioAllTo(host string) string { return "http: [{route: [{destination: {host: " + host + "}}]}]" }

// istioPolicy returns a DestinationRule with the fields of a traffic policy.
func istioPolicy(service, policy string) string {
	return istioObject("DestinationRule", service, fmt.Sprintf("host: %s\ntrafficPolicy: {%s}", service, policy))
}

// istioService returns an HTTP Service, and the given Pods of it.
func istioService(name string, pods ...istioPod) string {
	return istioServiceIn("", name, pods...)
}

// An istioPod is one endpoint. All have one IP address, so each needs a slice for its port.
type istioPod struct {
	name   string
	labels string
	// address is where it listens; a Pod made by istioEchoPod answers with its name.
	address netip.AddrPort
}

func istioEchoPod(t *testing.T, name, labels string) istioPod {
	t.Helper()
	return istioPod{name, labels, envoytest.StartBackend(t, name).Address}
}

// istioServiceIn is istioService for one cluster. Its Pods have a service account of its name.
func istioServiceIn(cluster, name string, pods ...istioPod) string {
	annotations := ""
	if cluster != "" {
		annotations = ", annotations: {xdskit.dev/cluster: " + cluster + "}"
	}
	documents := []string{service(name+annotations, "ports: [{name: http, port: 80}]")}
	for _, pod := range pods {
		documents = append(documents,
			object("v1", "Pod", fmt.Sprintf("%s, labels: {%s}%s", pod.name, pod.labels, annotations), "serviceAccountName: "+name),
			fmt.Sprintf(`apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: %[1]s, labels: {kubernetes.io/service-name: %[2]s}%[3]s}
addressType: IPv4
ports: [{name: http, port: %[4]d}]
endpoints: [{addresses: [%[5]s], targetRef: {kind: Pod, namespace: default, name: %[1]s}}]`,
				pod.name, name, annotations, pod.address.Port(), pod.address.Addr()))
	}
	return strings.Join(documents, "\n---\n")
}

// istioServed is the outcome of a request for the root of a host, passed on as it came.
func istioServed(host, backend string) outcome {
	return outcome{status: 200, backend: backend, host: host, target: "/"}
}
