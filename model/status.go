package model

import gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

// Status is what a controller should write to one object. Exactly one of its
// pointers is set. Conditions have no LastTransitionTime, and a route's status
// lists only this controller's parents.
type Status struct {
	Object       Key
	GatewayClass *gatewayv1.GatewayClassStatus
	Gateway      *gatewayv1.GatewayStatus
	Route        *gatewayv1.RouteStatus
}

// DeepCopy returns a status that shares nothing with s.
func (s Status) DeepCopy() Status {
	return Status{
		Object:       s.Object,
		GatewayClass: s.GatewayClass.DeepCopy(),
		Gateway:      s.Gateway.DeepCopy(),
		Route:        s.Route.DeepCopy(),
	}
}
