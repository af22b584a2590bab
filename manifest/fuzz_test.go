package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"gopkg.in/yaml.v3"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
)

const virtualServiceSpec = `{"hosts": ["a"], "http": [{"timeout": "500ms", "match": [{"headers": {"a": {"exact": "b"}}}], "route": [{"weight": 1, "destination": {"host": "a"}}, null]}]}`

func FuzzParseFile(f *testing.F) {
	for _, seed := range []string{
		webYAML + "---\n" + shopYAML, shopJSON + webJSON, routeHeader + "spec: {rules: [&r {filtres: []}, {<<: *r}, ~]}",
		"apiVersion: v1\nkind: List\nitems:\n" + asItem(webYAML), "apiVersion: a/v1\nkind: B\nmetadata: {name: c}\nd: [1, .nan, !e f]",
		"apiVersion: networking.istio.io/v1\nkind: VirtualService\nmetadata: {name: a}\nspec: " + virtualServiceSpec,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		parsed, err := parseFile("in.yaml", data, "default")
		if err != nil {
			if located, ok := errors.AsType[*Error](err); !ok || located.File != "in.yaml" || located.Line > len(data)+1 {
				t.Fatalf("error = %#v, want an *Error with a place in the file", err)
			}
			return
		}
		if _, err := new(merged).replace([]*file{parsed}); err != nil {
			t.Fatalf("the set refuses an object: %v", err)
		}
		for _, object := range parsed.objects {
			if typed, ok := object.Object.(runtime.Object); ok && !cmp.Equal(typed.DeepCopyObject(), typed) {
				t.Errorf("%s differs from its copy", object.key)
			}
			for _, unread := range object.Origin.Unread {
				if unread.Field == "" || object.Origin.FieldLine(unread.Field) < 1 {
					t.Errorf("%v has no place", unread)
				}
			}
		}
	})
}

// FuzzParseJSON holds our reader against the standard one.
func FuzzParseJSON(f *testing.F) {
	for _, seed := range []string{webJSON, shopJSON + "\n" + shopJSON, `[1e3,-0.5,true,null,"\"\\\u0041",{},[]] 1 2`, `{"a":1,"a":2}`, "{\"a\":\n[1,"} {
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
	case node.Style != 0 || node.Tag == boolTag || isNull(node):
		return unstructuredOf(node)
	}
	return json.Number(node.Value)
}

// FuzzLoadOptions wants valid options, or else errors that each have a place.
func FuzzLoadOptions(f *testing.F) {
	page, err := os.ReadFile("../docs/options.md")
	if err != nil {
		f.Fatal(err)
	}
	_, rest, _ := bytes.Cut(page, []byte("```yaml"))
	example, _, _ := bytes.Cut(rest, []byte("```"))
	f.Add(example)
	f.Add([]byte(`{"listeners": {"address": "::1", "portMap": {"80": 8080}}}`))
	f.Add([]byte("clusterDomain: &a b\nbackends: {discovery: *a, <<: {resolve: [{}]}}\n"))
	path := filepath.Join(f.TempDir(), "options.yaml")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		options, err := LoadOptions(path)
		if located, ok := errors.AsType[*Error](err); err != nil && (!ok || located.File != path || !reflect.ValueOf(options).IsZero()) {
			t.Fatalf("got %+v and %#v, want no options and an *Error with the file", options, err)
		}
		if err := options.Validate(); err != nil {
			t.Fatalf("the options are invalid: %v", err)
		}
	})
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
		var d decoder
		if err := d.decodeProto(roots[0], fromFile); err != nil {
			t.Fatal(err)
		}
		faults := check.FaultsOf(kind.DecodeProto(spec, fromCluster))
		if len(d.unread) == 0 && (len(faults) > 0 || !proto.Equal(fromFile, fromCluster)) {
			t.Errorf("a file gives %v, but a cluster %v and %v", fromFile, fromCluster, faults)
		}
	})
}
