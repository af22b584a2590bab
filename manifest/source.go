package manifest

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// source is a file to read or, with err, a file or folder that is out of reach.
type source struct {
	path     string
	inFolder bool
	// info is nil for standard input, and with err.
	info fs.FileInfo
	err  error
}

// name is what origins and errors call the source.
func (s source) name() string {
	if s.path == stdinPath {
		return stdinName
	}
	return s.path
}

// findSources returns the files that a path stands for.
func findSources(path string) []source {
	if path == stdinPath {
		return []source{{path: path}}
	}
	info, err := os.Stat(path)
	if err != nil {
		return []source{{path: path, err: fileError(path, err)}}
	}
	if !info.IsDir() {
		return []source{{path: path, info: info}}
	}
	walk := folderWalk{visited: map[string]bool{}}
	walk.enter(path)
	return walk.sources
}

type folderWalk struct {
	// visited holds real paths, so that links lead into no folder twice.
	visited map[string]bool
	sources []source
}

func (w *folderWalk) enter(folder string) {
	resolved, err := realPath(folder)
	if err != nil {
		w.fail(folder, err)
		return
	}
	if w.visited[resolved] {
		return
	}
	w.visited[resolved] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		w.fail(folder, err)
		return
	}
	for _, entry := range entries {
		// A mounted ConfigMap has each file three times, two of them under hidden names.
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		info, err := os.Stat(path)
		switch {
		case err == nil && info.IsDir():
			w.enter(path)
		case err != nil && (entry.IsDir() || hasManifestExtension(path)):
			w.fail(path, err)
		case err == nil && info.Mode().IsRegular() && hasManifestExtension(path):
			w.sources = append(w.sources, source{path: path, inFolder: true, info: info})
		}
	}
}

func (w *folderWalk) fail(path string, err error) {
	w.sources = append(w.sources, source{path: path, inFolder: true, err: fileError(path, err)})
}

// compareWalkOrder orders paths as a folderWalk meets them: "a/b" before "a.yaml".
func compareWalkOrder(a, b string) int {
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == filepath.Separator:
			return -1
		case b[i] == filepath.Separator:
			return 1
		default:
			return cmp.Compare(a[i], b[i])
		}
	}
	return cmp.Compare(len(a), len(b))
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func hasManifestExtension(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}
