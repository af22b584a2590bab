package xdstest

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
)

// files holds text by slash-separated path.
type files map[string]string

// readFiles returns a folder's golden files. Others, such as a README, are not ours.
func readFiles(dir string) (files, error) {
	stored, folder := files{}, os.DirFS(dir)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) != ".yaml" && path.Ext(name) != ".txt" {
			return err
		}
		text, err := fs.ReadFile(folder, name)
		stored[name] = strings.ReplaceAll(string(text), "\r\n", "\n") // as git may check them out
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return stored, nil
	}
	return stored, err
}

func compareFiles(dir string, stored, made files) []string {
	var differences []string
	for _, name := range slices.Sorted(maps.Keys(made)) {
		switch want, found := stored[name]; {
		case !found:
			differences = append(differences, fmt.Sprintf("%s is missing; run with Update to write it", filepath.Join(dir, name)))
		case want != made[name]:
			differences = append(differences, fmt.Sprintf("%s differs (-golden +now):\n%s", filepath.Join(dir, name), cmp.Diff(want, made[name])))
		}
	}
	for _, name := range orphans(stored, made) {
		differences = append(differences, fmt.Sprintf("%s is no longer made; run with Update to remove it", filepath.Join(dir, name)))
	}
	return differences
}

func orphans(stored, made files) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(stored)), func(name string) bool { return made[name] != "" })
}

func updateFiles(dir string, stored, made files) error {
	for _, name := range orphans(stored, made) {
		orphan := filepath.Join(dir, name)
		if err := os.Remove(orphan); err != nil {
			return err
		}
		_ = os.Remove(filepath.Dir(orphan)) // succeeds once the folder is empty
	}
	for name, text := range made {
		if stored[name] == text {
			continue
		}
		target := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(target, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}
