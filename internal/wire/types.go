package wire

import "strings"

// The type URLs of the resources that a translation gives.
const (
	ClusterType     = typeURLPrefix + "envoy.config.cluster.v3.Cluster"
	EndpointType    = typeURLPrefix + "envoy.config.endpoint.v3.ClusterLoadAssignment"
	ListenerType    = typeURLPrefix + "envoy.config.listener.v3.Listener"
	RouteType       = typeURLPrefix + "envoy.config.route.v3.RouteConfiguration"
	ScopedRouteType = typeURLPrefix + "envoy.config.route.v3.ScopedRouteConfiguration"
	SecretType      = typeURLPrefix + "envoy.extensions.transport_sockets.tls.v3.Secret"
	ExtensionType   = typeURLPrefix + "envoy.config.core.v3.TypedExtensionConfig"
	// NameTableType is Istio's, for the DNS proxy beside a sidecar.
	NameTableType = typeURLPrefix + "istio.networking.nds.v1.NameTable"
)

// The repeated fields that are encoded as parts of their own.
const (
	VirtualHostsField = 2 // of RouteConfiguration
	RoutesField       = 3 // of VirtualHost
	FilterChainsField = 3 // of Listener
)

// The clusters whose names are outside the grammar.
const (
	// UnresolvedCluster stands for a backend that could not be resolved. The backend's
	// own name would not do: its cluster may exist for the sake of another route.
	UnresolvedCluster = "xdskit|unresolved-backend"
	// These take a sidecar's traffic for unknown destinations. They are named as in Istio.
	PassthroughCluster        = "PassthroughCluster"
	InboundPassthroughCluster = "InboundPassthroughCluster"
)

// CoreTypes returns the type URLs above, each after those that it depends on.
func CoreTypes() []string {
	return []string{ClusterType, EndpointType, SecretType, ListenerType, ScopedRouteType, RouteType}
}

// IsReservedName reports whether a name is of the kind that xdskit gives its own
// resources, and hooks may not give theirs.
func IsReservedName(name string) bool {
	return strings.ContainsAny(name, "/|") || name == PassthroughCluster || name == InboundPassthroughCluster ||
		strings.HasPrefix(name, "outbound_.") || strings.HasPrefix(name, "file-cert:") || strings.HasPrefix(name, "file-root:")
}
