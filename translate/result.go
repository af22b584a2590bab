package translate

import (
	"fmt"
	"slices"

	clusterv3 "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	endpointv3 "github.com/envoyproxy/go-control-plane/envoy/config/endpoint/v3"
	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	tlsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/transport_sockets/tls/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/xdskit/xdskit/internal/engine"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// The type URLs of a result's resources.
const (
	ClusterType     = "type.googleapis.com/envoy.config.cluster.v3.Cluster"
	EndpointType    = "type.googleapis.com/envoy.config.endpoint.v3.ClusterLoadAssignment"
	ListenerType    = "type.googleapis.com/envoy.config.listener.v3.Listener"
	RouteType       = "type.googleapis.com/envoy.config.route.v3.RouteConfiguration"
	ScopedRouteType = "type.googleapis.com/envoy.config.route.v3.ScopedRouteConfiguration"
	SecretType      = "type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.Secret"
	ExtensionType   = "type.googleapis.com/envoy.config.core.v3.TypedExtensionConfig"
	NameTableType   = "type.googleapis.com/istio.networking.nds.v1.NameTable"
)

// Result is the xDS of one proxy. It is immutable and safe for concurrent use. The
// messages and slices that its methods return belong to the caller. A nil result is empty.
//
// Resources come sorted by name. A method that takes names returns the resources that have
// one of them, or all if it is given none; a server should answer a subscription with
// [Result.Resource].
type Result engine.Output

func (r *Result) output() *engine.Output { return (*engine.Output)(r) }

// Clusters returns the clusters that the routes use, and in a mesh those of every service in scope.
func (r *Result) Clusters(names ...string) []*clusterv3.Cluster {
	return decode[clusterv3.Cluster](r.named(ClusterType, names))
}

// Endpoints returns a load assignment for each cluster that uses EDS, empty or not.
func (r *Result) Endpoints(names ...string) []*endpointv3.ClusterLoadAssignment {
	return decode[endpointv3.ClusterLoadAssignment](r.named(EndpointType, names))
}

// Listeners returns a listener for each port on which something serves.
func (r *Result) Listeners(names ...string) []*listenerv3.Listener {
	return decode[listenerv3.Listener](r.named(ListenerType, names))
}

// Routes returns the route configurations that the listeners and scopes name. An ingress
// proxy's hold the hashes of its users' passwords.
func (r *Result) Routes(names ...string) []*routev3.RouteConfiguration {
	return decode[routev3.RouteConfiguration](r.named(RouteType, names))
}

// ScopedRoutes returns the scopes of the plain ports, if [model.ListenerOptions] ask for them.
func (r *Result) ScopedRoutes(names ...string) []*routev3.ScopedRouteConfiguration {
	return decode[routev3.ScopedRouteConfiguration](r.named(ScopedRouteType, names))
}

// Secrets returns the secrets that the listeners and clusters name, with their private keys.
func (r *Result) Secrets(names ...string) []*tlsv3.Secret {
	return decode[tlsv3.Secret](r.named(SecretType, names))
}

// Extensions returns the settings of the HTTP filters that the listeners name and do not hold.
func (r *Result) Extensions(names ...string) []*corev3.TypedExtensionConfig {
	return decode[corev3.TypedExtensionConfig](r.named(ExtensionType, names))
}

// NameEntry is what the DNS proxy beside a sidecar answers for one host.
type NameEntry struct {
	Host      string   `json:"host"`
	Addresses []string `json:"addresses"`
	// Registry is "Kubernetes" or "External".
	Registry string `json:"registry"`
	// ShortName and Namespace are set for a Kubernetes Service, whose shorter names count too.
	ShortName string `json:"shortName,omitempty"`
	Namespace string `json:"namespace,omitempty"`
}

// NameTable returns a sidecar's DNS entries, sorted by host, with each headless Service's Pods after it.
// They are served as Istio's message, under [NameTableType].
func (r *Result) NameTable() []NameEntry {
	var entries []NameEntry
	for _, table := range r.Resources(NameTableType) {
		for _, entry := range wire.DecodeNameTable(table.Encoded()) {
			entries = append(entries, NameEntry(entry))
		}
	}
	return entries
}

// Problems returns the problems of the objects behind this proxy, and of the objects that
// reach no proxy, in the order of [model.Problem.Compare].
func (r *Result) Problems() []model.Problem { return r.output().Problems() }

// TypeURLs returns, in order, every type of which the result has resources, those that hooks add too.
// It may list some of which it has none.
func (r *Result) TypeURLs() []string { return r.output().TypeURLs() }

// Resources returns every resource of one type as it is stored, with nothing decoded or
// copied. It is what a server needs.
func (r *Result) Resources(typeURL string) []*Resource {
	sorted := r.output().Table(typeURL).Sorted()
	resources := make([]*Resource, len(sorted))
	for i, stored := range sorted {
		resources[i] = (*Resource)(stored)
	}
	return resources
}

// Resource returns the stored resource with a type and a name, or nil.
func (r *Result) Resource(typeURL, name string) *Resource {
	return (*Resource)(r.output().Table(typeURL).Get(name))
}

func (r *Result) named(typeURL string, names []string) []*Resource {
	if len(names) == 0 {
		return r.Resources(typeURL)
	}
	var resources []*Resource
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if found := r.Resource(typeURL, name); found != nil {
			resources = append(resources, found)
		}
	}
	return resources
}

func decode[T any, M interface {
	*T
	proto.Message
}](resources []*Resource) []M {
	messages := make([]M, len(resources))
	for i, resource := range resources {
		messages[i] = new(T)
		_ = proto.Unmarshal([]byte(resource.Encoded()), messages[i]) // these bytes were marshalled from the same type
	}
	return messages
}

// Resource is one encoded xDS resource. It is immutable and safe for concurrent use.
type Resource wire.Resource

func (r *Resource) stored() *wire.Resource { return (*wire.Resource)(r) }

// Name returns the name by which a proxy asks for the resource.
func (r *Resource) Name() string { return r.stored().Name() }

// TypeURL returns the type of its message, such as [ClusterType].
func (r *Resource) TypeURL() string { return r.stored().TypeURL() }

// Version returns a hash of the content. It is the same in every process that runs
// the same build of xdskit.
func (r *Resource) Version() string { return r.stored().Version() }

// Encoded returns the resource's protobuf bytes, without copying them.
func (r *Resource) Encoded() string { return r.stored().Encoded() }

// Any returns a copy of the bytes, packed for a discovery response.
func (r *Resource) Any() *anypb.Any {
	return &anypb.Any{TypeUrl: r.TypeURL(), Value: []byte(r.Encoded())}
}

// Format prints the name and version, and never the content, which may be a key.
func (r *Resource) Format(f fmt.State, _ rune) {
	_, _ = fmt.Fprintf(f, "%s@%s", r.Name(), r.Version()) // fmt reports its own write errors
}
