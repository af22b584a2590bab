package gatewayapi

import (
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/model"
)

// A reference is the fields that all of the API's references have.
type reference struct {
	group     *gatewayv1.Group
	kind      *gatewayv1.Kind
	namespace *gatewayv1.Namespace
	name      gatewayv1.ObjectName
}

// key fills in the defaults of a reference that is written in the object from.
func (r reference) key(from model.Key, defaultKind schema.GroupKind) model.Key {
	return model.Key{
		ClusterID: from.ClusterID,
		Group:     string(ptr.Deref(r.group, gatewayv1.Group(defaultKind.Group))),
		Kind:      string(ptr.Deref(r.kind, gatewayv1.Kind(defaultKind.Kind))),
		Namespace: string(ptr.Deref(r.namespace, gatewayv1.Namespace(from.Namespace))),
		Name:      string(r.name),
	}
}
