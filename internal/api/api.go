// Package api has Go types for the kinds whose own would link a Kubernetes client.
package api

import (
	"google.golang.org/protobuf/proto"
	extensions "istio.io/api/extensions/v1alpha1"
	networking "istio.io/api/networking/v1alpha3"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Istio's kinds. Each has one spec at every version.
type (
	IstioGateway    = Istio[*networking.Gateway]
	VirtualService  = Istio[*networking.VirtualService]
	DestinationRule = Istio[*networking.DestinationRule]
	ServiceEntry    = Istio[*networking.ServiceEntry]
	WorkloadEntry   = Istio[*networking.WorkloadEntry]
	Sidecar         = Istio[*networking.Sidecar]
	IstioPlugin     = Istio[*extensions.WasmPlugin]
)

// Istio is an object whose spec is a protobuf message. In a set, that is never nil.
type Istio[S proto.Message] struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              S           `json:"spec"`
	Status            IstioStatus `json:"status,omitzero"`
}

// IstioStatus is the little of a status that shapes traffic.
type IstioStatus struct {
	// Addresses are those that Istio has given a ServiceEntry's hosts.
	Addresses []struct {
		Host  string `json:"host"`
		Value string `json:"value"`
	} `json:"addresses"`
}

// ProtoHolder is any [Istio] object.
type ProtoHolder interface {
	HasSpec() bool
	// NewSpec gives the object an empty spec, and returns it.
	NewSpec() proto.Message
}

// HasSpec implements [ProtoHolder].
func (o *Istio[S]) HasSpec() bool { return o.Spec.ProtoReflect().IsValid() }

// NewSpec implements [ProtoHolder].
func (o *Istio[S]) NewSpec() proto.Message {
	o.Spec = o.Spec.ProtoReflect().Type().New().Interface().(S)
	return o.Spec
}

// Endpoints is the kind that came before EndpointSlice.
type Endpoints = corev1.Endpoints //nolint:staticcheck // deprecated, but people still write it

// ServiceImport is a Service of a whole set of clusters.
type ServiceImport struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              ServiceImportSpec `json:"spec"`
}

// ServiceImportSpec is that of a [ServiceImport].
type ServiceImportSpec struct {
	Ports []corev1.ServicePort `json:"ports"`
	IPs   []string             `json:"ips,omitempty"`
	// Type is "ClusterSetIP" or "Headless".
	Type string `json:"type"`

	// These have no effect.
	SessionAffinity       string                        `json:"sessionAffinity,omitempty"`
	SessionAffinityConfig *corev1.SessionAffinityConfig `json:"sessionAffinityConfig,omitempty"`
	IPFamilies            []string                      `json:"ipFamilies,omitempty"`
	InternalTrafficPolicy string                        `json:"internalTrafficPolicy,omitempty"`
	TrafficDistribution   string                        `json:"trafficDistribution,omitempty"`
}
