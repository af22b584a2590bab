package model

import (
	"iter"
	"reflect"

	networkingv1 "k8s.io/api/networking/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/trie"
)

// WrittenStatus returns the status that an object has now, whoever wrote it. It belongs to
// the caller. No pointer is set for a kind whose status xdskit does not write.
func WrittenStatus(object Object) (Status, error) {
	key, err := KeyOf(object)
	status := Status{Object: key}
	if err != nil || !kind.HasOwnStatus(key.GroupKind()) {
		return status, err
	}
	located, err := canonical(key, locate(object))
	if err != nil {
		return status, err
	}
	if knative, ok := located.Object.(*api.KnativeIngress); ok {
		if status.Knative = new(KnativeStatus); len(knative.Status) > 0 {
			_, err = kind.Decode(knative.Status, status.Knative)
		}
		return status, err
	}
	field := reflect.ValueOf(located.Object).Elem().FieldByName("Status")
	if embedded := field.FieldByName("RouteStatus"); embedded.IsValid() {
		field = embedded
	}
	switch written := field.Addr().Interface().(type) {
	case *gatewayv1.GatewayClassStatus:
		status.GatewayClass = written
	case *gatewayv1.GatewayStatus:
		status.Gateway = written
	case *gatewayv1.ListenerSetStatus:
		status.ListenerSet = written
	case *gatewayv1.RouteStatus:
		status.Route = written
	case *gatewayv1.PolicyStatus:
		status.Policy = written
	case *networkingv1.IngressStatus:
		status.Ingress = written
	}
	return status.DeepCopy(), nil
}

// Rewritten yields the keys of the objects whose status xdskit writes, and that were added,
// removed or replaced since another set. Unlike [Set.Changes], it includes one that differs
// only in its status. The order is unspecified.
func (s Set) Rewritten(since Set) iter.Seq[Key] {
	return func(yield func(Key) bool) {
		for c := range trie.Diff(since.objects, s.objects) {
			if kind.HasOwnStatus(c.Key.GroupKind()) && !yield(*c.Key) {
				return
			}
		}
	}
}
