package manifest

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime"
)

func FuzzParseFile(f *testing.F) {
	for _, seed := range []string{
		webYAML + "---\n" + shopYAML, shopJSON + webJSON, routeHeader + "spec: {rules: [&r {filtres: []}, {<<: *r}, ~]}",
		"apiVersion: v1\nkind: List\nitems:\n" + asItem(webYAML), "apiVersion: a/v1\nkind: B\nmetadata: {name: c}\nd: [1, .nan, !e f]",
		"apiVersion: networking.istio.io/v1\nkind: VirtualService\nmetadata: {name: a}\nspec: {hosts: [a], http: [{timeout: 1s, route: [{weight: 1}]}]}",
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
