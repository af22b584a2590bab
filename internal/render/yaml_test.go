package render

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"gopkg.in/yaml.v3"
)

// byLibrary is [YAML] by the library alone.
func byLibrary(compact []byte) ([]byte, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(compact, &document); err != nil {
		return nil, err
	}
	useBlockStyle(&document)
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(yamlIndent)
	err := encoder.Encode(&document)
	return text.Bytes(), err
}

func useBlockStyle(node *yaml.Node) {
	if !isOldBoolean([]byte(node.Value)) {
		node.Style = 0
	}
	for _, child := range node.Content {
		useBlockStyle(child)
	}
}

// FuzzYAML puts a text in every place that one can have.
func FuzzYAML(f *testing.F) {
	for _, seed := range []string{
		"", "a", "outbound|80||a.b", "10.0.0.1", "1.5", "1e3", "0x1F", "10s", "2026-01-01", "1:30", "/a", "a:", "a: b", "a #b", "*.a", "@type", "-", "---", "~",
		"<<", "=", "No", "y", "NULL", "True", "tRue", " a", "a ", `"a" 'b' \`, "é😀", "a\nb", "a\n\n b\n", " a\nb\n\n", "\n", "a\r\nb", "\ta\nb", "a\x7f", "a\u0085b", "a\u2028b",
		strings.Repeat("k", maxSimpleKey), strings.Repeat("k", maxSimpleKey+1), strings.Repeat("<", maxSimpleKey), strings.Repeat("long ", 300),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		type mapping = map[string]any
		others := []any{1.5, true, nil, mapping{}, []any{}}
		value := []any{text, []any{[]any{text, text}, others}, mapping{text: text}, mapping{text: others}, mapping{"a": mapping{text: mapping{"b": text, "c": text}}}}
		got, err := YAML(value)
		if err != nil {
			t.Fatal(err)
		}
		var read []any
		if err := yaml.Unmarshal(got, &read); err != nil || !cmp.Equal(value, read) {
			t.Fatalf("%q is read back as %q, %v, from\n%s", text, read, err, got)
		}
		compact, _ := json.Marshal(value)
		want, err := byLibrary(compact)
		if err != nil || isGarbledUnquoted(text) || strings.Contains(text, "\u0085") { // it refuses some control characters, and folds that one
			return
		}
		if diff := cmp.Diff(string(want), string(got)); diff != "" {
			t.Errorf("%q (-library +ours):\n%s", text, diff)
		}
	})
}
