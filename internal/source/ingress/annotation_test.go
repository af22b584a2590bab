package ingress

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A misspelt name compiles, and counts as an annotation that nobody wrote.
func TestEachNameInTheCodeIsInTheTable(t *testing.T) {
	listed := map[string]bool{}
	for _, family := range Families() {
		for _, a := range family.Annotations {
			listed[a.Name] = true
		}
	}
	for _, name := range slices.Concat(clientCheckNames(), serverTLSNames()) {
		if !listed[name] {
			t.Errorf("no family lists %q", name)
		}
	}

	files, checked := token.NewFileSet(), 0
	for _, file := range parseSources(t, files) {
		for node := range ast.Preorder(file) {
			for _, operand := range annotationNamesIn(node) {
				literal, ok := operand.(*ast.BasicLit)
				if !ok || literal.Kind != token.STRING {
					continue
				}
				checked++
				if name, _ := strconv.Unquote(literal.Value); !listed[name] {
					t.Errorf("%s: no family lists %s", files.Position(literal.Pos()), literal.Value)
				}
			}
		}
	}
	if checked < 50 {
		t.Errorf("only %d names were found; bring annotationNamesIn up to date", checked)
	}
}

// annotationNamesIn returns the operands of a node that stand for annotations.
func annotationNamesIn(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.CallExpr:
		switch identifierOf(node) {
		case "at", "has", "firstToSet", "winnerOf":
			return node.Args
		case "fail", "skip", "swapOf":
			return node.Args[:min(1, len(node.Args))]
		}
	case *ast.SwitchStmt:
		if identifierOf(node.Tag) == "nearestName" {
			var cases []ast.Expr
			for _, clause := range node.Body.List {
				cases = append(cases, clause.(*ast.CaseClause).List...)
			}
			return cases
		}
	}
	return nil
}

// identifierOf returns "f" for f, x.f and a call of either.
func identifierOf(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return expr.Sel.Name
	case *ast.CallExpr:
		return identifierOf(expr.Fun)
	}
	return ""
}

// parseSources returns the package's files, without its tests.
func parseSources(t *testing.T, files *token.FileSet) []*ast.File {
	t.Helper()
	paths, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	var parsed []*ast.File
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		parsed = append(parsed, file)
	}
	return parsed
}
