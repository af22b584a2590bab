package yamlfile

import (
	"iter"
	"math"
	"strconv"

	"gopkg.in/yaml.v3"
)

const (
	nullTag      = "!!null"
	boolTag      = "!!bool"
	intTag       = "!!int"
	floatTag     = "!!float"
	stringTag    = "!!str"
	timestampTag = "!!timestamp"
	binaryTag    = "!!binary"
	mergeTag     = "!!merge"
)

// fieldsOf yields a mapping's keys and values. Any other node has none.
func fieldsOf(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if node.Kind != yaml.MappingNode {
			return
		}
		for i := 0; i+1 < len(node.Content); i += 2 {
			if !yield(node.Content[i], node.Content[i+1]) {
				return
			}
		}
	}
}

// FieldNamed returns the last value of a mapping's field, and how often it is written.
func FieldNamed(mapping *yaml.Node, name string) (last *yaml.Node, count int) {
	for key, value := range fieldsOf(mapping) {
		if key.Value == name {
			last = value
			count++
		}
	}
	return last, count
}

// IsNull also holds for no node.
func IsNull(node *yaml.Node) bool { return node == nil || node.Tag == nullTag }

// isText counts a date as text, as Kubernetes does.
func isText(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && (node.Tag == stringTag || node.Tag == timestampTag || node.Tag == mergeTag)
}

func isNumber(node *yaml.Node) bool { return node.Tag == intTag || node.Tag == floatTag }

// boolOf also takes an unquoted yes, no, on or off, as kubectl does.
func boolOf(node *yaml.Node) (value, ok bool) {
	if node.Tag != boolTag && (node.Tag != stringTag || node.Style != 0) {
		return false, false
	}
	ok = node.Decode(&value) == nil
	return value, ok
}

// floatOf takes only the finite numbers, which are those that JSON has.
func floatOf(node *yaml.Node) (value float64, ok bool) {
	ok = isNumber(node) && node.Decode(&value) == nil && !math.IsInf(value, 0) && !math.IsNaN(value)
	return value, ok
}

// intOf also takes a whole number that is written like 80.0 or 1e3.
func intOf(node *yaml.Node) (value int64, ok bool) {
	if node.Tag == intTag {
		if value, err := strconv.ParseInt(node.Value, 0, 64); err == nil {
			return value, true
		}
	}
	const maxExact = 1 << 53
	number, ok := floatOf(node)
	return int64(number), ok && number == math.Trunc(number) && math.Abs(number) <= maxExact
}

// unstructuredOf returns a node in the Go types that unstructured objects allow.
func unstructuredOf(node *yaml.Node) any {
	switch {
	case node.Kind == yaml.MappingNode:
		return UnstructuredFields(node)
	case node.Kind == yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			items[i] = unstructuredOf(item)
		}
		return items
	case IsNull(node):
		return nil
	case isText(node):
		return node.Value
	}
	if value, ok := intOf(node); ok {
		return value
	}
	if value, ok := floatOf(node); ok {
		return value
	}
	if value, ok := boolOf(node); ok {
		return value
	}
	return node.Value
}

// UnstructuredFields returns a mapping as the content of an unstructured object.
func UnstructuredFields(mapping *yaml.Node) map[string]any {
	fields := make(map[string]any, len(mapping.Content)/2)
	for key, value := range fieldsOf(mapping) {
		if !IsNull(value) {
			fields[key.Value] = unstructuredOf(value)
		}
	}
	return fields
}

// TextField is [FieldNamed] for a field that should be text. Any other value gives "".
func TextField(mapping *yaml.Node, name string) (text string, count int) {
	value, count := FieldNamed(mapping, name)
	if value == nil || !isText(value) {
		return "", count
	}
	return value.Value, count
}
