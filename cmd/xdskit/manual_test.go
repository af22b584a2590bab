package main

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

var update = flag.Bool("update", false, "rewrite the record of flags, and the output that the manual shows")

var fencedBlock = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```\n")

// A page is one file of the manual.
type page struct{ path, text string }

// prose returns the page without its fenced blocks.
func (p page) prose() string { return fencedBlock.ReplaceAllString(p.text, "") }

// readManual also moves the test to the root of the repository.
func readManual(t *testing.T) (pages []page) {
	t.Chdir("../..")
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*/README.md", "conformance/README.md"} {
		for _, path := range glob(t, pattern) {
			pages = append(pages, page{path, textOf(t, path)})
		}
	}
	return pages
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

func textOf(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// parseFolder returns the syntax of a package without its tests.
func parseFolder(t *testing.T, folder string) (files []*ast.File) {
	for _, path := range glob(t, filepath.Join(folder, "*.go")) {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return files
}

// goFiles returns those of the repository whose paths are wanted.
func goFiles(t *testing.T, wanted func(path string) bool) (paths []string) {
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if strings.HasSuffix(path, ".go") && wanted(filepath.ToSlash(path)) {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestTheManualHasOnlyBlocksThatWork(t *testing.T) {
	pages, examples := readManual(t), exampleCode(t)
	for _, p := range pages {
		t.Run(p.path, func(t *testing.T) {
			if prose := p.prose(); strings.Contains(prose, "```") || strings.Contains(prose, "~~~") {
				t.Error("a fence cannot be read")
			}
			for _, block := range fencedBlock.FindAllStringSubmatch(p.text, -1) {
				switch kind, text := block[1], block[2]; kind {
				case "go":
					if !slices.ContainsFunc(examples, func(code string) bool { return strings.Contains(code, unindented(text)) }) {
						t.Errorf("no example has this code:\n%s", text)
					}
				case "yaml":
					checkYAML(t, text)
				case "sh":
					checkScript(t, p, text)
				case "usage":
					checkUsage(t, text)
				case "console": // TestTheManualShowsWhatCommandsPrint runs it
				case "text": // TestTheManualNamesWhatGoDeclares reads it
					if !qualifiedName.MatchString(text) {
						t.Errorf("this is no diagram of the code, so nothing checks it:\n%s", text)
					}
				default:
					t.Errorf("nothing checks a block of the kind %q:\n%s", kind, text)
				}
			}
		})
	}
}

// exampleCode returns the files that go test compiles as examples, unindented.
func exampleCode(t *testing.T) (code []string) {
	isExample := func(path string) bool {
		return strings.HasPrefix(path, "examples/") || strings.HasSuffix(path, "example_test.go")
	}
	for _, path := range goFiles(t, isExample) {
		code = append(code, unindented(textOf(t, path)))
	}
	return code
}

var indentation = regexp.MustCompile(`(?m)^[ \t]+`)

// unindented starts with a line break, so that it is found only as whole lines.
func unindented(code string) string { return "\n" + indentation.ReplaceAllString(code, "") }

func checkYAML(t *testing.T, text string) {
	path := filepath.Join(t.TempDir(), "block.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(text, "apiVersion:") {
		if _, err := manifest.LoadOptions(path); err != nil {
			t.Errorf("%v, in:\n%s", err, text)
		}
		return
	}
	// Routes may name the Gateway that the manual installs.
	set, unread, err := manifest.Load("examples/kubernetes/gateway.yaml", path)
	if err != nil {
		t.Fatalf("%v, in:\n%s", err, text)
	}
	problems, err := translate.Problems(set, model.Options{AssumeRefs: true})
	// A plugin needs its Secret's value, which cannot be assumed.
	problems = slices.DeleteFunc(problems, func(p model.Problem) bool { return p.Reason == model.SecretNotFound })
	if err != nil || len(unread)+len(problems) > 0 {
		t.Errorf("%v %v %v, in:\n%s", err, unread, problems, text)
	}
}

func TestTheManualShowsWhatCommandsPrint(t *testing.T) {
	var shown strings.Builder
	for _, p := range readManual(t) {
		current := fencedBlock.ReplaceAllStringFunc(p.text, func(block string) string {
			if !strings.HasPrefix(strings.TrimSpace(block), "```console") {
				return block
			}
			var session []string
			for line := range strings.Lines(block) {
				if typed, isCommand := strings.CutPrefix(line, "$ "); isCommand {
					session = append(session, line+outputOf(t, strings.TrimSpace(typed)))
				}
			}
			return "```console\n" + strings.Join(session, "\n") + "```\n"
		})
		shown.WriteString(current)
		if diff := cmp.Diff(p.text, current); diff != "" && !*update {
			t.Errorf("%s is out of date; run this test with -update (-page +now):\n%s", p.path, diff)
		} else if diff != "" {
			if err := os.WriteFile(p.path, []byte(current), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, name := range []string{"translate", "bootstrap", "explain", "check", "test", "diff"} {
		if !strings.Contains(shown.String(), "\n$ xdskit "+name+" ") {
			t.Errorf("the manual does not show %s", name)
		}
	}
}
