// Package kind names the kinds of input that xdskit reads, and their Go types.
package kind

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
)

// NeutralGroup is the group of the kinds that need no Kubernetes.
const NeutralGroup = "xdskit.dev"

// The kinds that are read.
var (
	Namespace     = schema.GroupKind{Kind: "Namespace"}
	Secret        = schema.GroupKind{Kind: "Secret"}
	Service       = schema.GroupKind{Kind: "Service"}
	EndpointSlice = schema.GroupKind{Group: discoveryv1.GroupName, Kind: "EndpointSlice"}

	GatewayClass   = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "GatewayClass"}
	Gateway        = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "Gateway"}
	HTTPRoute      = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "HTTPRoute"}
	ReferenceGrant = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "ReferenceGrant"}
	// Only the targets of this one are read, in whichever form its version has them.
	BackendTLSPolicy = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "BackendTLSPolicy"}

	NeutralService  = schema.GroupKind{Group: NeutralGroup, Kind: "Service"}
	NeutralRoute    = schema.GroupKind{Group: NeutralGroup, Kind: "Route"}
	NeutralListener = schema.GroupKind{Group: NeutralGroup, Kind: "Listener"}
	GatewayState    = schema.GroupKind{Group: NeutralGroup, Kind: "GatewayState"}
)

// New returns an empty object of the Go type that holds a Kubernetes kind at
// every version, or nil if the kind is not read.
func New(kind schema.GroupKind) runtime.Object {
	switch kind {
	case Namespace:
		return &corev1.Namespace{}
	case Secret:
		return &corev1.Secret{}
	case Service:
		return &corev1.Service{}
	case EndpointSlice:
		return &discoveryv1.EndpointSlice{}
	case GatewayClass:
		return &gatewayv1.GatewayClass{}
	case Gateway:
		return &gatewayv1.Gateway{}
	case HTTPRoute:
		return &gatewayv1.HTTPRoute{}
	case ReferenceGrant:
		return &gatewayv1.ReferenceGrant{}
	}
	return nil
}

// IsClusterScoped reports whether a kind that is read has no namespace.
func IsClusterScoped(kind schema.GroupKind) bool {
	return kind == Namespace || kind == GatewayClass
}

// HasOwnStatus reports whether xdskit writes the kind's status, and so never reads it.
func HasOwnStatus(kind schema.GroupKind) bool {
	return kind == GatewayClass || kind == Gateway || kind == HTTPRoute
}

// Kubernetes returns the kinds for which [New] has a type.
func Kubernetes() []schema.GroupKind {
	return []schema.GroupKind{Namespace, Secret, Service, EndpointSlice, GatewayClass, Gateway, HTTPRoute, ReferenceGrant}
}

// IsRead reports whether a kind is one of those that are read.
func IsRead(kind schema.GroupKind) bool {
	return kind.Group == NeutralGroup || slices.Contains(Kubernetes(), kind)
}
