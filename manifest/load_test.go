package manifest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// enterFolder makes a new folder with the given files and symbolic links the current one.
func enterFolder(t *testing.T, files, links map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	for path, target := range links {
		if err := os.Symlink(target, path); err != nil {
			t.Fatal(err)
		}
	}
}

func TestLoad(t *testing.T) {
	tests := []struct {
		name         string
		files, links map[string]string
		paths        []string
		wantFiles    map[string]string
		wantProblems []string
	}{
		{
			name: "folder with other files",
			files: map[string]string{
				"a/web.YML": webYAML, "shop.json": shopJSON, "README.md": "a: b: c", ".git/x.yaml": "a: b: c", "values.yaml": "# x\nreplicas: 2",
			},
			links:        map[string]string{"dangling": "nowhere"},
			paths:        []string{"."},
			wantFiles:    map[string]string{"Service/team/web": "a/web.YML", "Namespace/shop": "shop.json"},
			wantProblems: []string{"values.yaml:2: not a Kubernetes object: it has no apiVersion and kind (ignored)"},
		},
		{
			name:      "mounted ConfigMap",
			files:     map[string]string{"m/..2024_01_02/web.yaml": webYAML},
			links:     map[string]string{"m/..data": "..2024_01_02", "m/web.yaml": "..data/web.yaml"},
			paths:     []string{"m"},
			wantFiles: map[string]string{"Service/team/web": "m/web.yaml"},
		},
		{
			name:      "linked folder with a loop",
			files:     map[string]string{"a/shop.yaml": shopYAML, "b/web.yaml": webYAML},
			links:     map[string]string{"a/link": "../b", "b/back": "../a"},
			paths:     []string{"a"},
			wantFiles: map[string]string{"Service/team/web": "a/link/web.yaml", "Namespace/shop": "a/shop.yaml"},
		},
		{
			name:      "the last with a key wins",
			files:     map[string]string{"z.txt": shopYAML, "d/a.yaml": "---\n" + shopYAML, "d/b.yaml": "\n\n" + shopYAML},
			paths:     []string{"z.txt", "d"},
			wantFiles: map[string]string{"Namespace/shop": "d/b.yaml"},
			wantProblems: []string{
				"z.txt:1: Namespace/shop: is defined again at d/b.yaml:3, which replaces this one; remove or rename one of them (ignored)",
				"d/a.yaml:2: Namespace/shop: is defined again at d/b.yaml:3, which replaces this one; remove or rename one of them (ignored)",
			},
		},
		{
			name:      "standard input and empty files",
			files:     map[string]string{"empty.yaml": "# nothing\n", "list.yaml": "apiVersion: v1\nkind: List\nitems: []"},
			paths:     []string{"empty.yaml", "-", "list.yaml"},
			wantFiles: map[string]string{"Service/b/a": "<stdin>"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			enterFolder(t, test.files, test.links)
			loader := Loader{Namespace: "team", Stdin: strings.NewReader(serviceHeader)}
			set, problems, err := loader.Load(test.paths...)
			if err != nil {
				t.Fatal(err)
			}
			files := map[string]string{}
			for key, object := range set.All() {
				files[key.String()] = filepath.ToSlash(object.Origin.File)
			}
			if diff := cmp.Diff(test.wantFiles, files); diff != "" {
				t.Errorf("files by key (-want +got):\n%s", diff)
			}
			var lines []string
			for _, problem := range problems {
				lines = append(lines, problem.String())
			}
			if diff := cmp.Diff(test.wantProblems, lines); diff != "" {
				t.Errorf("problems (-want +got):\n%s", diff)
			}
		})
	}
}

type endlessReader struct{}

func (endlessReader) Read(p []byte) (int, error) { return len(p), nil }

func TestLoadErrors(t *testing.T) {
	enterFolder(t, map[string]string{"values.yaml": "\nreplicas: 2", "d/bad.yaml": "a: 1\nb: c: d"}, nil)
	tests := []struct {
		name       string
		loader     Loader
		path, want string
	}{
		{"named file without an object", Loader{}, "values.yaml", "values.yaml:2: not a Kubernetes object"},
		{"unreadable file in a folder", Loader{}, "d", "d/bad.yaml:2: invalid YAML"},
		{"no standard input", Loader{}, "-", "<stdin>: the loader has no Stdin"},
		{"too large", Loader{Stdin: endlessReader{}}, "-", "<stdin>: larger than 64 MiB"},
		{"bad namespace", Loader{Namespace: "a/b"}, "d", `the namespace "a/b"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if _, _, err := test.loader.Load(test.path); err == nil || !strings.HasPrefix(err.Error(), test.want) {
				t.Errorf("error = %v, want %q", err, test.want)
			}
		})
	}
	if _, _, err := Load("missing.yaml"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("error = %v, want one that wraps fs.ErrNotExist", err)
	}
}
