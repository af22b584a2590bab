package ads_test

import (
	"context"
	"log/slog"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	discoveryv3 "github.com/envoyproxy/go-control-plane/envoy/service/discovery/v3"
	"github.com/google/go-cmp/cmp"
	rpcstatus "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/xdskit/xdskit/ads"
	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
	"github.com/xdskit/xdskit/translate"
)

// These tests run real gRPC over an in-memory pipe, on a clock that moves only when
// they sleep. So "nothing is sent" is certain, and a timeout takes no time.

const (
	cds, eds, lds, rds, sds = translate.ClusterType, translate.EndpointType, translate.ListenerType, translate.RouteType, translate.SecretType

	ackTimeout = 10 * time.Second
	grace      = 5 * time.Second
)

var edge = model.Proxy{Kind: model.Gateway}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func mustEqual[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if d := cmp.Diff(want, got); d != "" {
		t.Fatalf("%s (-want +got):\n%s", what, d)
	}
}

func service(host, address string) model.Service {
	return model.Service{Host: host, Ports: []model.ServicePort{{Port: 80, Endpoints: []endpoint.Endpoint{{Address: address}}}}}
}

func routeTo(name, host string, listeners ...string) model.Route {
	return model.Route{Name: name, Listeners: listeners, Rules: []route.Spec{{Backends: []route.Backend{{Cluster: cluster.Name{Host: host, Port: 80}}}}}}
}

func clusterOf(host string) string { return "outbound|80||" + host }

// shop has a listener on port 80, with a route to the first of three services.
func shop() []model.Object {
	return []model.Object{
		model.Listener{Name: "http", Port: 80}, routeTo("shop", "a"),
		service("a", "127.0.1.1"), service("b", "127.0.1.2"), service("c", "127.0.1.3"),
	}
}

// A world is a server with its cache and set.
type world struct {
	*testing.T
	delta      bool
	cache      *cache.Cache
	server     *ads.Server
	listener   *bufconn.Listener
	stop       func()
	set        model.Set
	revision   cache.Revision
	rejections chan ads.Rejection
}

func byBothProtocols(t *testing.T, run func(*world)) {
	for name, delta := range map[string]bool{"delta": true, "state of the world": false} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { run(newWorld(t, delta, model.Options{}, ads.Config{})) })
		})
	}
}

func newWorld(t *testing.T, delta bool, options model.Options, config ads.Config) *world {
	w := &world{T: t, delta: delta, cache: must(cache.New(options)), listener: bufconn.Listen(1 << 16), rejections: make(chan ads.Rejection, 100)}
	config.Logger = slog.New(slog.DiscardHandler)
	config.Callbacks.Rejected = func(_ ads.Client, r ads.Rejection) { w.rejections <- r }
	w.server = ads.New(w.cache, config)
	ctx, cancel := context.WithCancel(t.Context())
	served := make(chan struct{})
	go func() {
		defer close(served)
		if err := w.server.Serve(ctx, w.listener); err != nil {
			t.Error(err)
		}
	}()
	w.stop = func() { cancel(); <-served }
	t.Cleanup(w.stop)
	return w
}

func (w *world) store(objects ...model.Object) {
	w.set = must(w.set.With(objects...))
	w.revision = w.cache.Store(w.set)
	synctest.Wait()
}

func (w *world) remove(objects ...model.Object) {
	for _, object := range objects {
		w.set = w.set.Without(must(model.KeyOf(object)))
	}
	w.store()
}

func (w *world) live() bool {
	synctest.Wait()
	return w.server.Progress(edge, w.revision).Live()
}

// A response is one of either protocol.
type response struct {
	typeURL, nonce, version string
	resources               []*anypb.Any
	names, removed          []string
	versions                []string
	err                     error
}

// A client speaks either protocol, and keeps what Envoy would across a reconnect.
type client struct {
	*testing.T
	delta     bool
	proxy     model.Proxy
	send      func(typeURL string, subscribe, unsubscribe []string, nonce string, rejection *rpcstatus.Status, first bool) error
	responses chan response

	opened   map[string]bool
	names    map[string][]string
	last     map[string]response
	version  map[string]string
	versions map[string]map[string]string
}

func (w *world) connect(proxy model.Proxy, options ...grpc.DialOption) *client {
	c := &client{T: w.T, delta: w.delta, proxy: proxy, names: map[string][]string{}, version: map[string]string{}, versions: map[string]map[string]string{}}
	c.dial(w, options...)
	return c
}

func (c *client) dial(w *world, options ...grpc.DialOption) {
	conn := must(grpc.NewClient("passthrough:///server", append([]grpc.DialOption{
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return w.listener.DialContext(ctx) }),
	}, options...)...))
	c.Cleanup(func() { _ = conn.Close() })
	c.opened, c.last, c.responses = map[string]bool{}, map[string]response{}, make(chan response, 1000)
	if service := discoveryv3.NewAggregatedDiscoveryServiceClient(conn); c.delta {
		c.useDelta(must(service.DeltaAggregatedResources(c.Context())))
	} else {
		c.useSotW(must(service.StreamAggregatedResources(c.Context())))
	}
}

func (c *client) useDelta(stream discoveryv3.AggregatedDiscoveryService_DeltaAggregatedResourcesClient) {
	c.send = func(typeURL string, subscribe, unsubscribe []string, nonce string, rejection *rpcstatus.Status, first bool) error {
		request := &discoveryv3.DeltaDiscoveryRequest{
			Node: bootstrap.Node(c.proxy, ""), TypeUrl: typeURL, ResponseNonce: nonce, ErrorDetail: rejection,
			ResourceNamesSubscribe: subscribe, ResourceNamesUnsubscribe: unsubscribe,
		}
		if first {
			request.ResourceNamesSubscribe, request.InitialResourceVersions = c.names[typeURL], c.versions[typeURL]
		}
		return stream.Send(request)
	}
	go func(responses chan<- response) {
		for {
			in, err := stream.Recv()
			r := response{typeURL: in.GetTypeUrl(), nonce: in.GetNonce(), removed: in.GetRemovedResources(), err: err}
			for _, resource := range in.GetResources() {
				r.resources, r.names, r.versions = append(r.resources, resource.Resource), append(r.names, resource.Name), append(r.versions, resource.Version)
			}
			if responses <- r; err != nil {
				return
			}
		}
	}(c.responses)
}

func (c *client) useSotW(stream discoveryv3.AggregatedDiscoveryService_StreamAggregatedResourcesClient) {
	c.send = func(typeURL string, _, _ []string, nonce string, rejection *rpcstatus.Status, _ bool) error {
		return stream.Send(&discoveryv3.DiscoveryRequest{
			Node: bootstrap.Node(c.proxy, ""), TypeUrl: typeURL, ResponseNonce: nonce, ErrorDetail: rejection,
			ResourceNames: c.names[typeURL], VersionInfo: c.version[typeURL],
		})
	}
	go func(responses chan<- response) {
		for {
			in, err := stream.Recv()
			r := response{typeURL: in.GetTypeUrl(), nonce: in.GetNonce(), version: in.GetVersionInfo(), resources: in.GetResources(), err: err}
			for _, resource := range r.resources {
				message := must(resource.UnmarshalNew()).ProtoReflect()
				r.names = append(r.names, message.Get(message.Descriptor().Fields().ByNumber(1)).String())
			}
			if responses <- r; err != nil {
				return
			}
		}
	}(c.responses)
}

// subscribe replaces a type's names. With none at first, it asks for all.
func (c *client) subscribe(typeURL string, names ...string) {
	without := func(all, others []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(others, name) })
	}
	previous, first := c.names[typeURL], !c.opened[typeURL]
	c.names[typeURL], c.opened[typeURL] = names, true
	_ = c.send(typeURL, without(names, previous), without(previous, names), "", nil, first) // a refusal shows in what is received
	synctest.Wait()
}

func (c *client) ack(typeURLs ...string) {
	for _, typeURL := range typeURLs {
		r := c.last[typeURL]
		if c.version[typeURL] = r.version; c.versions[typeURL] == nil {
			c.versions[typeURL] = map[string]string{}
		}
		for i, version := range r.versions {
			c.versions[typeURL][r.names[i]] = version
		}
		for _, name := range r.removed {
			delete(c.versions[typeURL], name)
		}
		c.answer(typeURL, nil)
	}
}

func (c *client) nack(typeURL, message string) {
	c.answer(typeURL, &rpcstatus.Status{Message: message})
}

func (c *client) answer(typeURL string, rejection *rpcstatus.Status) {
	if err := c.send(typeURL, nil, nil, c.last[typeURL].nonce, rejection, false); err != nil {
		c.Fatal(err)
	}
	synctest.Wait()
}

// expect checks all that has arrived, each as "TYPE NAME... -REMOVED...", with
// clusters by their hosts. Where the protocols differ, "DELTA | STATE OF THE WORLD".
func (c *client) expect(want ...string) {
	c.Helper()
	synctest.Wait()
	var wanted, got []string
	for _, line := range want {
		if delta, sotw, differ := strings.Cut(line, " | "); differ {
			line = map[bool]string{true: delta, false: sotw}[c.delta]
		}
		if line != "" {
			wanted = append(wanted, line)
		}
	}
	for len(c.responses) > 0 {
		r := <-c.responses
		if r.err != nil {
			c.Fatal(r.err)
		}
		c.last[r.typeURL] = r
		words := append([]string{map[string]string{cds: "CDS", eds: "EDS", lds: "LDS", rds: "RDS", sds: "SDS"}[r.typeURL]}, r.names...)
		for _, name := range r.removed {
			words = append(words, "-"+name)
		}
		got = append(got, strings.TrimSpace(strings.ReplaceAll(strings.Join(words, " "), clusterOf(""), "")))
	}
	mustEqual(c, "responses", wanted, got)
}

func (c *client) failure() error {
	synctest.Wait()
	select {
	case r := <-c.responses:
		return r.err
	default:
		return nil
	}
}

// serveShop takes a client through Envoy's start-up.
func (w *world) serveShop() *client {
	w.store(shop()...)
	c := w.connect(edge)
	c.subscribe(cds)
	c.expect("CDS a")
	c.subscribe(eds, clusterOf("a"))
	c.expect("EDS a")
	c.ack(eds, cds)
	c.subscribe(lds)
	c.expect("LDS tcp/80")
	c.ack(lds)
	mustEqual(w, "live before routes are asked for", false, w.live())
	c.subscribe(rds, "http/80")
	c.expect("RDS http/80")
	c.ack(rds)
	mustEqual(w, "live", true, w.live())
	return c
}

// warm answers for a new cluster as Envoy does.
func (c *client) warm(host string) {
	c.Helper()
	c.subscribe(eds, append(slices.Clone(c.names[eds]), clusterOf(host))...)
	c.expect("EDS " + host)
	c.ack(eds, cds)
}

// switchShopToB moves the shop to another backend, and leaves its new routes unanswered.
func (w *world) switchShopToB(c *client) {
	c.Helper()
	w.store(routeTo("shop", "b"))
	c.expect("CDS b | CDS a b")
	c.warm("b")
	c.expect("RDS http/80")
}
