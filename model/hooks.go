package model

import (
	"slices"
	"strings"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	"google.golang.org/protobuf/proto"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/route"
)

// Hooks extend a translation. Any may be nil.
//
// A hook must be a pure function of its arguments and of what it reads through its
// [HookContext]. It is then called again only when one of those changes. It must not
// modify what it reads, keep its context, or call the cache that runs it. One
// translation or cache calls one hook at a time.
//
// What a hook gives is validated. If that fails, or the hook returns an error or
// panics, there is a problem with the reason [HookFailed], and what the hook was for
// is closed. Nothing else is affected. An error that is, or wraps, a [Problem] is also
// reported as that, so it can point at the object and field to correct.
type Hooks struct {
	// Kinds are the embedder's own kinds of object.
	Kinds []CustomKind
	// HTTPFilters are in every filter chain, by position and then in this order.
	HTTPFilters []HTTPFilter
	// Resources adds to a proxy's output. On failure it adds nothing.
	Resources func(HookContext) ([]ExtraResource, error)

	// Module finds the code of a WasmPlugin whose URL no proxy can fetch, such as an image's. It
	// must not fetch either: pull elsewhere, and put the outcome in the set for it to read. Its context
	// has the zero proxy. On failure the plugin's requests fare as its fail strategy says.
	Module func(HookContext, ModuleRef) (Module, error)

	// The edits change a built message in place, and may not rename it.

	// EditRoute is called for each Envoy route of a rule. It may name the cluster of
	// any service. On failure the rule answers 500.
	EditRoute func(HookContext, *routev3.Route) error
	// EditVirtualHost sees a host without its routes, and may not add any or change
	// its domains. On failure the host answers 500.
	EditVirtualHost func(HookContext, *routev3.VirtualHost) error
	// EditCluster leaves, on failure, a cluster with no endpoints, which answers 503.
	EditCluster func(HookContext, *clusterv3.Cluster) error
	// EditConnectionManager may not change where routes come from, or remove a filter.
	// On failure the filter chain closes its connections.
	EditConnectionManager func(HookContext, *hcmv3.HttpConnectionManager) error
	// EditListener sees a listener without its filter chains, and may not add any. On
	// failure the port is not opened.
	EditListener func(HookContext, *listenerv3.Listener) error
}

// CustomKind declares a kind of object, and the ways in which it is used. One with no
// function is only read by other hooks, as a policy is.
//
// All proxies share what these functions give, so their context has the zero proxy.
// A reference to another namespace reaches them only if a ReferenceGrant allows it.
type CustomKind struct {
	schema.GroupKind
	// Lower turns an object into objects of the kinds that xdskit reads. They act as
	// if they were in the set, unless it has their keys; they get no status, and their
	// problems are the object's. Lower reads only the set's own objects.
	Lower func(ctx HookContext, object Object) ([]Object, error)
	// Filter resolves an ExtensionRef filter. On failure the rule answers 500.
	Filter func(ctx HookContext, ref Key) (route.Filters, error)
	// Backend resolves a backendRef, whose port may be zero. The cluster is that of a
	// service, of the bootstrap, or one that Resources adds. On failure the backend's
	// share answers 500.
	Backend func(ctx HookContext, ref Key, port uint16) (cluster.Name, error)
	// Certificate resolves a listener's certificateRef. On failure the listener does
	// not serve.
	Certificate func(ctx HookContext, ref Key) (listener.KeyPair, error)
}

// HTTPFilter adds a filter to the chain. The list is fixed by the options, since a
// chain that changes drains its connections: to vary by route, give routes a
// [route.FilterConfig] of the same name.
type HTTPFilter struct {
	Name     string
	Position FilterPosition
	// Disabled has the filter run only on the routes that configure it.
	Disabled bool
	// Config returns the filter's configuration. On failure the filter chain closes its
	// connections.
	Config func(HookContext) (proto.Message, error)
}

// FilterPosition is a hook's place in the chain of HTTP filters. A request meets, in order:
//
//  1. xdskit's own CORS, address lists and limits;
//  2. the plugins of [PhaseAuthn];
//  3. xdskit's own authentication, and [PositionAuthenticate];
//  4. the plugins of [PhaseAuthz];
//  5. [PositionAuthorize], [PositionLimit] and [PositionTransform];
//  6. the plugins of [PhaseStats], those without a phase, and the router.
type FilterPosition string

const (
	// PositionAuthenticate finds out who the client is, on which the others may depend.
	PositionAuthenticate FilterPosition = "authenticate"
	// PositionAuthorize refuses requests before they use up a limit of PositionLimit.
	PositionAuthorize FilterPosition = "authorize"
	// PositionLimit refuses requests before any work is spent on them.
	PositionLimit FilterPosition = "limit"
	// PositionTransform changes requests, once the others have seen them as they were sent.
	PositionTransform FilterPosition = "transform"
)

// ExtraResource is an xDS resource of any type. Its name must be the one in the message, and
// not like xdskit's own: those hold "/" or "|", or are Istio's for passthrough.
type ExtraResource struct {
	Name    string
	Message proto.Message
}

// HookContext is all that a hook may depend on. It records each look-up, misses included. Objects come
// as [Set.Get] gives them, without their origin. It is valid until the hook returns, on the goroutine
// that called it.
//
// Methods may be added. To fake one in a test, embed the interface in a struct.
type HookContext interface {
	// Get returns the object with a key, or nil.
	Get(key Key) Object
	// List returns every object of a kind in [Hooks.Kinds], oldest first and then by key.
	List(kind schema.GroupKind) []Object
	// Policies returns, in the same order, those whose targetRef or targetRefs name an
	// object of their own namespace, or of none. Any sectionName is the hook's to read.
	Policies(kind schema.GroupKind, target Key) []Object

	// Proxy returns the class that the output is for.
	Proxy() Proxy
	// Sources returns the objects that the hook is called for: the route of a rule, the
	// service of a cluster, the Gateway or neutral listeners of all else that is built
	// for a gateway, and a service or the proxy's Namespace for a sidecar. There is at least one.
	Sources() []Key
	// UseCluster has a service's cluster built for the proxy, so that a filter can call
	// it, or says why it cannot be. It is not for the hooks of a [CustomKind], which have no proxy.
	UseCluster(cluster.Name) error
	// Report adds a problem without failing. Its object defaults to the first source,
	// its reason to InvalidValue, and its effect to Ignored.
	Report(Problem)

	sealed()
}

func (h Hooks) validate() error {
	var faults check.Faults
	for i, k := range h.Kinds {
		field := check.Item("kinds", i)
		faults.Add(field+".kind", check.Name(k.Kind))
		faults.Require(!kind.IsRead(k.GroupKind), field, "is a kind that xdskit reads itself")
		faults.Require(!slices.ContainsFunc(h.Kinds[:i], func(earlier CustomKind) bool { return earlier.GroupKind == k.GroupKind }), field, "is declared twice")
	}
	for i, f := range h.HTTPFilters {
		field := check.Item("httpFilters", i)
		faults.Add(field+".name", check.Name(f.Name))
		isRepeated := slices.ContainsFunc(h.HTTPFilters[:i], func(earlier HTTPFilter) bool { return earlier.Name == f.Name })
		faults.Require(!isRepeated, field+".name", "is that of an earlier filter")
		faults.Require(!isBuiltInFilter(f.Name), field+".name", "is that of a built-in filter")
		faults.Require(f.Position.rank() >= 0, field+".position", "must be one of the Position constants")
		faults.Require(f.Config != nil, field+".config", "must be set")
	}
	return faults.Err()
}

func isBuiltInFilter(name string) bool {
	return filter.IsInIngress(name) || filter.IsInGateway(name) || strings.HasPrefix(name, "plugin/")
}

func (p FilterPosition) rank() int {
	return slices.Index([]FilterPosition{PositionAuthenticate, PositionAuthorize, PositionLimit, PositionTransform}, p)
}

// Compare orders positions as a request meets them.
func (p FilterPosition) Compare(other FilterPosition) int { return p.rank() - other.rank() }
