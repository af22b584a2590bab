package manifest

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const maxFileSize = 64 << 20

// source is a file to read.
type source struct {
	path     string
	inFolder bool
}

// findSources returns the files that a path stands for.
func findSources(path string) ([]source, error) {
	if path == stdinPath {
		return []source{{path: path}}, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	if !info.IsDir() {
		return []source{{path: path}}, nil
	}
	walk := folderWalk{visited: map[string]bool{}}
	err = walk.enter(path)
	return walk.sources, err
}

type folderWalk struct {
	// visited holds real paths, so that links lead into no folder twice.
	visited map[string]bool
	sources []source
}

func (w *folderWalk) enter(folder string) error {
	resolved, err := realPath(folder)
	if err != nil {
		return fileError(folder, err)
	}
	if w.visited[resolved] {
		return nil
	}
	w.visited[resolved] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		return fileError(folder, err)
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
			if err := w.enter(path); err != nil {
				return err
			}
		case !hasManifestExtension(path):
		case err != nil:
			return fileError(path, err)
		case info.Mode().IsRegular():
			w.sources = append(w.sources, source{path: path, inFolder: true})
		}
	}
	return nil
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

func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	defer func() { _ = f.Close() }()
	return readAll(path, f)
}

func readAll(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
	if err != nil {
		return nil, fileError(name, err)
	}
	if len(data) > maxFileSize {
		return nil, fileError(name, fmt.Errorf("larger than %d MiB; split it into several files", maxFileSize>>20))
	}
	return data, nil
}
