//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"

	bootstrapv3 "github.com/envoyproxy/go-control-plane/envoy/config/bootstrap/v3"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// A scenario is the input of one proxy.
type scenario struct {
	// listeners are those of the Gateway default/edge; by default, HTTP on port 80.
	listeners string
	manifests []string
	objects   []model.Object
	// backends each get an echo server, and a Service with port 80.
	backends []string
	options  model.Options
	// neutral picks the proxy of the neutral listeners, in place of the Gateway's.
	neutral bool
	// drainsAtOnce has a served Envoy end replaced chains, which it else keeps for good.
	drainsAtOnce bool
	// problems are the reasons of all that translation must report.
	problems []model.Reason
}

// A gateway is a scenario that is being served.
type gateway struct {
	*envoytest.Envoy
	ports    map[uint16]uint16
	backends map[string]*envoytest.Backend
}

// address returns where a listener's port is bound.
func (g gateway) address(port uint16) netip.AddrPort {
	return netip.AddrPortFrom(envoytest.Loopback(), g.ports[port])
}

// newGateway returns one that has its ports, and no Envoy yet.
func newGateway(t *testing.T) gateway {
	t.Helper()
	g := gateway{ports: map[uint16]uint16{}, backends: map[string]*envoytest.Backend{}}
	for _, port := range []uint16{80, 443, 8080, 8443} {
		g.ports[port] = envoytest.FreePort(t)
	}
	return g
}

// place returns a scenario with the gateway's ports and backends, and starts those that are new.
func (g gateway) place(t *testing.T, s scenario) scenario {
	t.Helper()
	s.options.Listeners.PortMap = g.ports
	s.options.Listeners.Address = cmp.Or(s.options.Listeners.Address, envoytest.Loopback())
	s.manifests = slices.Clone(s.manifests)
	for _, name := range s.backends {
		if g.backends[name] == nil {
			g.backends[name] = envoytest.StartBackend(t, name)
		}
		s.manifests = append(s.manifests, service(name, "ports: [{port: 80}]"), endpointSlice(name, g.backends[name].Address))
	}
	return s
}

// serve starts the backends and Envoy. An edit stands for what another's bootstrap has.
func (s scenario) serve(t *testing.T, edits ...func(*bootstrapv3.Bootstrap)) gateway {
	t.Helper()
	g := newGateway(t)
	static := g.place(t, s).bootstrap(t)
	for _, edit := range edits {
		edit(static)
	}
	g.Envoy = envoytest.Start(t, static, "--file-flush-interval-msec", "20")
	return g
}

func (s scenario) bootstrap(t *testing.T) *bootstrapv3.Bootstrap {
	t.Helper()
	static, err := bootstrap.Static(s.translate(t), bootstrap.StaticOptions{})
	must(t, err)
	return static
}

func (s scenario) yaml() string {
	documents := append([]string{
		object(gatewayAPI, "GatewayClass", "xdskit", "controllerName: "+model.DefaultControllerName),
		object(gatewayAPI, "Gateway", "edge", "gatewayClassName: xdskit\nlisteners: "+cmp.Or(s.listeners, "[{name: http, port: 80, protocol: HTTP}]")),
	}, s.manifests...)
	return strings.Join(documents, "\n---\n")
}

func (s scenario) load(t *testing.T) (model.Set, []model.Problem) {
	t.Helper()
	loader := manifest.Loader{Stdin: strings.NewReader(s.yaml())}
	set, problems, err := loader.Load("-")
	must(t, err)
	set, err = set.With(s.objects...)
	must(t, err)
	return set, problems
}

func edgeProxy() model.Proxy {
	return model.Proxy{Kind: model.Gateway, Namespace: "default", Name: "edge"}
}

func (s scenario) translate(t *testing.T) *translate.Result {
	t.Helper()
	set, problems := s.load(t)
	proxy := edgeProxy()
	if s.neutral {
		proxy = model.Proxy{Kind: model.Gateway}
	}
	result, err := translate.Build(set, proxy, s.options)
	must(t, err)

	problems = append(problems, result.Problems()...)
	var reasons []model.Reason
	for _, problem := range problems {
		reasons = append(reasons, problem.Reason)
	}
	if !slices.Equal(reasons, s.problems) {
		t.Fatalf("the problems have the reasons %v, want %v:\n%v", reasons, s.problems, problems)
	}
	return result
}

const gatewayAPI = "gateway.networking.k8s.io/v1"

func object(apiVersion, kind, name, spec string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s}\nspec:\n  %s", apiVersion, kind, name, strings.ReplaceAll(spec, "\n", "\n  "))
}

// httpRoute attaches to every listener. Hostnames are separated by commas.
func httpRoute(name, hostnames, rules string) string {
	return sectionRoute(name, "null", hostnames, rules)
}

func sectionRoute(name, listener, hostnames, rules string) string {
	return object(gatewayAPI, "HTTPRoute", name,
		fmt.Sprintf("parentRefs: [{name: edge, sectionName: %s}]\nhostnames: [%s]\nrules: %s", listener, hostnames, rules))
}

// allTo returns rules that send every request to one Service.
func allTo(service string) string { return "[{backendRefs: [{name: " + service + ", port: 80}]}]" }

func service(name, spec string) string { return object("v1", "Service", name, spec) }

func endpointSlice(service string, address netip.AddrPort) string {
	return fmt.Sprintf(`apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: %[1]s, labels: {kubernetes.io/service-name: %[1]s}}
addressType: IPv4
ports: [{port: %[2]d}]
endpoints: [{addresses: [%[3]s]}]`, service, address.Port(), address.Addr())
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
