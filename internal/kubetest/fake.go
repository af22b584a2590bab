package kubetest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/rest"
)

// Fake is an API server within the process, for examples. It lists fixed objects, knows
// only their kinds, and takes no write.
type Fake struct {
	Config *rest.Config
	server *httptest.Server
}

// StartFake serves an object for each YAML document, until it is closed.
func StartFake(documents ...string) (*Fake, error) {
	byKind := map[schema.GroupVersionKind][]*unstructured.Unstructured{}
	for _, document := range documents {
		object := &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte(document), &object.Object); err != nil {
			return nil, err
		}
		byKind[object.GroupVersionKind()] = append(byKind[object.GroupVersionKind()], object)
	}
	mux := http.NewServeMux()
	resources := map[schema.GroupVersion][]metav1.APIResource{}
	for gvk, objects := range byKind {
		plural, _ := meta.UnsafeGuessKindToResource(gvk)
		resources[gvk.GroupVersion()] = append(resources[gvk.GroupVersion()],
			metav1.APIResource{Name: plural.Resource, Kind: gvk.Kind, Namespaced: objects[0].GetNamespace() != "", Verbs: []string{"list", "watch"}})
		for _, scope := range []string{"", "namespaces/{namespace}"} {
			mux.Handle("GET "+path.Join(pathOf(gvk.GroupVersion()), scope, plural.Resource), lister(gvk, objects))
		}
	}
	serveDiscovery(mux, resources)
	server := httptest.NewServer(mux)
	return &Fake{&rest.Config{Host: server.URL}, server}, nil
}

// Close waits until the clients have ended their watches.
func (f *Fake) Close() { f.server.Close() }

func pathOf(version schema.GroupVersion) string {
	if version.Group == "" {
		return "/api/" + version.Version
	}
	return "/apis/" + version.String()
}

func serveDiscovery(mux *http.ServeMux, resources map[schema.GroupVersion][]metav1.APIResource) {
	var core metav1.APIVersions
	var others metav1.APIGroupList
	for version, offered := range resources {
		mux.Handle("GET "+pathOf(version), replyWith(metav1.APIResourceList{GroupVersion: version.String(), APIResources: offered}))
		if version.Group == "" {
			core.Versions = append(core.Versions, version.Version)
			continue
		}
		only := metav1.GroupVersionForDiscovery{GroupVersion: version.String(), Version: version.Version}
		others.Groups = append(others.Groups, metav1.APIGroup{Name: version.Group, Versions: []metav1.GroupVersionForDiscovery{only}, PreferredVersion: only})
	}
	mux.Handle("GET /api", replyWith(core))
	mux.Handle("GET /apis", replyWith(others))
}

// lister holds a watch open, since nothing changes.
func lister(gvk schema.GroupVersionKind, objects []*unstructured.Unstructured) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("watch") {
			<-r.Context().Done()
			return
		}
		namespace := r.PathValue("namespace")
		items := slices.DeleteFunc(slices.Clone(objects), func(o *unstructured.Unstructured) bool { return namespace != "" && o.GetNamespace() != namespace })
		replyWith(map[string]any{"apiVersion": gvk.GroupVersion().String(), "kind": gvk.Kind + "List", "items": items})(w, r)
	}
}

func replyWith(body any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(body) // the client reports a reply that is cut short
	}
}
