package manifest

import (
	"cmp"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/parallel"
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
	var soFar struct { // in any order, only to stop early
		sync.Mutex
		usage
	}
	readers := parallel.MapWhile(sections, func(s section) (*sectionReader, bool) {
		r := readSection(s, namespace)
		soFar.Lock()
		defer soFar.Unlock()
		return r, r.err == nil && soFar.add(r.usage) == nil
	})
	parsed := &file{objects: make([]keyedObject, 0, len(readers))}
	var total usage
	for _, r := range readers {
		if r.err != nil {
			return nil, r.err
		}
		if err := total.add(r.usage); err != nil {
			return nil, r.errorAt(&syntaxFault{1, err})
		}
		parsed.objects = append(parsed.objects, r.found.objects...)
		parsed.problems = append(parsed.problems, r.found.problems...)
		parsed.isManifest = parsed.isManifest || r.found.isManifest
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

// sectionReader gathers a section's objects and problems.
type sectionReader struct {
	section
	namespace string
	outline   func() *outline

	found file
	usage
	err error
}

func readSection(s section, namespace string) *sectionReader {
	var aliases expander
	documents, err := s.parse(&aliases)
	r := &sectionReader{section: s, namespace: namespace, outline: lazyOutline(s), err: err}
	r.aliasedValues = aliases.aliasedValues
	for i, document := range documents {
		r.read(document, check.Item("", i), schema.GroupVersionKind{})
	}
	return r
}

// read takes a document or an item of a List, and its path in the outline. The
// implied kind stands in for one that is not written.
func (r *sectionReader) read(node *yaml.Node, path string, implied schema.GroupVersionKind) {
	if r.problemText > maxProblemText {
		return
	}
	gvk, fault := kindOf(node, implied)
	if fault != nil {
		r.found.isManifest = r.found.isManifest || fault.Field != ""
		r.skip(node, fault)
		return
	}
	r.found.isManifest = true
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
			r.readItems(items, check.Path(path, "items"), gvk.GroupVersion().WithKind(itemKind))
		}
		return
	}

	object, unread, fault := r.decodeObject(node, gvk)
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
	r.found.objects = append(r.found.objects, keyedObject{key, located})
}

// The API server leaves the kind out of the items of a list such as a ServiceList.
func (r *sectionReader) readItems(items *yaml.Node, path string, implied schema.GroupVersionKind) {
	if implied.Kind == "" {
		implied = schema.GroupVersionKind{}
	}
	for i, item := range items.Content {
		if !isNull(item) {
			r.read(item, check.Item(path, i), implied)
		}
	}
}

func (r *sectionReader) skip(node *yaml.Node, why *refusal) {
	r.problemText += len(why.Field) + len(why.Message)
	written := outlineOf(node, "", node.Line)
	r.found.problems = append(r.found.problems, model.Problem{
		Field: why.Field, File: r.file, Line: r.linesBefore + written.lineOf(why.Field),
		Reason: cmp.Or(why.Reason, model.InvalidValue), Effect: model.Ignored, Message: why.Message,
	})
}
