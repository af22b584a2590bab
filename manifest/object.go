package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/yamlfile"
	"github.com/xdskit/xdskit/model"
)

// These groups configure tools, and their documents need no name.
const (
	kustomizeGroup = "kustomize.config.k8s.io"
	istioctlGroup  = "install.istio.io"
)

// clusterAnnotation puts an object into one of several clusters.
const clusterAnnotation = "xdskit.dev/cluster"

// maxKindSize is well above what Kubernetes allows an apiVersion and a kind together.
const maxKindSize = 1024

// refusal says why a document gives no object.
type refusal struct {
	// Field is empty if the document is no Kubernetes object at all.
	Field   string
	Message string
	// Reason is InvalidValue if empty.
	Reason model.Reason
}

// kindOf reads a document's apiVersion and kind.
func kindOf(node *yaml.Node, implied schema.GroupVersionKind) (schema.GroupVersionKind, *refusal) {
	apiVersion, apiVersions := yamlfile.TextField(node, "apiVersion")
	kindName, kinds := yamlfile.TextField(node, "kind")
	apiVersion, kindName = cmp.Or(apiVersion, implied.GroupVersion().String()), cmp.Or(kindName, implied.Kind)
	groupVersion, err := schema.ParseGroupVersion(apiVersion)
	var fault *refusal
	switch {
	case node.Kind != yaml.MappingNode || apiVersion == "" && kindName == "":
		fault = &refusal{Message: "not a Kubernetes object: it has no apiVersion and kind"}
	case apiVersion == "":
		fault = &refusal{Message: "not a Kubernetes object: it has no apiVersion"}
	case kindName == "":
		fault = &refusal{Message: "not a Kubernetes object: it has no kind"}
	case kinds > 1:
		fault = &refusal{Field: "kind", Message: yamlfile.RepeatedMessage + "; put a line with --- between two objects", Reason: model.UnreadableField}
	case apiVersions > 1:
		fault = &refusal{Field: "apiVersion", Message: yamlfile.RepeatedMessage, Reason: model.UnreadableField}
	case len(apiVersion)+len(kindName) > maxKindSize: // each item of a list would inherit it
		fault = &refusal{Message: "not a Kubernetes object: its apiVersion or kind is too long"}
	case err != nil || groupVersion.Version == "" || groupVersion.Group == "" && strings.Contains(apiVersion, "."):
		fault = &refusal{Field: "apiVersion", Message: "must be GROUP/VERSION, or v1"}
	case !isKindName(kindName):
		fault = &refusal{Field: "kind", Message: "must be ASCII letters and digits, such as HTTPRoute"}
	case groupVersion.Group == kustomizeGroup:
		fault = &refusal{Field: "kind", Reason: model.Unsupported, Message: "a " + kindName + " is not carried out; read the output of kustomize build instead"}
	case groupVersion.Group == kind.NeutralGroup:
		fault = &refusal{Field: "apiVersion", Reason: model.Unsupported,
			Message: "the group " + kind.NeutralGroup + " has no YAML form; use Gateway API kinds, or the Go types of package model"}
	}
	gvk := groupVersion.WithKind(kindName)
	if meant, ok := inOtherCase(gvk.GroupKind()); ok && fault == nil {
		fault = &refusal{Field: "kind", Message: "is in the wrong case; write " + meant}
	}
	return gvk, fault
}

func isKindName(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-'
	})
}

// inOtherCase catches a slip such as HttpRoute, which would pass for an unrelated kind.
func inOtherCase(written schema.GroupKind) (meant string, ok bool) {
	for _, read := range kind.Kubernetes() {
		if read != written && read.Group == written.Group && strings.EqualFold(read.Kind, written.Kind) {
			return read.Kind, true
		}
	}
	return "", false
}

// decodeObject returns the object that a mapping describes, and the fields that are not in it.
func (r *sectionReader) decodeObject(node *yaml.Node, gvk schema.GroupVersionKind) (kind.Object, []model.UnreadField, *refusal) {
	d := yamlfile.Decoder{Tag: "json"}
	object := kind.NewAt(gvk)
	isTyped := object != nil
	if isTyped {
		d.Decode(node, object)
		if holder, ok := object.(api.ProtoHolder); ok && !holder.HasSpec() {
			holder.NewSpec()
		}
	} else {
		object = &unstructured.Unstructured{Object: yamlfile.UnstructuredFields(node)}
		d.Partial = true
		d.Decode(node, new(identity))
	}
	r.used.Add(d.Usage)
	clusterScoped := kind.IsClusterScoped(gvk.GroupKind())
	for _, unread := range d.Unread {
		// Under a guessed key, the object could replace another.
		if unread.Field == "metadata" || unread.Field == "metadata.name" || unread.Field == "metadata.namespace" && !clusterScoped ||
			unread.Field == "metadata.annotations."+clusterAnnotation {
			message := fmt.Sprintf("%s; this %s is skipped", unread.Message, gvk.Kind)
			return nil, nil, &refusal{Field: unread.Field, Message: message, Reason: model.UnreadableField}
		}
	}
	if object.GetName() == "" {
		return nil, nil, &refusal{Field: "metadata.name", Message: fmt.Sprintf("is missing; give this %s a name", gvk.Kind)}
	}

	object.GetObjectKind().SetGroupVersionKind(gvk)
	if clusterScoped {
		object.SetNamespace("")
	} else if object.GetNamespace() == "" {
		object.SetNamespace(r.namespace)
	}
	if !isTyped {
		return object, nil, nil
	}
	return object, slices.DeleteFunc(d.Unread, isStatus), nil
}

// identity is all that must be readable in an object of an unknown kind.
type identity struct {
	Metadata struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	} `json:"metadata"`
}

// A status is a controller's writing, perhaps a newer one's, and not the user's to mend.
func isStatus(unread model.UnreadField) bool {
	return unread.Field == "status" || strings.HasPrefix(unread.Field, "status.")
}
