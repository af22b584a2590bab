// Package yamlfile reads YAML and JSON text into nodes and Go values, with the line of
// each fault, and within limits on its cost. Start with [Load], or [Split] for many documents.
package yamlfile

import (
	"io"
	"os"
)

// ReadFile is [ReadAll] for a path.
func ReadFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, FileError(path, err)
	}
	defer func() { _ = f.Close() }()
	return ReadAll(path, f)
}

// ReadAll refuses more than [MaxFileSize]. Its error has the given name.
func ReadAll(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxFileSize+1))
	if err != nil {
		return nil, FileError(name, err)
	}
	if len(data) > MaxFileSize {
		return nil, FileError(name, errFileTooLarge)
	}
	return data, nil
}
