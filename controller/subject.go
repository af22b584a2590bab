package controller

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/replica"
	"github.com/xdskit/xdskit/model"
)

const programmed = string(gatewayv1.GatewayConditionProgrammed)

// A subject is what a rollout needs to know of its object.
type subject struct {
	isGateway  bool
	fleet      fleet
	generation int64
	// digest stands for the uid and generation.
	digest replica.Digest
	// servable is false while a problem keeps it from the proxies, such as a missing Secret.
	servable bool
	// announced says that its written status has this generation as served.
	announced bool
}

// subjectOf reports false unless the object has a computed status that depends on proxies.
func subjectOf(key model.Key, object model.Object, computed model.Status) (subject, bool) {
	switch object := object.(type) {
	case *gatewayv1.Gateway:
		if computed.Gateway != nil {
			return gatewaySubject(key, object, computed.Gateway), true
		}
	case *api.KnativeIngress:
		if computed.Knative != nil {
			return knativeSubject(key, object, computed.Knative), true
		}
	}
	return subject{}, false
}

func newSubject(f fleet, object metav1.Object) subject {
	return subject{fleet: f, generation: object.GetGeneration(), digest: digestOf("%s/%d", object.GetUID(), object.GetGeneration())}
}

func gatewaySubject(key model.Key, gateway *gatewayv1.Gateway, computed *gatewayv1.GatewayStatus) subject {
	s := newSubject(fleetOf(key.ClusterID, model.Gateway, key.Namespace, key.Name), gateway)
	condition := meta.FindStatusCondition(computed.Conditions, programmed)
	s.isGateway, s.servable = true, condition != nil && condition.Reason != string(gatewayv1.GatewayReasonInvalid)
	isProgrammed := func(conditions []metav1.Condition) bool {
		written := meta.FindStatusCondition(conditions, programmed)
		return written != nil && written.Status == metav1.ConditionTrue && written.ObservedGeneration == gateway.Generation
	}
	// The Gateway's own may be false for want of an address, and its listeners' where only a ListenerSet serves.
	s.announced = isProgrammed(gateway.Status.Conditions) ||
		slices.ContainsFunc(gateway.Status.Listeners, func(l gatewayv1.ListenerStatus) bool { return isProgrammed(l.Conditions) })
	return s
}

func knativeSubject(key model.Key, ingress *api.KnativeIngress, computed *model.KnativeStatus) subject {
	s := newSubject(fleetOf(key.ClusterID, model.Ingress, "", ingress.Annotations[api.KnativeClassAnnotation]), ingress)
	hasAddress := len(computed.PublicLoadBalancer.Ingress)+len(computed.PrivateLoadBalancer.Ingress) > 0
	s.servable = hasAddress && !slices.ContainsFunc(computed.Conditions, func(c model.KnativeCondition) bool { return c.Status == metav1.ConditionFalse })
	written, err := model.WrittenStatus(ingress)
	s.announced = err == nil && written.Knative.ObservedGeneration == ingress.Generation &&
		slices.ContainsFunc(written.Knative.Conditions, func(c model.KnativeCondition) bool { return c.Type == "Ready" && c.Status == metav1.ConditionTrue })
	return s
}
