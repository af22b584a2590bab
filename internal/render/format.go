package render

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"gopkg.in/yaml.v3"
)

// Message returns a message as JSON, with the field names of Envoy's documentation.
// Its whitespace is unstable until it has been through [JSON] or [YAML].
func Message(message proto.Message) (json.RawMessage, error) {
	return protojson.MarshalOptions{UseProtoNames: true}.Marshal(message)
}

// JSON returns a value as indented JSON, ending in a line break.
func JSON[T any](value T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return text.Bytes(), err
}

// YAML returns a value's JSON form as block-style YAML, with its fields in order.
func YAML[T any](value T) ([]byte, error) {
	compact, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(compact, &document); err != nil {
		return nil, err
	}
	useBlockStyle(&document)
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(&document); err != nil {
		return nil, err
	}
	err = encoder.Close()
	return text.Bytes(), err
}

func useBlockStyle(node *yaml.Node) {
	// YAML 1.1 readers, Envoy's among them, take these words for booleans.
	if !slices.Contains([]string{"y", "n", "yes", "no", "on", "off"}, strings.ToLower(node.Value)) {
		node.Style = 0
	}
	for _, child := range node.Content {
		useBlockStyle(child)
	}
}
