package manifest

import (
	"cmp"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/parallel"
	"github.com/xdskit/xdskit/internal/yamlfile"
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
	sections, err := yamlfile.Split(name, data)
	if err != nil {
		return nil, public(err)
	}
	var soFar struct { // in any order, only to stop early
		sync.Mutex
		yamlfile.Usage
	}
	readers := parallel.MapWhile(sections, func(s yamlfile.Section) (*sectionReader, bool) {
		r := readSection(s, namespace)
		soFar.Lock()
		defer soFar.Unlock()
		soFar.Add(r.used)
		return r, r.err == nil && soFar.Check() == nil
	})
	parsed := &file{objects: make([]keyedObject, 0, len(readers))}
	var total yamlfile.Usage
	for _, r := range readers {
		if r.err != nil {
			return nil, public(r.err)
		}
		total.Add(r.used)
		if err := total.Check(); err != nil {
			return nil, public(r.ErrorAt(1, err))
		}
		parsed.objects = append(parsed.objects, r.found.objects...)
		parsed.problems = append(parsed.problems, r.found.problems...)
		parsed.isManifest = parsed.isManifest || r.found.isManifest
	}
	return parsed, nil
}

// lazyOutline outlines a section as a list of its documents. Few objects are ever
// asked for a line, so it parses the text again when one is, once for all of them.
func lazyOutline(s yamlfile.Section) func() *yamlfile.Outline {
	return sync.OnceValue(func() *yamlfile.Outline {
		documents, _ := s.Parse(new(yamlfile.Usage)) // it has been parsed before
		return yamlfile.OutlineOf(&yaml.Node{Kind: yaml.SequenceNode, Content: documents, Line: 1})
	})
}

// sectionReader gathers a section's objects and problems.
type sectionReader struct {
	yamlfile.Section
	namespace string
	outline   func() *yamlfile.Outline

	found file
	used  yamlfile.Usage
	err   error
}

func readSection(s yamlfile.Section, namespace string) *sectionReader {
	r := &sectionReader{Section: s, namespace: namespace, outline: lazyOutline(s)}
	var documents []*yaml.Node
	documents, r.err = s.Parse(&r.used)
	for i, document := range documents {
		r.read(document, check.Item("", i), schema.GroupVersionKind{})
	}
	return r
}

// read takes a document or an item of a List, and its path in the outline. The
// implied kind stands in for one that is not written.
func (r *sectionReader) read(node *yaml.Node, path string, implied schema.GroupVersionKind) {
	if r.used.Check() != nil {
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
	items, count := yamlfile.FieldNamed(node, "items")
	if itemKind, ok := strings.CutSuffix(gvk.Kind, "List"); ok && (count > 0 || itemKind == "") {
		switch {
		case count > 1:
			r.skip(node, &refusal{Field: "items", Message: yamlfile.RepeatedMessage, Reason: model.UnreadableField})
		case yamlfile.IsNull(items):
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
	located := model.Located{Object: object, ClusterID: object.GetAnnotations()[clusterAnnotation]}
	key, err := model.KeyOf(located)
	if err != nil {
		r.skip(node, &refusal{Field: "metadata", Message: err.Error()})
		return
	}
	outline, linesBefore := r.outline, r.LinesBefore
	located.Origin = &model.Origin{
		File:      r.File,
		Line:      linesBefore + node.Line,
		FieldLine: func(field string) int { return linesBefore + outline().LineOf(check.Path(path, field)) },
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
		if !yamlfile.IsNull(item) {
			r.read(item, check.Item(path, i), implied)
		}
	}
}

func (r *sectionReader) skip(node *yaml.Node, why *refusal) {
	r.used.AddProblem(why.Field, why.Message)
	written := yamlfile.OutlineOf(node)
	r.found.problems = append(r.found.problems, model.Problem{
		Field: why.Field, File: r.File, Line: r.LinesBefore + written.LineOf(why.Field),
		Reason: cmp.Or(why.Reason, model.InvalidValue), Effect: model.Ignored, Message: why.Message,
	})
}
