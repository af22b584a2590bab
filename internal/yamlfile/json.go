package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// parseJSON returns JSON values as YAML nodes. The YAML library cannot: it refuses
// values in a row, and escapes such as \/ and surrogate pairs.
func parseJSON(text []byte) ([]*yaml.Node, *syntaxFault) {
	if !utf8.Valid(text) { // encoding/json would replace the bytes in silence
		return parseYAML(text)
	}
	reader := jsonReader{rest: text, line: 1}
	if json.Valid(text) { // one value, as is usual, needs no decoder
		return []*yaml.Node{reader.value()}, nil
	}
	values := json.NewDecoder(bytes.NewReader(text))
	var roots []*yaml.Node
	for {
		start := values.InputOffset()
		if err := values.Decode(new(json.RawMessage)); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, jsonFault(text, int(start))
		}
		reader.rest = text[start:values.InputOffset()]
		roots = append(roots, reader.value())
	}
}

// jsonFault explains why no value starts at an offset. A decoder's own offsets leave
// out some of the space between values, so the text is checked again.
func jsonFault(text []byte, start int) *syntaxFault {
	text = bytes.TrimRight(text, whitespace)
	err := json.Unmarshal(text[start:], new(json.RawMessage))
	if syntaxErr, ok := errors.AsType[*json.SyntaxError](err); ok {
		text = text[:start+max(int(syntaxErr.Offset)-1, 0)]
	}
	return &syntaxFault{lineAt(text, len(text)), fmt.Errorf("invalid JSON: %w", err)}
}

// jsonReader turns text that is known to be valid JSON into nodes, several times
// faster than [json.Decoder.Token] would.
type jsonReader struct {
	rest []byte
	line int
}

// peek moves to the next value or closing bracket, and returns its first byte.
func (r *jsonReader) peek() byte {
	for ; ; r.rest = r.rest[1:] {
		switch r.rest[0] {
		case '\n':
			r.line++
		case ' ', '\t', '\r', ',', ':':
		default:
			return r.rest[0]
		}
	}
}

func (r *jsonReader) take(n int) []byte {
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *jsonReader) value() *yaml.Node {
	first := r.peek()
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch first {
	case '{':
		node.Kind, node.Content = yaml.MappingNode, r.valuesUntil('}')
	case '[':
		node.Kind, node.Content = yaml.SequenceNode, r.valuesUntil(']')
	case '"':
		node.Tag, node.Value, node.Style = stringTag, r.quoted(), yaml.DoubleQuotedStyle
	default: // YAML reads a number, true, false and null as JSON does
		length := len(r.rest) - len(bytes.TrimLeft(r.rest, "0123456789+-.Eaeflnrstu"))
		node.Value = string(r.take(length))
		node.Tag = node.ShortTag()
	}
	return node
}

func (r *jsonReader) valuesUntil(closer byte) []*yaml.Node {
	r.take(1)
	var values []*yaml.Node
	for r.peek() != closer {
		values = append(values, r.value())
	}
	r.take(1)
	return values
}

func (r *jsonReader) quoted() string {
	end, escaped := 1, false
	for ; r.rest[end] != '"'; end++ {
		if r.rest[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	literal := r.take(end + 1)
	if !escaped {
		return string(literal[1:end])
	}
	var text string
	_ = json.Unmarshal(literal, &text) // it is valid
	return text
}
