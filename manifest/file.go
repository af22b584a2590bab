package manifest

import (
	"cmp"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/model"
)

// file is what one file holds. It depends on no other file, and is not modified once parsed.
type file struct {
	objects  []keyedObject
	problems []model.Problem
	// isManifest says that some document has an apiVersion and a kind.
	isManifest bool
}

type keyedObject struct {
	key model.Key
	model.Located
}

// parseFile reads a file's bytes. Objects that lack a namespace get the given one.
func parseFile(name string, data []byte, namespace string) (*file, error) {
	sections, err := splitSections(name, data)
	if err != nil {
		return nil, err
	}
	parsed := &file{}
	var aliases expander
	for _, s := range sections {
		documents, err := s.parse(&aliases)
		if err != nil {
			return nil, err
		}
		reader := sectionReader{section: s, into: parsed, namespace: namespace, outline: lazyOutline(s)}
		for i, document := range documents {
			reader.add(document, check.Item("", i), schema.GroupVersionKind{})
		}
	}
	return parsed, nil
}

// lazyOutline outlines a section as a list of its documents. Few objects are ever
// asked for a line, so it parses the text again when one is, once for all of them.
func lazyOutline(s section) func() *outline {
	return sync.OnceValue(func() *outline {
		documents, _ := s.parse(new(expander)) // it has been parsed before
		all := outlineOf(&yaml.Node{Kind: yaml.SequenceNode, Content: documents}, "", 1)
		return &all
	})
}

// sectionReader adds a section's objects and problems to a file.
type sectionReader struct {
	section
	into      *file
	namespace string
	outline   func() *outline
}

// add takes a document or an item of a List, and its path in the outline. The
// implied kind stands in for one that is not written.
func (r *sectionReader) add(node *yaml.Node, path string, implied schema.GroupVersionKind) {
	gvk, fault := kindOf(node, implied)
	if fault != nil {
		r.into.isManifest = r.into.isManifest || fault.Field != ""
		r.skip(node, fault)
		return
	}
	r.into.isManifest = true
	if gvk.Group == istioctlGroup {
		return
	}
	items, count := fieldNamed(node, "items")
	if itemKind, ok := strings.CutSuffix(gvk.Kind, "List"); ok && (count > 0 || itemKind == "") {
		switch {
		case count > 1:
			r.skip(node, &refusal{Field: "items", Message: repeatedMessage, Reason: model.UnreadableField})
		case isNull(items):
		case items.Kind != yaml.SequenceNode:
			r.skip(node, &refusal{Field: "items", Message: "must be a list", Reason: model.UnreadableField})
		default:
			r.addItems(items, check.Path(path, "items"), gvk.GroupVersion().WithKind(itemKind))
		}
		return
	}

	object, unread, fault := decodeObject(node, gvk, r.namespace)
	if fault != nil {
		r.skip(node, fault)
		return
	}
	located := model.Located{Object: object, Cluster: object.GetAnnotations()[clusterAnnotation]}
	key, err := model.KeyOf(located)
	if err != nil {
		r.skip(node, &refusal{Field: "metadata", Message: err.Error()})
		return
	}
	outline, linesBefore := r.outline, r.linesBefore
	located.Origin = &model.Origin{
		File:      r.file,
		Line:      linesBefore + node.Line,
		FieldLine: func(field string) int { return linesBefore + outline().lineOf(check.Path(path, field)) },
		Unread:    unread,
	}
	r.into.objects = append(r.into.objects, keyedObject{key, located})
}

// The API server leaves the kind out of the items of a list such as a ServiceList.
func (r *sectionReader) addItems(items *yaml.Node, path string, implied schema.GroupVersionKind) {
	if implied.Kind == "" {
		implied = schema.GroupVersionKind{}
	}
	for i, item := range items.Content {
		if !isNull(item) {
			r.add(item, check.Item(path, i), implied)
		}
	}
}

func (r *sectionReader) skip(node *yaml.Node, why *refusal) {
	written := outlineOf(node, "", node.Line)
	r.into.problems = append(r.into.problems, model.Problem{
		Field: why.Field, File: r.file, Line: r.linesBefore + written.lineOf(why.Field),
		Reason: cmp.Or(why.Reason, model.InvalidValue), Effect: model.Ignored, Message: why.Message,
	})
}
