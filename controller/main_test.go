//go:build e2e

package controller_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/xdskit/xdskit/bootstrap"
	"github.com/xdskit/xdskit/controller"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/kubetest"
	"github.com/xdskit/xdskit/model"
)

const (
	ownNamespace  = "xdskit-system"
	leaseDuration = 4 * time.Second
)

var (
	shared  kubetest.Shared
	prepare sync.Once

	gateways  = kind.Gateway.WithVersion("v1").GroupVersion().WithResource("gateways")
	routes    = kind.Gateway.WithVersion("v1").GroupVersion().WithResource("httproutes")
	ingresses = kind.Ingress.WithVersion("v1").GroupVersion().WithResource("ingresses")
	knatives  = kind.KnativeIngress.WithVersion("v1alpha1").GroupVersion().WithResource("ingresses")
	leases    = schema.GroupVersionResource{Group: "coordination.k8s.io", Version: "v1", Resource: "leases"}
)

func TestMain(m *testing.M) {
	defer shared.Close()
	m.Run()
}

// An installation is one test's controller name, classes and namespace, all called name, on the shared server.
type installation struct {
	*testing.T
	server *kubetest.Server
	name   string
	// port is what Envoy binds for port 80.
	port    netip.AddrPort
	options model.Options
}

func install(t *testing.T, name string) *installation {
	t.Helper()
	t.Parallel()
	in := &installation{T: t, server: shared.Get(t), name: name, port: netip.AddrPortFrom(envoytest.Loopback(), envoytest.FreePort(t))}
	prepare.Do(func() {
		in.server.InstallGatewayAPI(t, "gatewayclasses", "gateways", "httproutes")
		in.server.InstallCRD(t, kind.KnativeIngress.WithVersion(knatives.Version), knatives.Resource)
		rbac, err := os.ReadFile("../examples/kubernetes/access.yaml")
		in.must(err)
		in.server.Apply(t, string(rbac))
	})
	in.options = model.Options{
		ControllerName: "example.com/" + name,
		Listeners:      model.ListenerOptions{Address: in.port.Addr(), PortMap: map[uint16]uint16{80: in.port.Port(), 8090: envoytest.FreePort(t)}},
	}
	in.apply(`
{apiVersion: v1, kind: Namespace, metadata: {name: NAME, labels: {watched-by: NAME}}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: NAME}, spec: {controllerName: example.com/NAME}}`)
	return in
}

func (in *installation) must(err error) {
	in.Helper()
	if err != nil {
		in.Fatal(err)
	}
}

// apply formats documents, in which NAME stands for the installation's.
func (in *installation) apply(format string, args ...any) {
	in.Helper()
	in.server.Apply(in, strings.ReplaceAll(fmt.Sprintf(format, args...), "NAME", in.name))
}

func (in *installation) applyGateway(name, class, listener string) {
	in.Helper()
	in.apply(`
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: %s, namespace: NAME}
spec: {gatewayClassName: %s, listeners: [{name: %s, protocol: HTTP, port: 80}]}`, name, class, listener)
}

// applyRoute makes one that redirects, and so needs no backend.
func (in *installation) applyRoute(name, gateway string) {
	in.Helper()
	in.apply(`
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: %s, namespace: NAME}
spec:
  parentRefs: [{name: %s}]
  rules: [{filters: [{type: RequestRedirect, requestRedirect: {hostname: example.com}}]}]`, name, gateway)
}

func (in *installation) applyService(namespace, name, labels, address string) {
	in.Helper()
	in.apply(`
apiVersion: v1
kind: Service
metadata: {name: %s, namespace: %s, labels: {%s}}
spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{port: 80}]}
status: {loadBalancer: {ingress: [{ip: %s}]}}`, name, namespace, labels, address)
}

func (in *installation) status(resource schema.GroupVersionResource, name string) model.Status {
	in.Helper()
	object, err := in.server.Client.Resource(resource).Namespace(in.name).Get(in.Context(), name, metav1.GetOptions{})
	in.must(err)
	status, err := model.WrittenStatus(object)
	in.must(err)
	return status
}

func (in *installation) patchStatus(resource schema.GroupVersionResource, name, jsonPatch string) {
	in.Helper()
	_, err := in.server.Client.Resource(resource).Namespace(in.name).Patch(in.Context(), name, types.JSONPatchType, []byte(jsonPatch), metav1.PatchOptions{}, "status")
	in.must(err)
}

func listAs[T any](in *installation, resource schema.GroupVersionResource, namespace string) []T {
	in.Helper()
	list, err := in.server.Client.Resource(resource).Namespace(namespace).List(in.Context(), metav1.ListOptions{})
	in.must(err)
	typed := make([]T, len(list.Items))
	for i, item := range list.Items {
		in.must(runtime.DefaultUnstructuredConverter.FromUnstructured(item.Object, &typed[i]))
	}
	return typed
}

// A replica runs under the example's account, and fails its test if it is refused anything.
type replica struct {
	*controller.Controller
	address string
	stop    func()
	// cutOff fails its requests, as if it had died.
	cutOff atomic.Bool

	mutex   sync.Mutex
	written []string
	log     strings.Builder
}

func (in *installation) startReplica(cluster string, edits ...func(*controller.Config)) *replica {
	in.Helper()
	r := &replica{}
	config := controller.Config{
		ControllerNamespace: ownNamespace, Namespaces: []string{in.name}, Options: in.options, LeaseDuration: leaseDuration,
		Logger: slog.New(slog.NewTextHandler(r, nil)),
	}
	for _, edit := range edits {
		edit(&config)
	}
	var err error
	r.Controller, err = controller.New(config)
	in.must(err)
	account := in.server.ServiceAccount(in, ownNamespace, "xdskit")
	account.Wrap(func(next http.RoundTripper) http.RoundTripper { return recorder{in.T, r, next} })
	in.must(r.AddCluster(cluster, account))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	in.must(err)
	r.address = listener.Addr().String()

	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- r.Run(ctx) }()
	go func() { ended <- r.Server().Serve(ctx, listener) }()
	r.stop = sync.OnceFunc(func() {
		cancel()
		if err := errors.Join(<-ended, <-ended); err != nil {
			in.Error(err)
		}
	})
	in.Cleanup(func() {
		if r.stop(); in.Failed() {
			in.Logf("a replica logged:\n%s", r.logged())
		}
	})
	return r
}

func (r *replica) Write(line []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.log.Write(line)
}

func (r *replica) logged() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.log.String()
}

func (r *replica) awaitLeading(t *testing.T) {
	t.Helper()
	envoytest.Eventually(t, "a replica leads", func() bool { return strings.Contains(r.logged(), "became the leader") })
}

// writes returns the paths of the statuses that it has tried to write.
func (r *replica) writes() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.written[:len(r.written):len(r.written)]
}

type recorder struct {
	t       *testing.T
	replica *replica
	next    http.RoundTripper
}

func (r recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	if r.replica.cutOff.Load() {
		return nil, errors.New("cut off by the test")
	}
	if path, isStatus := strings.CutSuffix(request.URL.Path, "/status"); isStatus && request.Method != http.MethodGet {
		r.replica.mutex.Lock()
		r.replica.written = append(r.replica.written, path)
		r.replica.mutex.Unlock()
	}
	response, err := r.next.RoundTrip(request)
	if err == nil && response.StatusCode == http.StatusForbidden {
		r.t.Errorf("the example's RBAC does not allow %s %s", request.Method, request.URL.Path)
	}
	return response, err
}

// startEnvoy returns a function that ends it.
func (in *installation) startEnvoy(proxy model.Proxy, server string) (stop func()) {
	in.Helper()
	config, err := bootstrap.Dynamic(proxy, bootstrap.DynamicOptions{Server: server})
	in.must(err)
	ctx, stop := context.WithCancel(in.Context())
	envoytest.Start(withContext{in.T, ctx}, config)
	return stop
}

type withContext struct {
	*testing.T
	ctx context.Context
}

func (w withContext) Context() context.Context { return w.ctx }
