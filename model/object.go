package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	networkingv1beta1 "k8s.io/api/networking/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
)

// Object is what a [Set] holds. It is one of:
//
//   - a pointer to a Kubernetes, Gateway API or Istio type, as informers deliver it;
//   - an unstructured object, or a pointer to another struct with its TypeMeta set;
//   - a [Service], [Route], [Listener], [Plugin], [GatewayState], [IngressState] or [KnativeState], or a pointer to one;
//   - any of those in a [Located].
//
// Nobody may modify an object, or anything that it points to, once it is in a set.
type Object interface {
	GetNamespace() string
	GetName() string
}

// KeyOf returns the key that a set gives an object. A Kubernetes object that
// should have a namespace and has none is in "default".
func KeyOf(object Object) (Key, error) {
	located := locate(object)
	object = located.Object
	if value := reflect.ValueOf(object); object == nil || value.Kind() == reflect.Pointer && value.IsNil() {
		return Key{}, errors.New("an object is nil")
	}
	groupKind := kind.Current(kindOf(object))
	if groupKind.Kind == "" {
		return Key{}, fmt.Errorf("%T %q: its kind is unknown; set its apiVersion and kind", object, object.GetName())
	}
	key := NewKey(groupKind, object.GetNamespace(), object.GetName())
	key.ClusterID = located.ClusterID
	switch {
	case kind.IsClusterScoped(groupKind):
		key.Namespace = ""
	case groupKind.Group != kind.NeutralGroup || groupKind == kind.GatewayState || groupKind == kind.KnativeState:
		key.Namespace = cmp.Or(key.Namespace, metav1.NamespaceDefault)
	}
	if err := check.Name(key.Name); err != nil {
		return Key{}, fmt.Errorf("the name of a %s %w", key.Kind, err)
	}
	if key.Namespace != "" && (check.Name(key.Namespace) != nil || strings.Contains(key.Namespace, "/")) {
		return Key{}, fmt.Errorf("the namespace of %s %q must be printable text without /", key.Kind, key.Name)
	}
	if key.ClusterID != "" && check.Name(key.ClusterID) != nil {
		return Key{}, fmt.Errorf("the cluster of %s %q must be printable text", key.Kind, key.Name)
	}
	return key, nil
}

const istioClientTypes = "istio.io/client-go/pkg/apis/"

// Informers leave TypeMeta empty, so the Go type decides.
func kindOf(object Object) schema.GroupKind {
	switch object := object.(type) {
	case *corev1.Namespace:
		return kind.Namespace
	case *corev1.Secret:
		return kind.Secret
	case *corev1.Service:
		return kind.Service
	case *discoveryv1.EndpointSlice:
		return kind.EndpointSlice
	case *gatewayv1.HTTPRoute, *gatewayv1beta1.HTTPRoute:
		return kind.HTTPRoute
	case *networkingv1.Ingress:
		return kind.Ingress
	case *api.KnativeIngress:
		return kind.KnativeIngress
	case neutral:
		return object.neutralKind()
	}
	goType := reflect.Indirect(reflect.ValueOf(object)).Type()
	switch from := goType.PkgPath(); {
	case strings.HasPrefix(from, "sigs.k8s.io/gateway-api/apis/"):
		return schema.GroupKind{Group: gatewayv1.GroupName, Kind: goType.Name()}
	case strings.HasPrefix(from, "k8s.io/api/networking/"), from == "k8s.io/api/extensions/v1beta1":
		return schema.GroupKind{Group: networkingv1.GroupName, Kind: goType.Name()}
	case strings.HasPrefix(from, "knative.dev/networking/pkg/apis/networking/"):
		return schema.GroupKind{Group: kind.KnativeIngress.Group, Kind: goType.Name()}
	case strings.HasPrefix(from, "sigs.k8s.io/mcs-api/pkg/apis/"):
		return schema.GroupKind{Group: kind.ServiceImport.Group, Kind: goType.Name()}
	case strings.HasPrefix(from, istioClientTypes):
		area, _, _ := strings.Cut(strings.TrimPrefix(from, istioClientTypes), "/")
		return schema.GroupKind{Group: area + ".istio.io", Kind: goType.Name()}
	case from == "k8s.io/api/core/v1":
		return schema.GroupKind{Kind: goType.Name()}
	}
	if declared, ok := object.(interface{ GetObjectKind() schema.ObjectKind }); ok {
		return declared.GetObjectKind().GroupVersionKind().GroupKind()
	}
	return schema.GroupKind{}
}

// canonical returns an object as the one Go type in which its kind is read.
func canonical(key Key, located Located) (Located, error) {
	switch object := located.Object.(type) {
	case *corev1.Namespace, *corev1.Secret, *corev1.Service, *discoveryv1.EndpointSlice, *corev1.Pod, *corev1.Node, *networkingv1.Ingress,
		*gatewayv1.GatewayClass, *gatewayv1.Gateway, *gatewayv1.HTTPRoute, *gatewayv1.ReferenceGrant:
		return located, nil
	case *gatewayv1beta1.HTTPRoute:
		located.Object = (*gatewayv1.HTTPRoute)(object)
		return located, nil
	case *networkingv1beta1.Ingress:
		located.Object = kind.Upgrade(object)
		return located, nil
	case neutral:
		located.Object = object.pointer()
		return located, nil
	}
	if key.Group == kind.NeutralGroup {
		return located, fmt.Errorf("%s: the group %s has only the Go types of package model", key, key.Group)
	}
	typed := kind.NewAt(key.GroupKind().WithVersion(versionOf(located.Object)))
	if typed == nil || reflect.TypeOf(typed) == reflect.TypeOf(located.Object) {
		return located, nil
	}
	encoded, err := json.Marshal(located.Object)
	if err != nil {
		return located, fmt.Errorf("%s: %w", key, err)
	}
	faults, err := kind.Decode(encoded, typed)
	if err != nil {
		return located, fmt.Errorf("%s: %w", key, err)
	}
	return canonical(key, Located{typed, located.Origin.withUnread(faults), located.ClusterID})
}

// versionOf goes by the Go type's package where TypeMeta is empty.
func versionOf(object Object) string {
	if declared, ok := object.(interface{ GetObjectKind() schema.ObjectKind }); ok && declared.GetObjectKind().GroupVersionKind().Version != "" {
		return declared.GetObjectKind().GroupVersionKind().Version
	}
	return path.Base(reflect.Indirect(reflect.ValueOf(object)).Type().PkgPath())
}

// locate puts any object into the form that a set holds.
func locate(object Object) Located {
	switch object := object.(type) {
	case Located:
		return object
	case *Located:
		return ptr.Deref(object, Located{})
	}
	return Located{Object: object}
}
