package yamlfile

import (
	"encoding/json"
	"reflect"

	"google.golang.org/protobuf/proto"
	"gopkg.in/yaml.v3"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
)

// decodeProto fills a message by way of JSON, in which a repeated field would not show.
func (d *Decoder) decodeProto(node *yaml.Node, into proto.Message) error {
	if node.Kind != yaml.MappingNode {
		return mismatch("a mapping", node)
	}
	encoded, err := json.Marshal(d.withoutRepeats(node))
	if err != nil {
		return errOtherForm
	}
	if len(encoded) > maxProtoSize {
		return errProtoTooLarge
	}
	for _, fault := range check.FaultsOf(kind.DecodeProto(encoded, into)) {
		d.enter(step{name: fault.Field})
		d.report(fault.Message)
		d.leave()
	}
	return nil
}

// decodeFreeForm fills a field that may hold any JSON.
func (d *Decoder) decodeFreeForm(node *yaml.Node, out reflect.Value) error {
	encoded, err := json.Marshal(d.withoutRepeats(node))
	if err != nil {
		return errOtherForm
	}
	out.SetBytes(encoded)
	return nil
}

// withoutRepeats is unstructuredOf, but reports and leaves out what is written twice.
func (d *Decoder) withoutRepeats(node *yaml.Node) any {
	switch node.Kind {
	case yaml.MappingNode:
		fields := map[string]any{}
		_ = d.eachField(node, func(key, value *yaml.Node) { fields[key.Value] = d.withoutRepeats(value) }) // it is a mapping
		return fields
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, item := range node.Content {
			d.enter(step{index: i, isItem: true})
			items[i] = d.withoutRepeats(item)
			d.leave()
		}
		return items
	}
	return unstructuredOf(node)
}
