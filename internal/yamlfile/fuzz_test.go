package yamlfile

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"
	"gopkg.in/yaml.v3"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
)

const virtualServiceSpec = `{"hosts": ["a"], "http": [{"timeout": "500ms", "match": [{"headers": {"a": {"exact": "b"}}}], "route": [{"weight": 1, "destination": {"host": "a"}}, null]}]}`

// FuzzParseJSON holds our reader against the standard one.
func FuzzParseJSON(f *testing.F) {
	for _, seed := range []string{virtualServiceSpec, "{}\n{\"a\": \"\\/\\ud83d\\ude00\"}", `[1e3,-0.5,true,null,"\"\\\u0041",{},[]] 1 2`, `{"a":1,"a":2}`, "{\"a\":\n[1,"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if !utf8.Valid(text) {
			return
		}
		var want []any
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		var err error
		for err == nil && len(bytes.Trim(text[decoder.InputOffset():], whitespace)) > 0 {
			want = append(want, nil)
			err = decoder.Decode(&want[len(want)-1])
		}
		roots, fault := parseJSON(text)
		if (fault != nil) != (err != nil) || fault != nil && fault.line > lineAt(text, len(text)) {
			t.Fatalf("fault = %v, but encoding/json gives %v", fault, err)
		}
		var got []any
		for _, root := range roots {
			got = append(got, jsonOf(root))
		}
		if fault == nil && !reflect.DeepEqual(want, got) {
			t.Errorf("got %#v, want %#v", got, want)
		}
	})
}

func jsonOf(node *yaml.Node) any {
	switch {
	case node.Kind == yaml.MappingNode:
		fields := map[string]any{}
		for key, value := range fieldsOf(node) {
			fields[key.Value] = jsonOf(value)
		}
		return fields
	case node.Kind == yaml.SequenceNode:
		items := []any{}
		for _, item := range node.Content {
			items = append(items, jsonOf(item))
		}
		return items
	case node.Style != 0 || node.Tag == boolTag || IsNull(node):
		return unstructuredOf(node)
	}
	return json.Number(node.Value)
}

// FuzzProtoSpec wants a spec to be the same from a file as from a cluster.
func FuzzProtoSpec(f *testing.F) {
	f.Add([]byte(virtualServiceSpec))
	f.Add([]byte(`{"http": [{"retries": {"attempts": "x", "per_try_timeout": "1h"}, "redirect": {"port": 1, "derivePort": "FROM_REQUEST_PORT"}, "mirorr": 1}]}`))
	f.Fuzz(func(t *testing.T, spec []byte) {
		var fields map[string]any
		if json.Unmarshal(spec, &fields) != nil || fields == nil {
			return
		}
		spec, _ = json.Marshal(fields) // with no field twice, and one way to write each number
		roots, _ := parseJSON(spec)
		fromFile, fromCluster := new(api.VirtualService).NewSpec(), new(api.VirtualService).NewSpec()
		var d Decoder
		if err := d.decodeProto(roots[0], fromFile); err != nil {
			t.Fatal(err)
		}
		faults := check.FaultsOf(kind.DecodeProto(spec, fromCluster))
		if len(d.Unread) == 0 && (len(faults) > 0 || !proto.Equal(fromFile, fromCluster)) {
			t.Errorf("a file gives %v, but a cluster %v and %v", fromFile, fromCluster, faults)
		}
	})
}
