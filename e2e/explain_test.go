//go:build e2e

package e2e

import (
	"cmp"
	"crypto/tls"
	"flag"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	bootstrapv3 "github.com/envoyproxy/go-control-plane/envoy/config/bootstrap/v3"
	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	faultv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/fault/v3"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/explain"
	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

var explainSeeds = flag.Uint64("explain-seeds", 7, "how many generated inputs of each flavour explain is compared with Envoy on")

const (
	requestsPerProxy = 120
	// verdictHeader has Envoy say "ROUTE CLUSTER" in each answer.
	verdictHeader = "X-Verdict"
)

func TestExplainAgreesWithEnvoy(t *testing.T) {
	t.Parallel()
	var certain, forwarded atomic.Int64
	t.Cleanup(func() {
		if t.Logf("%d outcomes were certain, and %d requests reached a backend", certain.Load(), forwarded.Load()); certain.Load() < 2000 || forwarded.Load() < 400 {
			t.Error("that is too few")
		}
	})
	for flavour, newGenerator := range map[string]func(uint64) generate.Generator{"gateway": generate.New, "ingress": generate.NewIngress, "istio": generate.NewMesh} {
		for seed := range *explainSeeds {
			t.Run(fmt.Sprint(flavour, " ", seed), func(t *testing.T) {
				t.Parallel()
				random := newGenerator(seed)
				set, options := generatedInput(t, random)
				options.Hooks, options.Mesh.Identity = model.Hooks{}, nil
				proxies := random.Proxies()
				if flavour == "istio" {
					proxies = []model.Proxy{proxies[4], {Kind: model.Sidecar, Namespace: "a", Capture: model.CaptureNone, ClusterID: proxies[4].ClusterID}}
				}
				for _, proxy := range proxies[:2] {
					result, err := translate.Build(set, proxy, options)
					must(t, err)
					compareWithEnvoy(t, random, result, &certain, &forwarded)
				}
			})
		}
	}
}

func compareWithEnvoy(t *testing.T, random generate.Generator, result *translate.Result, certain, forwarded *atomic.Int64) {
	static, err := bootstrap.Static(result, bootstrap.StaticOptions{StandIn: standInForIdentity})
	must(t, err)
	ports := confine(t, static)
	if len(ports) == 0 {
		return
	}
	envoytest.UseIdleModules(t, static)
	envoytest.Start(t, static)
	explainer := explain.New(result)
	for _, sent := range random.Requests(result, requestsPerProxy) {
		address, isOpen := ports[sent.Listener]
		if !isOpen {
			continue
		}
		explanation, err := explainer.Explain(explain.Request{Method: sent.Method, URL: sent.URL(), Headers: sent.Headers, From: "127.0.0.1", To: sent.Address})
		must(t, err)
		got, answered := sendGenerated(t, address, sent, explanation)
		agrees := func(o explain.Outcome) bool { return isOutcome(o, explanation.IsGRPC, got, answered) }
		if !slices.ContainsFunc(explanation.Outcomes, agrees) {
			t.Errorf("%+v\nEnvoy: answered %t, %d %q %q to %s%s\nexplain: %+v", sent, answered, got.Status, got.Header.Get(verdictHeader),
				got.Header.Get("Location"), got.Echo.Host, got.Echo.Target, explanation)
		}
		if !slices.ContainsFunc(explanation.Outcomes, func(o explain.Outcome) bool { return !o.IsCertain() }) {
			certain.Add(1)
		}
		if got.Echo.Backend != "" {
			forwarded.Add(1)
		}
	}
}

func sendGenerated(t *testing.T, address netip.AddrPort, sent generate.Request, explanation explain.Explanation) (_ envoytest.Response, answered bool) {
	var config *tls.Config
	if sent.TLS {
		config = envoytest.SNI(sent.ServerName)
	}
	conn, err := envoytest.Dial(t, address, config)
	if err != nil {
		return envoytest.Response{}, false
	}
	defer func() { _ = conn.Close() }()
	request := envoytest.Request{Method: sent.Method, Target: sent.Target}
	if slices.ContainsFunc(explanation.Outcomes[0].Policies, func(p explain.Policy) bool { return p.Name == "tools" }) && sent.Method == http.MethodPost {
		request.Headers, request.Body = []string{"Content-Length: 2"}, "{}" // Envoy's bridge waits for one
	}
	for name, value := range sent.Headers {
		request.Headers = append(request.Headers, name+": "+value)
	}
	got, err := conn.Do(request)
	return got, err == nil
}

func isOutcome(o explain.Outcome, isGRPC bool, got envoytest.Response, answered bool) bool {
	verdict := got.Header.Get(verdictHeader)
	switch {
	case o.Action == explain.Refuses:
		return !answered
	case o.Action == explain.Relays: // the backend speaks no TLS
		return verdict == "" && (!answered || got.Echo.Backend != "")
	case !answered:
		return false
	case o.Action == explain.Forwards && o.Status == 0 && got.Echo.Backend != "":
		return verdict == o.Route+" "+o.Cluster && got.Echo.Host == o.Host && got.Echo.Target == o.Target
	case !o.IsCertain():
		return true
	}
	route, _, _ := strings.Cut(verdict, " ")
	// Envoy leaves a route's headers off some answers of its filters.
	isRoute := route == o.Route || o.Route == "" || verdict == "" && o.Culprit != ""
	isStatus := got.Status == o.Status && got.Header.Get("Location") == o.Location
	if isGRPC {
		want := map[int]string{200: got.Header.Get("Grpc-Status"), 400: "13", 401: "16", 403: "7", 404: "12", 429: "14", 502: "14", 503: "14", 504: "14"}[o.Status]
		isStatus = got.Status == http.StatusOK && got.Header.Get("Grpc-Status") == cmp.Or(want, "2")
	}
	return got.Echo.Backend == "" && isStatus && isRoute
}

// confine moves every listener to a free port of loopback, and every cluster that has endpoints to one backend
// there. It returns the listeners' addresses by name. Nothing that routes a request is changed.
func confine(t *testing.T, static *bootstrapv3.Bootstrap) map[string]netip.AddrPort {
	backend, ports := envoytest.StartBackend(t, "echo").Address, map[string]netip.AddrPort{}
	for i, c := range static.StaticResources.Clusters {
		moved := endpoint.Spec{Cluster: c.Name}
		if len(c.GetLoadAssignment().GetEndpoints()) > 0 || c.GetType() == clusterv3.Cluster_ORIGINAL_DST {
			moved.Endpoints = []endpoint.Endpoint{{Address: backend.Addr().String(), Port: backend.Port()}}
		}
		static.StaticResources.Clusters[i] = &clusterv3.Cluster{Name: c.Name, LoadAssignment: endpoint.Build(moved), TypedExtensionProtocolOptions: c.TypedExtensionProtocolOptions}
	}
	static.StaticResources.Listeners = slices.DeleteFunc(static.StaticResources.Listeners, func(l *listenerv3.Listener) bool {
		return l.Address.GetSocketAddress().Protocol == corev3.SocketAddress_UDP ||
			slices.ContainsFunc(l.ListenerFilters, func(f *listenerv3.ListenerFilter) bool { return f.Name == "envoy.filters.listener.proxy_protocol" })
	})
	for _, l := range static.StaticResources.Listeners {
		ports[l.Name], l.AdditionalAddresses = freeAddress(t), nil
		l.Address.Address = &corev3.Address_SocketAddress{SocketAddress: &corev3.SocketAddress{
			Address: ports[l.Name].Addr().String(), PortSpecifier: &corev3.SocketAddress_PortValue{PortValue: uint32(ports[l.Name].Port())},
		}}
	}
	must(t, protorange.Range(static.ProtoReflect(), func(path protopath.Values) error {
		if message, ok := path.Index(-1).Value.Interface().(protoreflect.Message); ok {
			instrument(message)
		}
		return nil
	}))
	return ports
}

func instrument(message protoreflect.Message) {
	switch found := message.Interface().(type) {
	case *routev3.RouteConfiguration:
		verdict := &corev3.HeaderValue{Key: http.CanonicalHeaderKey(verdictHeader), Value: "%ROUTE_NAME% %UPSTREAM_CLUSTER_RAW%"}
		found.ResponseHeadersToAdd = append(found.ResponseHeadersToAdd, &corev3.HeaderValueOption{Header: verdict})
	case *faultv3.HTTPFault:
		found.Delay, found.ResponseRateLimit = nil, nil
	case *routev3.RouteAction: // a busy machine must not time out
		found.Timeout.Reset()
		found.IdleTimeout, found.RetryPolicy = nil, nil
	}
}
