package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/txtar"
)

// recordOf returns a file of declarations for each package. It fails unless apidiff finds
// those equal to the packages, so that nothing goes unrecorded.
func recordOf(public []*types.Package) (*txtar.Archive, error) {
	record := &txtar.Archive{Comment: []byte("The exported API. \"make api\" writes this file, and hack/check-api refuses what would break it.\n\n")}
	for _, pkg := range public {
		source, err := declarations(pkg)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", pkg.Path(), err)
		}
		record.Files = append(record.Files, txtar.File{Name: pkg.Path(), Data: source})
	}
	if lost := slices.Concat(compare(record, public)); len(lost) > 0 {
		return nil, fmt.Errorf("the API cannot be recorded; does it show an unexported type?\n  %s", strings.Join(lost, "\n  "))
	}
	return record, nil
}

// compare returns the compatible changes since a record, and the others.
func compare(record *txtar.Archive, public []*types.Package) (added, broken []string) {
	known := importer{}
	known.add(public)
	for _, file := range record.Files {
		current := known[file.Name]
		if !slices.Contains(public, current) {
			broken = append(broken, file.Name+": removed")
			continue
		}
		recorded, err := typeCheck(file, known)
		if err != nil { // the API no longer shows a type that the record names
			broken = append(broken, err.Error())
		}
		if recorded == nil {
			continue
		}
		for _, change := range apidiff.Changes(recorded, current).Changes {
			if message := file.Name + ": " + change.Message; change.Compatible {
				added = append(added, message)
			} else {
				broken = append(broken, message)
			}
		}
	}
	for _, pkg := range public {
		if !slices.ContainsFunc(record.Files, func(file txtar.File) bool { return file.Name == pkg.Path() }) {
			added = append(added, pkg.Path()+": added")
		}
	}
	return added, broken
}

func typeCheck(file txtar.File, known importer) (*types.Package, error) {
	positions := token.NewFileSet()
	parsed, err := parser.ParseFile(positions, file.Name, file.Data, 0)
	if err != nil {
		return nil, err
	}
	config := types.Config{Importer: known, IgnoreFuncBodies: true, Error: func(error) {}} // so that it goes on, and returns the first
	return config.Check(file.Name, positions, []*ast.File{parsed}, nil)
}

// An importer has packages by path, each with as much as the public ones refer to.
type importer map[string]*types.Package

func (known importer) add(packages []*types.Package) {
	for _, pkg := range packages {
		if known[pkg.Path()] == nil {
			known[pkg.Path()] = pkg
			known.add(pkg.Imports())
		}
	}
}

func (known importer) Import(path string) (*types.Package, error) {
	pkg := known[path]
	if pkg == nil {
		return nil, errors.New("the API no longer refers to it")
	}
	pkg.MarkComplete() // or the checker would skip it
	return pkg, nil
}
