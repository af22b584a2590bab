package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

const (
	yamlIndent = 2
	// maxSimpleKey is the longest key that the YAML library writes without a "? ".
	maxSimpleKey = 128
)

// YAML returns a value's JSON form as block-style YAML, with its fields in order.
func YAML[T any](value T) ([]byte, error) {
	compact, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	w := yamlWriter{rest: compact, text: make([]byte, 0, 2*len(compact)), spellings: map[string][]byte{}}
	w.value(0)
	return w.text, w.err
}

// yamlWriter lays out compact, valid JSON as the YAML library would, at a small part of
// the cost of its nodes and events. The library still spells each string that needs care.
type yamlWriter struct {
	rest []byte
	text []byte
	// spellings are the library's, by JSON literal.
	spellings map[string][]byte
	err       error
}

// value writes the next value, and ends its line. It starts where text ends, and
// its further lines at a column.
func (w *yamlWriter) value(column int) {
	switch {
	case w.atBlock():
		w.block(column)
	case w.rest[0] == '"':
		w.writeLines(w.spell(w.takeString()), column)
	case w.rest[0] == '{' || w.rest[0] == '[':
		w.writeLines(w.take(len("{}")), column)
	default:
		w.writeLines(w.take(len(w.rest)-len(bytes.TrimLeft(w.rest, "0123456789+-.Eaeflnrstu"))), column)
	}
}

// atBlock reports whether the next value is a mapping or list that is not empty.
func (w *yamlWriter) atBlock() bool {
	return w.rest[0] == '{' && w.rest[1] != '}' || w.rest[0] == '[' && w.rest[1] != ']'
}

func (w *yamlWriter) block(column int) {
	isList := w.take(1)[0] == '['
	for {
		if isList {
			w.text = append(w.text, "- "...)
			w.value(column + yamlIndent)
		} else {
			w.field(column)
		}
		if w.take(1)[0] != ',' {
			return
		}
		w.indent(column)
	}
}

func (w *yamlWriter) field(column int) {
	key := w.takeString()
	w.take(len(":"))
	switch {
	case !isSimpleKey(key):
		w.text = append(w.text, "? "...)
		w.writeLines(w.spell(key), column+yamlIndent)
		w.indent(column)
		w.text = append(w.text, ": "...)
	case w.atBlock():
		w.text = append(append(w.text, w.spell(key)...), ":\n"...)
		w.indent(column + yamlIndent)
	default:
		w.text = append(append(w.text, w.spell(key)...), ": "...)
	}
	w.value(column + yamlIndent)
}

// writeLines takes a scalar whose further lines, if any, are indented once.
func (w *yamlWriter) writeLines(scalar []byte, column int) {
	for isFirst, more := true, true; more; isFirst = false {
		var line []byte
		if line, scalar, more = bytes.Cut(scalar, []byte("\n")); !isFirst && len(line) > 0 {
			w.indent(column - yamlIndent)
		}
		w.text = append(append(w.text, line...), '\n')
	}
}

func (w *yamlWriter) indent(columns int) {
	for range columns {
		w.text = append(w.text, ' ')
	}
}

func (w *yamlWriter) take(n int) []byte {
	taken := w.rest[:n]
	w.rest = w.rest[n:]
	return taken
}

// takeString returns a JSON literal, with its quotes.
func (w *yamlWriter) takeString() []byte {
	end := 1
	for ; w.rest[end] != '"'; end++ {
		if w.rest[end] == '\\' {
			end++
		}
	}
	return w.take(end + 1)
}

// spell returns the YAML for a JSON string.
func (w *yamlWriter) spell(literal []byte) []byte {
	if text := literal[1 : len(literal)-1]; isPlain(text) {
		return text
	}
	spelling, known := w.spellings[string(literal)]
	if !known {
		var err error
		spelling, err = librarySpelling(unquote(literal))
		w.spellings[string(literal)], w.err = spelling, cmp.Or(w.err, err)
	}
	return spelling
}

func unquote(literal []byte) (text string) {
	_ = json.Unmarshal(literal, &text) // it is valid
	return text
}

func isSimpleKey(literal []byte) bool {
	if !bytes.ContainsRune(literal, '\\') {
		return len(literal)-len(`""`) <= maxSimpleKey
	}
	key := unquote(literal)
	return len(key) <= maxSimpleKey && !strings.ContainsAny(key, "\r\n\u2028\u2029")
}

// isPlain knows the usual names, paths and addresses, which are sure to need no quotes.
func isPlain(text []byte) bool {
	if len(text) == 0 || text[len(text)-1] == ':' {
		return false
	}
	for _, b := range text {
		if !isLetter(b) && !isDigit(b) && strings.IndexByte("_-./|:~", b) < 0 {
			return false
		}
	}
	if isDigit(text[0]) { // no number or time has so many dots
		return bytes.Count(text, []byte(".")) > 1
	}
	return text[0] == '/' || isLetter(text[0]) && !isAnyOf(text, "true", "false", "null") && !isOldBoolean(text)
}

func isLetter(b byte) bool { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }

// isOldBoolean knows the words that YAML 1.1 readers, Envoy's among them, take for booleans.
func isOldBoolean(text []byte) bool { return isAnyOf(text, "y", "n", "yes", "no", "on", "off") }

func isAnyOf(text []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return len(word) == len(text) && strings.EqualFold(word, string(text)) })
}

// isGarbledUnquoted knows the texts that would not be read back as the library writes them.
func isGarbledUnquoted(text string) bool {
	return text == "<<" || strings.IndexAny(text, "\t\n") == 0 || strings.ContainsAny(text, "\u2028\u2029")
}

func librarySpelling(text string) ([]byte, error) {
	node := yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if isOldBoolean([]byte(text)) || isGarbledUnquoted(text) {
		node.Style = yaml.DoubleQuotedStyle
	}
	var spelling bytes.Buffer
	encoder := yaml.NewEncoder(&spelling)
	encoder.SetIndent(yamlIndent)
	err := cmp.Or(encoder.Encode(&node), encoder.Close())
	return bytes.TrimSuffix(spelling.Bytes(), []byte("\n")), err
}
