// Package kind names the kinds of input that xdskit reads, and their Go types.
package kind

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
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
	ConfigMap     = schema.GroupKind{Kind: "ConfigMap"}
	Service       = schema.GroupKind{Kind: "Service"}
	Endpoints     = schema.GroupKind{Kind: "Endpoints"}
	Pod           = schema.GroupKind{Kind: "Pod"}
	Node          = schema.GroupKind{Kind: "Node"}
	ServiceImport = schema.GroupKind{Group: "multicluster.x-k8s.io", Kind: "ServiceImport"}
	EndpointSlice = schema.GroupKind{Group: discoveryv1.GroupName, Kind: "EndpointSlice"}

	GatewayClass     = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "GatewayClass"}
	Gateway          = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "Gateway"}
	HTTPRoute        = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "HTTPRoute"}
	ReferenceGrant   = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "ReferenceGrant"}
	GRPCRoute        = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "GRPCRoute"}
	TLSRoute         = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "TLSRoute"}
	TCPRoute         = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "TCPRoute"}
	UDPRoute         = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "UDPRoute"}
	ListenerSet      = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "ListenerSet"}
	BackendTLSPolicy = schema.GroupKind{Group: gatewayv1.GroupName, Kind: "BackendTLSPolicy"}

	Ingress        = schema.GroupKind{Group: networkingv1.GroupName, Kind: "Ingress"}
	IngressClass   = schema.GroupKind{Group: networkingv1.GroupName, Kind: "IngressClass"}
	KnativeIngress = schema.GroupKind{Group: "networking.internal.knative.dev", Kind: "Ingress"}

	IstioGateway    = schema.GroupKind{Group: IstioGroup, Kind: "Gateway"}
	VirtualService  = schema.GroupKind{Group: IstioGroup, Kind: "VirtualService"}
	DestinationRule = schema.GroupKind{Group: IstioGroup, Kind: "DestinationRule"}
	ServiceEntry    = schema.GroupKind{Group: IstioGroup, Kind: "ServiceEntry"}
	WorkloadEntry   = schema.GroupKind{Group: IstioGroup, Kind: "WorkloadEntry"}
	Sidecar         = schema.GroupKind{Group: IstioGroup, Kind: "Sidecar"}
	IstioPlugin     = schema.GroupKind{Group: "extensions.istio.io", Kind: "WasmPlugin"}

	HigressPlugin = schema.GroupKind{Group: "extensions.higress.io", Kind: "WasmPlugin"}
	McpBridge     = schema.GroupKind{Group: "networking.higress.io", Kind: "McpBridge"}
	HTTP2RPC      = schema.GroupKind{Group: "networking.higress.io", Kind: "Http2Rpc"}

	NeutralService  = schema.GroupKind{Group: NeutralGroup, Kind: "Service"}
	NeutralRoute    = schema.GroupKind{Group: NeutralGroup, Kind: "Route"}
	NeutralListener = schema.GroupKind{Group: NeutralGroup, Kind: "Listener"}
	NeutralPlugin   = schema.GroupKind{Group: NeutralGroup, Kind: "Plugin"}
	GatewayState    = schema.GroupKind{Group: NeutralGroup, Kind: "GatewayState"}
	IngressState    = schema.GroupKind{Group: NeutralGroup, Kind: "IngressState"}
	KnativeState    = schema.GroupKind{Group: NeutralGroup, Kind: "KnativeState"}
)

// Object is a Kubernetes object.
type Object interface {
	metav1.Object
	GetObjectKind() schema.ObjectKind
}

// New returns an empty object of the Go type that holds a Kubernetes kind in
// a set, or nil if the kind is not read.
func New(kind schema.GroupKind) Object {
	switch kind {
	case Namespace:
		return &corev1.Namespace{}
	case Secret:
		return &corev1.Secret{}
	case ConfigMap:
		return &corev1.ConfigMap{}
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
	case GRPCRoute:
		return &gatewayv1.GRPCRoute{}
	case TLSRoute:
		return &gatewayv1.TLSRoute{}
	case TCPRoute:
		return &gatewayv1.TCPRoute{}
	case UDPRoute:
		return &gatewayv1.UDPRoute{}
	case ListenerSet:
		return &gatewayv1.ListenerSet{}
	case BackendTLSPolicy:
		return &gatewayv1.BackendTLSPolicy{}
	case ReferenceGrant:
		return &gatewayv1.ReferenceGrant{}
	case Ingress:
		return &networkingv1.Ingress{}
	case IngressClass:
		return &networkingv1.IngressClass{}
	case KnativeIngress:
		return &api.KnativeIngress{}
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
	case IstioPlugin:
		return &api.IstioPlugin{}
	case HigressPlugin:
		return &api.HigressPlugin{}
	case McpBridge:
		return &api.McpBridge{}
	case HTTP2RPC:
		return &api.HTTP2RPC{}
	}
	return nil
}

// IsClusterScoped reports whether a kind that is read has no namespace.
func IsClusterScoped(kind schema.GroupKind) bool {
	return kind == Namespace || kind == Node || kind == GatewayClass || kind == IngressClass
}

// HasOwnStatus reports whether xdskit writes the kind's status, and so never reads it.
func HasOwnStatus(kind schema.GroupKind) bool {
	switch kind {
	case GatewayClass, Gateway, ListenerSet, HTTPRoute, GRPCRoute, TLSRoute, TCPRoute, UDPRoute, BackendTLSPolicy, Ingress, KnativeIngress:
		return true
	}
	return false
}

// Kubernetes returns the kinds for which [New] has a type.
func Kubernetes() []schema.GroupKind {
	return []schema.GroupKind{
		Namespace, Secret, ConfigMap, Service, EndpointSlice, Endpoints, Pod, Node, ServiceImport,
		GatewayClass, Gateway, ListenerSet, HTTPRoute, GRPCRoute, TLSRoute, TCPRoute, UDPRoute, BackendTLSPolicy, ReferenceGrant,
		Ingress, IngressClass, KnativeIngress,
		IstioGateway, VirtualService, DestinationRule, ServiceEntry, WorkloadEntry, Sidecar, IstioPlugin,
		HigressPlugin, McpBridge, HTTP2RPC,
	}
}

// IsRead reports whether a kind is one of those that are read.
func IsRead(kind schema.GroupKind) bool {
	return kind.Group == NeutralGroup || slices.Contains(Kubernetes(), kind)
}

// ShapesTraffic reports whether a kind is of an API for traffic, whether or not it is read.
func ShapesTraffic(kind schema.GroupKind) bool {
	switch kind.Group {
	case IstioGroup:
		return kind.Kind != "WorkloadGroup" // only a template for WorkloadEntries
	case gatewayv1.GroupName, "gateway.networking.x-k8s.io",
		"security.istio.io", "extensions.istio.io", "telemetry.istio.io",
		"networking.higress.io", "extensions.higress.io":
		return true
	}
	return false
}
