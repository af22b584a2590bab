package controller

import (
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

// ownership tells which objects of a set are this controller's to serve.
type ownership struct {
	controller string
	fronts     *fronts
	set        model.Set
	// defaults has, by cluster, the class of the Ingresses that name none.
	defaults map[string]*networkingv1.IngressClass
}

func (o *ownership) serves(key model.Key, object model.Object) bool {
	ownsClass := func(name string) bool { return o.ownsIngressClass(key.Sibling(kind.IngressClass, "", name)) }
	switch object := object.(type) {
	case *gatewayv1.Gateway:
		class := get[gatewayv1.GatewayClass](o.set, key.Sibling(kind.GatewayClass, "", string(object.Spec.GatewayClassName)))
		return class != nil && string(class.Spec.ControllerName) == o.controller
	case *networkingv1.Ingress:
		field, annotation := ptr.Deref(object.Spec.IngressClassName, ""), object.Annotations[api.IngressClassAnnotation]
		if field+annotation != "" { // which of the two counts depends on a proxy's dialect
			return ownsClass(field) || ownsClass(annotation)
		}
		return o.defaults[key.ClusterID] == nil || ownsClass(o.defaults[key.ClusterID].Name)
	case *api.KnativeIngress:
		return ownsClass(object.Annotations[api.KnativeClassAnnotation])
	}
	return true
}

// ownsIngressClass goes by the Services where there is no IngressClass, as is usual for Knative.
func (o *ownership) ownsIngressClass(key model.Key) bool {
	if class := get[networkingv1.IngressClass](o.set, key); class != nil {
		return class.Spec.Controller == o.controller
	}
	return o.fronts.has(key)
}

// findDefaults takes the newest of several, as the API server does.
func (o *ownership) findDefaults() {
	o.defaults = map[string]*networkingv1.IngressClass{}
	for key, located := range o.set.All() {
		class, ok := located.Object.(*networkingv1.IngressClass)
		if !ok || class.Annotations[networkingv1.AnnotationIsDefaultIngressClass] != "true" {
			continue
		}
		if other := o.defaults[key.ClusterID]; other == nil || originOf(class).NewestFirst(originOf(other)) < 0 {
			o.defaults[key.ClusterID] = class
		}
	}
}

func originOf(class *networkingv1.IngressClass) hosts.Origin {
	return hosts.OriginOf(model.NewKey(kind.IngressClass, "", class.Name), class)
}

// get returns nil for a missing object.
func get[T any](set model.Set, key model.Key) *T {
	located, _ := set.Get(key)
	object, _ := any(located.Object).(*T)
	return object
}
