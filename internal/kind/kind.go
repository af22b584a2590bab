// Package kind names the kinds of input that xdskit reads, and their Go types.
package kind

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/api"
)

// NeutralGroup is the group of the kinds that need no Kubernetes.
const NeutralGroup = "xdskit.dev"

// IstioGroup is the group of Istio's traffic kinds.
const IstioGroup = "networking.istio.io"

// The kinds that are read.
var (
	Namespace     = schema.GroupKind{Kind: "Namespace"}
	Secret        = schema.GroupKind{Kind: "Secret"}
	Service       = schema.GroupKind{Kind: "Service"}
	Endpoints     = schema.GroupKind{Kind: "Endpoints"}
	Pod           = schema.GroupKind{Kind: "Pod"}
	Node          = schema.GroupKind{Kind: "Node"}
	ServiceImport = schema.GroupKind{Group: "multicluster.x-k8s.io", Kind: "ServiceImport"}
	EndpointSlice = schema.GroupKind{Group: discoveryv1.GroupName, Kind: "EndpointSlice"}

	GatewayClass   = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "GatewayClass"}
	Gateway        = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "Gateway"}
	HTTPRoute      = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "HTTPRoute"}
	ReferenceGrant = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "ReferenceGrant"}
	// Only the targets of this one are read, in whichever form its version has them.
	BackendTLSPolicy = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "BackendTLSPolicy"}

	IstioGateway    = schema.GroupKind{Group: IstioGroup, Kind: "Gateway"}
	VirtualService  = schema.GroupKind{Group: IstioGroup, Kind: "VirtualService"}
	DestinationRule = schema.GroupKind{Group: IstioGroup, Kind: "DestinationRule"}
	ServiceEntry    = schema.GroupKind{Group: IstioGroup, Kind: "ServiceEntry"}
	WorkloadEntry   = schema.GroupKind{Group: IstioGroup, Kind: "WorkloadEntry"}
	Sidecar         = schema.GroupKind{Group: IstioGroup, Kind: "Sidecar"}

	NeutralService  = schema.GroupKind{Group: NeutralGroup, Kind: "Service"}
	NeutralRoute    = schema.GroupKind{Group: NeutralGroup, Kind: "Route"}
	NeutralListener = schema.GroupKind{Group: NeutralGroup, Kind: "Listener"}
	GatewayState    = schema.GroupKind{Group: NeutralGroup, Kind: "GatewayState"}
)

// Object is a Kubernetes object.
type Object interface {
	metav1.Object
	GetObjectKind() schema.ObjectKind
}

// New returns an empty object of the Go type that holds a Kubernetes kind at
// every version, or nil if the kind is not read.
func New(kind schema.GroupKind) Object {
	switch kind {
	case Namespace:
		return &corev1.Namespace{}
	case Secret:
		return &corev1.Secret{}
	case Service:
		return &corev1.Service{}
	case EndpointSlice:
		return &discoveryv1.EndpointSlice{}
	case Endpoints:
		return &api.Endpoints{}
	case Pod:
		return &corev1.Pod{}
	case Node:
		return &corev1.Node{}
	case ServiceImport:
		return &api.ServiceImport{}
	case GatewayClass:
		return &gatewayv1.GatewayClass{}
	case Gateway:
		return &gatewayv1.Gateway{}
	case HTTPRoute:
		return &gatewayv1.HTTPRoute{}
	case ReferenceGrant:
		return &gatewayv1.ReferenceGrant{}
	case IstioGateway:
		return &api.IstioGateway{}
	case VirtualService:
		return &api.VirtualService{}
	case DestinationRule:
		return &api.DestinationRule{}
	case ServiceEntry:
		return &api.ServiceEntry{}
	case WorkloadEntry:
		return &api.WorkloadEntry{}
	case Sidecar:
		return &api.Sidecar{}
	}
	return nil
}

// IsClusterScoped reports whether a kind that is read has no namespace.
func IsClusterScoped(kind schema.GroupKind) bool {
	return kind == Namespace || kind == Node || kind == GatewayClass
}

// HasOwnStatus reports whether xdskit writes the kind's status, and so never reads it.
func HasOwnStatus(kind schema.GroupKind) bool {
	return kind == GatewayClass || kind == Gateway || kind == HTTPRoute
}

// Kubernetes returns the kinds for which [New] has a type.
func Kubernetes() []schema.GroupKind {
	return []schema.GroupKind{
		Namespace, Secret, Service, EndpointSlice, Endpoints, Pod, Node, ServiceImport,
		GatewayClass, Gateway, HTTPRoute, ReferenceGrant,
		IstioGateway, VirtualService, DestinationRule, ServiceEntry, WorkloadEntry, Sidecar,
	}
}

// IsRead reports whether a kind is one of those that are read.
func IsRead(kind schema.GroupKind) bool {
	return kind.Group == NeutralGroup || slices.Contains(Kubernetes(), kind)
}
