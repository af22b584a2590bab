package wire

import "strings"

// The type URLs of the resources that a translation gives.
const (
	ClusterType  = typeURLPrefix + "envoy.config.cluster.v3.Cluster"
	EndpointType = typeURLPrefix + "envoy.config.endpoint.v3.ClusterLoadAssignment"
	ListenerType = typeURLPrefix + "envoy.config.listener.v3.Listener"
	RouteType    = typeURLPrefix + "envoy.config.route.v3.RouteConfiguration"
	SecretType   = typeURLPrefix + "envoy.extensions.transport_sockets.tls.v3.Secret"
)

// The repeated fields that are encoded as parts of their own.
const (
	VirtualHostsField = 2 // of RouteConfiguration
	RoutesField       = 3 // of VirtualHost
	FilterChainsField = 3 // of Listener
)

// CoreTypes returns the type URLs above, each after those that it depends on.
func CoreTypes() []string {
	return []string{ClusterType, EndpointType, SecretType, ListenerType, RouteType}
}

// IsReservedName reports whether a name is of the kind that xdskit gives its own
// resources, and hooks may not give theirs.
func IsReservedName(name string) bool { return strings.ContainsAny(name, "/|") }
