package generate

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/model"
)

// fields are a part of an object as a manifest has it. Istio's kinds are shorter so than as protos.
type fields map[string]any

// with adds the fields of others.
func (f fields) with(others ...fields) fields {
	for _, other := range others {
		maps.Copy(f, other)
	}
	return f
}

// some keeps one field in n.
func (g Generator) some(n int, all fields) fields {
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if !g.oneIn(n) {
			delete(all, name)
		}
	}
	return all
}

// oneOf keeps one field.
func (g Generator) oneOf(all fields) fields {
	name := pick(g, slices.Sorted(maps.Keys(all))...)
	return fields{name: all[name]}
}

func (g Generator) manifest(kind schema.GroupKind, namespace, name string, spec fields) *unstructured.Unstructured {
	object := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	object.SetGroupVersionKind(kind.WithVersion(pick(g, "v1", "v1beta1", "v1alpha3")))
	object.SetNamespace(namespace)
	object.SetName(name)
	object.SetCreationTimestamp(g.meta(name).CreationTimestamp)
	return object
}

func specOf(object model.Object) fields {
	return object.(*unstructured.Unstructured).Object["spec"].(fields)
}
