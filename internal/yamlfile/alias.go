package yamlfile

import (
	"cmp"
	"errors"

	"gopkg.in/yaml.v3"
)

var errBadMerge = errors.New("invalid YAML: << must be followed by a mapping or a list of mappings")

// expander carries out the aliases and merge keys of some documents, and enforces the
// limits that make it safe to walk the result.
type expander struct{ *Usage }

// expand returns what a node stands for, changing it in place. The alias is the
// outermost one that led to the node, if any.
func (e expander) expand(node *yaml.Node, depth int, alias *yaml.Node) (*yaml.Node, *syntaxFault) {
	if node.Kind == yaml.AliasNode {
		node, alias = node.Alias, cmp.Or(alias, node)
	}
	if depth > maxDepth {
		return nil, &syntaxFault{cmp.Or(alias, node).Line, errTooDeep}
	}
	if alias != nil {
		if fault := e.count(1+len(node.Value)/bytesPerValue, alias); fault != nil {
			return nil, fault
		}
	}
	merges := false
	for i, child := range node.Content {
		child, fault := e.expand(child, depth+1, alias)
		if fault != nil {
			return nil, fault
		}
		if node.Kind == yaml.MappingNode && i%2 == 0 && len(child.Value) > maxKeySize { // each problem below it would repeat it
			return nil, &syntaxFault{child.Line, errKeyTooLong}
		}
		node.Content[i] = child
		merges = merges || child.Tag == mergeTag
	}
	if merges && node.Kind == yaml.MappingNode {
		if fault := applyMerges(node); fault != nil {
			return nil, fault
		}
		return node, e.count(len(node.Content)/2, node) // merges within merges copy fields with no alias
	}
	return node, nil
}

func (e expander) count(values int, at *yaml.Node) *syntaxFault {
	if e.aliasedValues += values; e.aliasedValues > maxAliasedValues {
		return &syntaxFault{at.Line, errTooManyAliases}
	}
	return nil
}

// applyMerges replaces a mapping's merge keys with the fields that they bring. Its
// own fields win, wherever they stand, and then those of earlier sources.
func applyMerges(mapping *yaml.Node) *syntaxFault {
	own := &yaml.Node{Kind: yaml.MappingNode}
	sources := []*yaml.Node{own}
	for key, value := range fieldsOf(mapping) {
		if key.Tag != mergeTag {
			own.Content = append(own.Content, key, value)
			continue
		}
		merged := []*yaml.Node{value}
		if value.Kind == yaml.SequenceNode {
			merged = value.Content
		}
		for _, source := range merged {
			if source.Kind != yaml.MappingNode {
				return &syntaxFault{key.Line, errBadMerge}
			}
		}
		sources = append(sources, merged...)
	}
	var content []*yaml.Node
	firstSource := map[string]int{}
	for i, source := range sources {
		for key, value := range fieldsOf(source) {
			// A field that one source repeats stays repeated, to be reported.
			if first, taken := firstSource[key.Value]; !taken || first == i {
				firstSource[key.Value] = i
				content = append(content, key, value)
			}
		}
	}
	mapping.Content = content
	return nil
}
