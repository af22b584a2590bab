package yamlfile

import (
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// Outline holds the lines of a value's parts, in a fraction of the room of its nodes.
type Outline struct {
	name string
	line int
	// parts are a list's items in order, or a mapping's fields sorted by name.
	parts []Outline
}

// OutlineOf returns that of a node.
func OutlineOf(node *yaml.Node) *Outline { return new(outlineOf(node, "", node.Line)) }

func outlineOf(node *yaml.Node, name string, line int) Outline {
	o := Outline{name: name, line: line}
	switch node.Kind {
	case yaml.SequenceNode:
		o.parts = make([]Outline, len(node.Content))
		for i, item := range node.Content {
			o.parts[i] = outlineOf(item, "", item.Line)
		}
	case yaml.MappingNode:
		o.parts = make([]Outline, 0, len(node.Content)/2)
		for key, value := range fieldsOf(node) {
			o.parts = append(o.parts, outlineOf(value, key.Value, key.Line))
		}
		slices.Reverse(o.parts) // so that a repeated field is found at its last line
		slices.SortStableFunc(o.parts, func(a, b Outline) int { return strings.Compare(a.name, b.name) })
	}
	return o
}

// LineOf returns the line of the field at a path, or of its nearest written parent.
func (o *Outline) LineOf(path string) int {
	for path != "" {
		part, rest := o.descend(path)
		if part == nil {
			break
		}
		o, path = part, strings.TrimPrefix(rest, ".")
	}
	return o.line
}

// descend returns the part that a path starts with, if any, and the rest of the path.
func (o *Outline) descend(path string) (*Outline, string) {
	if bracketed, ok := strings.CutPrefix(path, "["); ok {
		index, rest, _ := strings.Cut(bracketed, "]")
		if i, err := strconv.Atoi(index); err == nil && 0 <= i && i < len(o.parts) && o.parts[i].name == "" {
			return &o.parts[i], rest
		}
		return o.field(index), rest
	}
	// Names such as "tls.crt" hold dots, so the longest one that fits is meant.
	for end := len(path); end > 0; end = strings.LastIndexAny(path[:end], ".[") {
		if part := o.field(path[:end]); part != nil {
			return part, path[end:]
		}
	}
	return nil, ""
}

func (o *Outline) field(name string) *Outline {
	i, found := slices.BinarySearchFunc(o.parts, name, func(part Outline, name string) int { return strings.Compare(part.name, name) })
	if !found {
		return nil
	}
	return &o.parts[i]
}
