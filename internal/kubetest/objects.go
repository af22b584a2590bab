package kubetest

import (
	"errors"
	"io"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/restmapper"
)

// Apply creates or updates the objects of YAML documents, in order. One that has a
// status gets that too. It waits for a kind whose CRD has just been applied.
func (s *Server) Apply(t testing.TB, documents string) {
	t.Helper()
	options := metav1.ApplyOptions{FieldManager: "kubetest", Force: true}
	s.each(t, documents, func(resource dynamic.ResourceInterface, object *unstructured.Unstructured) error {
		_, err := resource.Apply(t.Context(), object.GetName(), object, options)
		if _, hasStatus := object.Object["status"]; err == nil && hasStatus && object.GetKind() != crdKind {
			_, err = resource.ApplyStatus(t.Context(), object.GetName(), object, options)
		}
		return err
	})
}

// Delete removes the objects that YAML documents name. A Namespace never goes, for
// want of its controller.
func (s *Server) Delete(t testing.TB, documents string) {
	t.Helper()
	s.each(t, documents, func(resource dynamic.ResourceInterface, object *unstructured.Unstructured) error {
		return resource.Delete(t.Context(), object.GetName(), *metav1.NewDeleteOptions(0))
	})
}

func (s *Server) each(t testing.TB, documents string, do func(dynamic.ResourceInterface, *unstructured.Unstructured) error) {
	t.Helper()
	mapper := meta.RESTMapper(meta.NewDefaultRESTMapper(nil))
	for _, object := range parse(t, documents) {
		gvk := object.GroupVersionKind()
		var mapping *meta.RESTMapping
		retry(t, gvk.String()+" is served", func() (err error) {
			if mapping, err = mapper.RESTMapping(gvk.GroupKind(), gvk.Version); err == nil {
				return nil
			}
			groups, err := restmapper.GetAPIGroupResources(s.discovery)
			if err == nil {
				mapper = restmapper.NewDiscoveryRESTMapper(groups)
				mapping, err = mapper.RESTMapping(gvk.GroupKind(), gvk.Version)
			}
			return err
		})
		if mapping.Scope == meta.RESTScopeNamespace && object.GetNamespace() == "" {
			object.SetNamespace(metav1.NamespaceDefault)
		}
		if err := do(s.Client.Resource(mapping.Resource).Namespace(object.GetNamespace()), object); err != nil {
			t.Fatalf("%s %s: %v", gvk.Kind, object.GetName(), err)
		}
	}
}

func parse(t testing.TB, documents string) (objects []*unstructured.Unstructured) {
	t.Helper()
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(documents))
	for {
		var object *unstructured.Unstructured
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			return objects
		}
		must(t, err)
		if object != nil {
			objects = append(objects, object)
		}
	}
}
