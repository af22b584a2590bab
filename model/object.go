package model

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
)

// Object is what a [Set] holds. It is one of:
//
//   - a pointer to a Kubernetes or Gateway API type, as informers deliver it;
//   - an unstructured object, or a pointer to another struct with its TypeMeta set;
//   - a [Service], [Route], [Listener] or [GatewayState], or a pointer to one;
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
	if located, ok := object.(Located); ok {
		object = located.Object
	}
	if value := reflect.ValueOf(object); object == nil || value.Kind() == reflect.Pointer && value.IsNil() {
		return Key{}, errors.New("an object is nil")
	}
	groupKind := kindOf(object)
	if groupKind.Kind == "" {
		return Key{}, fmt.Errorf("%T %q: its kind is unknown; set its apiVersion and kind", object, object.GetName())
	}
	key := NewKey(groupKind, object.GetNamespace(), object.GetName())
	switch {
	case kind.IsClusterScoped(groupKind):
		key.Namespace = ""
	case groupKind.Group != kind.NeutralGroup || groupKind == kind.GatewayState:
		key.Namespace = cmp.Or(key.Namespace, metav1.NamespaceDefault)
	}
	if err := check.Name(key.Name); err != nil {
		return Key{}, fmt.Errorf("the name of a %s %w", key.Kind, err)
	}
	if key.Namespace != "" && (check.Name(key.Namespace) != nil || strings.Contains(key.Namespace, "/")) {
		return Key{}, fmt.Errorf("the namespace of %s %q must be printable text without /", key.Kind, key.Name)
	}
	return key, nil
}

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
	case neutral:
		return object.neutralKind()
	}
	goType := reflect.Indirect(reflect.ValueOf(object)).Type()
	switch path := goType.PkgPath(); {
	case strings.HasPrefix(path, "sigs.k8s.io/gateway-api/apis/"):
		return schema.GroupKind{Group: gatewayv1.GroupName, Kind: goType.Name()}
	case strings.HasPrefix(path, "k8s.io/api/networking/"):
		return schema.GroupKind{Group: "networking.k8s.io", Kind: goType.Name()}
	case path == "k8s.io/api/core/v1":
		return schema.GroupKind{Kind: goType.Name()}
	}
	if declared, ok := object.(interface{ GetObjectKind() schema.ObjectKind }); ok {
		return declared.GetObjectKind().GroupVersionKind().GroupKind()
	}
	return schema.GroupKind{}
}

// canonical returns an object as the one Go type in which its kind is read.
func canonical(key Key, object Object) (Object, error) {
	switch object := object.(type) {
	case *corev1.Namespace, *corev1.Secret, *corev1.Service, *discoveryv1.EndpointSlice, *gatewayv1.GatewayClass,
		*gatewayv1.Gateway, *gatewayv1.HTTPRoute, *gatewayv1.ReferenceGrant, *gatewayv1.BackendTLSPolicy:
		return object, nil
	case *gatewayv1beta1.HTTPRoute:
		return (*gatewayv1.HTTPRoute)(object), nil
	case neutral:
		return object.pointer(), nil
	}
	if key.Group == kind.NeutralGroup {
		return nil, fmt.Errorf("%s: the group %s has only the Go types of package model", key, key.Group)
	}
	typed := kind.New(key.GroupKind())
	if typed == nil {
		return object, nil
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(fields, typed)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", key, err)
	}
	return typed.(Object), nil
}
