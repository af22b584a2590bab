package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// parseJSON returns JSON values as YAML nodes. The YAML library cannot: it refuses
// values in a row, and escapes such as \/ and surrogate pairs.
func parseJSON(text []byte) ([]*yaml.Node, *syntaxFault) {
	if !utf8.Valid(text) { // encoding/json would replace the bytes in silence
		return parseYAML(text)
	}
	p := jsonParser{text: text, line: 1, tokens: json.NewDecoder(bytes.NewReader(text))}
	p.tokens.UseNumber()
	var roots []*yaml.Node
	for len(bytes.TrimLeft(text[p.offset:], whitespace)) > 0 {
		root, err := p.value(0)
		if errors.Is(err, errTooDeep) {
			return nil, &syntaxFault{p.line, err}
		} else if err != nil {
			return nil, p.fault(err)
		}
		roots = append(roots, root)
	}
	return roots, nil
}

type jsonParser struct {
	text   []byte
	tokens *json.Decoder
	// offset and line are those of the last token's end.
	offset, line int
}

func (p *jsonParser) next() (json.Token, error) {
	token, err := p.tokens.Token()
	end := int(p.tokens.InputOffset())
	p.line += bytes.Count(p.text[p.offset:end], []byte("\n"))
	p.offset = end
	return token, err
}

func (p *jsonParser) value(depth int) (*yaml.Node, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	token, err := p.next()
	if err != nil {
		return nil, err
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: nullTag, Line: p.line}
	switch token := token.(type) {
	case string:
		node.Tag, node.Value, node.Style = stringTag, token, yaml.DoubleQuotedStyle
	case bool:
		node.Tag, node.Value = boolTag, strconv.FormatBool(token)
	case json.Number:
		node.Tag, node.Value = floatTag, token.String()
		if !strings.ContainsAny(node.Value, ".eE") {
			node.Tag = intTag
		}
	case json.Delim:
		node.Kind, node.Tag = yaml.SequenceNode, "!!seq"
		if token == '{' {
			node.Kind, node.Tag = yaml.MappingNode, "!!map"
		}
		for p.tokens.More() || node.Kind == yaml.MappingNode && len(node.Content)%2 == 1 {
			child, err := p.value(depth + 1)
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, child)
		}
		_, err = p.next()
	}
	return node, err
}

// fault places an error of the decoder, which stops at the start of the bad token.
func (p *jsonParser) fault(err error) *syntaxFault {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		lastLine := 1 + bytes.Count(bytes.TrimRight(p.text, whitespace), []byte("\n"))
		return &syntaxFault{lastLine, errors.New("invalid JSON: it ends inside a value")}
	}
	rest := p.text[p.offset:]
	gap := rest[:len(rest)-len(bytes.TrimLeft(rest, whitespace))]
	return &syntaxFault{p.line + bytes.Count(gap, []byte("\n")), fmt.Errorf("invalid JSON: %w", err)}
}
