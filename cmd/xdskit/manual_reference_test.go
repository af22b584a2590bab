package main

import (
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"

	"github.com/xdskit/xdskit/internal/kind"
)

var (
	link        = regexp.MustCompile(`\]\(([^)#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

func TestTheManualLinksToWhatExists(t *testing.T) {
	pages := readManual(t)
	anchors, linked := map[string][]string{}, map[string]bool{}
	for _, p := range pages {
		for _, title := range heading.FindAllStringSubmatch(p.prose(), -1) {
			anchor := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-")
			anchors[p.path] = append(anchors[p.path], anchor)
		}
	}
	for _, p := range pages {
		for _, parts := range link.FindAllStringSubmatch(p.prose(), -1) {
			target, anchor := p.path, parts[2]
			if strings.Contains(parts[1], "://") {
				continue
			} else if parts[1] != "" {
				target = filepath.Join(filepath.Dir(p.path), parts[1])
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors[target], anchor) {
				t.Errorf("%s: the link %s leads nowhere", p.path, parts[0][1:])
			}
			linked[target] = linked[target] || p.path == "README.md"
		}
	}
	for _, path := range glob(t, "docs/*.md") {
		if !linked[path] {
			t.Errorf("README.md does not link to %s", path)
		}
	}
}

var longFlag = regexp.MustCompile("[` ]--([a-z][\\w-]*)")

func TestTheManualNamesFlagsThatExist(t *testing.T) {
	exists := map[string]bool{"version": true, "drain-time-s": true, "mode": true} // cobra's and Envoy's
	for _, command := range newRootCommand().Commands() {
		command.Flags().VisitAll(func(f *pflag.Flag) { exists[f.Name] = true })
	}
	for _, p := range readManual(t) {
		for _, name := range longFlag.FindAllStringSubmatch(p.prose(), -1) {
			if !exists[name[1]] {
				t.Errorf("%s: there is no flag --%s", p.path, name[1])
			}
		}
	}
}

var qualifiedName = regexp.MustCompile(`\b(\w+)\.([A-Z][a-z]\w*)`)

// It checks each PACKAGE.Name and Type.Member whose first part is one of the API's.
func TestTheManualNamesWhatGoDeclares(t *testing.T) {
	pages, members := readManual(t), map[string][]string{}
	isPublic := regexp.MustCompile(`^\w+/\w+\.go$`).MatchString
	folders := goFiles(t, isPublic)
	for i, path := range folders {
		folders[i] = filepath.Dir(path)
	}
	for _, folder := range slices.Compact(folders) {
		for _, file := range parseFolder(t, folder) {
			addDeclarations(members, file)
		}
	}
	for _, p := range pages {
		for _, name := range qualifiedName.FindAllStringSubmatch(p.text, -1) {
			if declared, isOurs := members[name[1]]; isOurs && !slices.Contains(declared, name[2]) {
				t.Errorf("%s: there is no %s", p.path, name[0])
			}
		}
	}
}

// addDeclarations adds a file's names under its package, and fields and methods under their exported type.
func addDeclarations(members map[string][]string, file *ast.File) {
	add := func(owner string, names ...*ast.Ident) {
		for _, name := range names {
			if owner == file.Name.Name || ast.IsExported(owner) {
				members[owner] = append(members[owner], name.Name)
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ValueSpec:
			add(file.Name.Name, node.Names...)
		case *ast.TypeSpec:
			add(file.Name.Name, node.Name)
			for inner := range ast.Preorder(node.Type) {
				if field, ok := inner.(*ast.Field); ok {
					add(node.Name.Name, field.Names...)
				}
			}
		case *ast.FuncDecl:
			if node.Recv == nil {
				add(file.Name.Name, node.Name)
			} else {
				add(strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*"), node.Name)
			}
			return false
		}
		return true
	})
}

var (
	reasonConstant = regexp.MustCompile(`\b(?:model\.)?Reason(?: = |\()"(\w+)"`)
	reasonRow      = regexp.MustCompile("(?m)^\\| `([A-Z]\\w+)` \\| .+ \\| .+ \\|$")
)

func TestTheManualHasARemedyForEachReason(t *testing.T) {
	t.Chdir("../..")
	var declared, listed []string
	for _, path := range goFiles(t, func(path string) bool { return !strings.HasSuffix(path, "_test.go") }) {
		for _, reason := range reasonConstant.FindAllStringSubmatch(textOf(t, path), -1) {
			declared = append(declared, reason[1])
		}
	}
	for _, row := range reasonRow.FindAllStringSubmatch(textOf(t, "docs/problems.md"), -1) {
		listed = append(listed, row[1])
	}
	slices.Sort(declared)
	slices.Sort(listed)
	if diff := cmp.Diff(listed, declared); diff != "" || len(declared) == 0 {
		t.Errorf("docs/problems.md is out of date (-page +code):\n%s", diff)
	}
}

// A field stands for all below it, so this checks the top of each spec.
func TestTheManualHasEachKindAndField(t *testing.T) {
	t.Chdir("../..")
	text := textOf(t, "docs/supported.md")
	for _, read := range kind.Kubernetes() {
		// A kind's rows are its first, and those that follow with an empty first cell.
		found := regexp.MustCompile(`(?m)^\| [\w, ]*\b`+read.Kind+`\b[\w, ]* \|.*\n(?:\| \|.*\n)*`).FindAllString(text, -1)
		if len(found) == 0 {
			t.Errorf("docs/supported.md lacks the kind %s", read)
		}
		spec, hasSpec := reflect.TypeOf(kind.New(read)).Elem().FieldByName("Spec")
		if !hasSpec || read.Group == "" || read == kind.ServiceImport { // the page lists only what is read of these
			continue
		}
		for _, name := range jsonNames(spec.Type) {
			if !regexp.MustCompile("`" + name + "[`.:]").MatchString(strings.Join(found, "")) {
				t.Errorf("docs/supported.md lacks the field %s of %s", name, read)
			}
		}
	}
}

// jsonNames also reads the tags of a protobuf message, whose json tags are not what people write.
func jsonNames(spec reflect.Type) (names []string) {
	if spec.Kind() == reflect.Pointer {
		spec = spec.Elem()
	}
	for _, field := range reflect.VisibleFields(spec) {
		tag := field.Tag.Get("json")
		if _, camel, ok := strings.Cut(field.Tag.Get("protobuf"), "json="); ok {
			tag = camel
		}
		if name, _, _ := strings.Cut(tag, ","); name != "" {
			names = append(names, name)
		}
	}
	return names
}
