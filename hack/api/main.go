// Command api holds the public packages to their record, by the rules of apidiff. It runs in
// its own folder, and is a module of its own so that users inherit none of its dependencies.
//
// The record is Go declarations, since apidiff's own files are binary, repeat the types
// of every dependency, and have the paths of the machine that wrote them.
package main

import (
	"errors"
	"flag"
	"fmt"
	"go/types"
	"io/fs"
	"log"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"
)

const (
	moduleDir  = "../.."
	recordFile = "record.txt"
)

func main() {
	write := flag.Bool("w", false, "record compatible changes")
	flag.Parse()
	log.SetFlags(0)
	run := check
	if *write {
		run = rewrite
	}
	public, err := loadPublic()
	if err == nil {
		err = run(public)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func rewrite(public []*types.Package) error {
	if _, err := additions(public); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	record, err := recordOf(public)
	if err != nil {
		return err
	}
	return os.WriteFile(recordFile, txtar.Format(record), 0o600)
}

// check also fails for an addition that is not recorded, whose later removal it could not see.
func check(public []*types.Package) error {
	added, err := additions(public)
	if len(added) > 0 {
		return fmt.Errorf("these changes are compatible; run \"make api\" to record them:\n  %s", strings.Join(added, "\n  "))
	}
	return err
}

// additions returns what the record lacks, or an error if anything in it has been broken.
func additions(public []*types.Package) ([]string, error) {
	record, err := txtar.ParseFile(recordFile)
	if err != nil {
		return nil, err
	}
	added, broken := compare(record, public)
	if len(broken) > 0 {
		return nil, fmt.Errorf("these changes would break users of the API:\n  %s", strings.Join(broken, "\n  "))
	}
	return added, nil
}

// loadPublic reads the compiler's output, and so costs little after a build with the same GOFLAGS.
func loadPublic() ([]*types.Package, error) {
	listed, err := packages.Load(&packages.Config{Dir: moduleDir, Mode: packages.NeedName | packages.NeedFiles}, "./...")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, p := range listed {
		if p.Name != "main" && len(p.GoFiles) > 0 && !isInternal(p.PkgPath) {
			paths = append(paths, p.PkgPath)
		}
	}
	loaded, err := packages.Load(&packages.Config{Dir: moduleDir, Mode: packages.NeedName | packages.NeedTypes}, paths...)
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(loaded) > 0 {
		return nil, errors.New("the module does not compile")
	}
	var public []*types.Package
	for _, p := range loaded {
		public = append(public, p.Types)
	}
	slices.SortFunc(public, func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) })
	return public, nil
}

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }
