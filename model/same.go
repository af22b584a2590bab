package model

import (
	"maps"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/xdskit/xdskit/internal/kind"
)

// sameInput reports whether two versions of an object differ only in what translation ignores.
func sameInput(key Key, a, b Located) bool {
	if !slices.Equal(a.Origin.unread(), b.Origin.unread()) || reflect.TypeOf(a.Object) != reflect.TypeOf(b.Object) {
		return false
	}
	if generic, ok := a.Object.(*unstructured.Unstructured); ok {
		return reflect.DeepEqual(withoutBookkeeping(generic), withoutBookkeeping(b.Object.(*unstructured.Unstructured)))
	}
	x, y := reflect.ValueOf(a.Object), reflect.ValueOf(b.Object)
	if !isPlainStruct(x) {
		return reflect.DeepEqual(a.Object, b.Object)
	}
	return sameFields(x.Elem(), y.Elem(), kind.HasOwnStatus(key.GroupKind()))
}

// isPlainStruct reports whether a value points to a struct whose fields can all be read.
func isPlainStruct(pointer reflect.Value) bool {
	if pointer.Kind() != reflect.Pointer || pointer.Elem().Kind() != reflect.Struct {
		return false
	}
	fields := pointer.Elem()
	for i := range fields.NumField() {
		if !fields.Field(i).CanInterface() {
			return false
		}
	}
	return true
}

// sameFields starts with the last, since metadata comes first, and is slow to compare and seldom differs.
func sameFields(a, b reflect.Value, skipStatus bool) bool {
	for i := a.NumField() - 1; i >= 0; i-- {
		x, y := a.Field(i).Addr().Interface(), b.Field(i).Addr().Interface()
		if meta, ok := x.(*metav1.ObjectMeta); ok {
			x, y = essenceOf(*meta), essenceOf(*y.(*metav1.ObjectMeta))
		}
		if isSkipped := skipStatus && a.Type().Field(i).Name == "Status"; !isSkipped && !reflect.DeepEqual(x, y) {
			return false
		}
	}
	return true
}

func essenceOf(meta metav1.ObjectMeta) metav1.ObjectMeta {
	meta.ResourceVersion, meta.ManagedFields = "", nil
	return meta
}

func withoutBookkeeping(object *unstructured.Unstructured) map[string]any {
	fields := maps.Clone(object.Object)
	if metadata, ok := fields["metadata"].(map[string]any); ok {
		metadata = maps.Clone(metadata)
		delete(metadata, "resourceVersion")
		delete(metadata, "managedFields")
		fields["metadata"] = metadata
	}
	return fields
}
