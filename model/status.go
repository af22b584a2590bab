package model

import (
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
)

// Status is what a controller should write to one object. Exactly one of its
// pointers is set. Conditions have no LastTransitionTime, and a route's or policy's
// status lists only this controller's parents or ancestors. See [Status.MergeInto].
type Status struct {
	Object       Key
	GatewayClass *gatewayv1.GatewayClassStatus
	Gateway      *gatewayv1.GatewayStatus
	ListenerSet  *gatewayv1.ListenerSetStatus
	Route        *gatewayv1.RouteStatus
	Policy       *gatewayv1.PolicyStatus
	Ingress      *networkingv1.IngressStatus
	Knative      *KnativeStatus
}

// KnativeStatus is that of a Knative Ingress, with its JSON.
type KnativeStatus struct {
	ObservedGeneration  int64               `json:"observedGeneration,omitempty"`
	Conditions          []KnativeCondition  `json:"conditions"`
	PublicLoadBalancer  KnativeLoadBalancer `json:"publicLoadBalancer,omitzero"`
	PrivateLoadBalancer KnativeLoadBalancer `json:"privateLoadBalancer,omitzero"`
	// ProbeHash is what a proxy that serves this generation gives a probe of each of ProbeHosts
	// in the header K-Network-Hash. These two are for a prober, and are not written.
	ProbeHash  string   `json:"-"`
	ProbeHosts []string `json:"-"`
}

// KnativeCondition is one of LoadBalancerReady, NetworkConfigured and Ready.
type KnativeCondition struct {
	Type    string                 `json:"type"`
	Status  metav1.ConditionStatus `json:"status"`
	Reason  string                 `json:"reason,omitempty"`
	Message string                 `json:"message,omitempty"`
	// Severity is empty for a condition that Ready depends on, as each of ours is.
	Severity           string      `json:"severity,omitempty"`
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitzero"`
}

// KnativeLoadBalancer lists the ways to some listeners.
type KnativeLoadBalancer struct {
	Ingress []KnativeAddress `json:"ingress"`
}

// KnativeAddress is the host of a Service in the cluster.
type KnativeAddress struct {
	DomainInternal string `json:"domainInternal"`
}

func (s *KnativeStatus) deepCopy() *KnativeStatus {
	if s == nil {
		return nil
	}
	copied := *s
	copied.Conditions, copied.ProbeHosts = slices.Clone(s.Conditions), slices.Clone(s.ProbeHosts)
	copied.PublicLoadBalancer.Ingress = slices.Clone(s.PublicLoadBalancer.Ingress)
	copied.PrivateLoadBalancer.Ingress = slices.Clone(s.PrivateLoadBalancer.Ingress)
	return &copied
}

// DeepCopy returns a status that shares nothing with s.
func (s Status) DeepCopy() Status {
	return Status{
		Object:       s.Object,
		GatewayClass: s.GatewayClass.DeepCopy(),
		Gateway:      s.Gateway.DeepCopy(),
		ListenerSet:  s.ListenerSet.DeepCopy(),
		Route:        s.Route.DeepCopy(),
		Policy:       s.Policy.DeepCopy(),
		Ingress:      s.Ingress.DeepCopy(),
		Knative:      s.Knative.deepCopy(),
	}
}
