// Package manifest reads YAML and JSON files into a [model.Set], and keeps the file
// and line of each object. Start with [Load], or [Loader.Watch] to follow edits.
//
// It applies no defaults but the namespace, and leaves it to translation to judge
// the values. It refuses a file that is past the limits of docs/limits.md, such as 64 MiB.
package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/parallel"
	"github.com/xdskit/xdskit/internal/yamlfile"
	"github.com/xdskit/xdskit/model"
)

const (
	stdinPath = "-"
	stdinName = "<stdin>"
)

// Loader reads manifests. The zero value is ready to use. It keeps no state, and so is safe for
// concurrent use as long as only one call reads Stdin.
type Loader struct {
	_ [0]func() // not comparable, so that it can gain any field

	// Namespace is given to objects that need one and have none. Empty means "default".
	Namespace string
	// Stdin is what the path "-" reads. Without it, that path is an error.
	Stdin io.Reader
}

// Load is [Loader.Load] on the zero Loader.
func Load(paths ...string) (model.Set, []model.Problem, error) {
	return new(Loader).Load(paths...)
}

// Load returns the objects at the given paths, each as a [model.Located].
//
// A path is a file, "-", or a folder. A folder's .yaml, .yml and .json files are read
// recursively, in lexical order, without its hidden entries. Of two objects with
// one key, the last wins.
//
// The problems are about what is not in the set: replaced objects, those without a
// usable name or kind, and documents that are no Kubernetes object. A field that
// cannot be read is left out of its object and listed in [model.Origin.Unread],
// which translation reports. Kinds that xdskit does not read are unstructured.
//
// A file that cannot be read or parsed gives an [*Error] and nothing else. So does
// one that is named directly and holds only documents that are no objects.
func (l *Loader) Load(paths ...string) (model.Set, []model.Problem, error) {
	namespace, err := l.namespace()
	if err != nil {
		return model.Set{}, nil, err
	}
	files, err := parseAll(l.readPaths(paths), namespace)
	if err != nil {
		return model.Set{}, nil, err
	}
	var all merged
	_, err = all.replace(files)
	return all.set, all.problems, err
}

func (l *Loader) namespace() (string, error) {
	namespace := cmp.Or(l.Namespace, metav1.NamespaceDefault)
	if err := check.Label(namespace); err != nil {
		return "", fmt.Errorf("the namespace %q %w", namespace, err)
	}
	return namespace, nil
}

// readPaths stops after the first source that it cannot read.
func (l *Loader) readPaths(paths []string) []*sighting {
	var all []*sighting
	for _, path := range paths {
		for _, from := range findSources(path) {
			next := &sighting{source: from}
			next.data, next.err = l.read(from)
			if all = append(all, next); next.err != nil {
				return all
			}
		}
	}
	return all
}

// parseAll returns a file for each sighting, or else the first error in their order.
func parseAll(sightings []*sighting, namespace string) ([]*file, error) {
	contents := parallel.MapWhile(sightings, func(s *sighting) (content, bool) {
		c := content{}.after(s, namespace)
		return c, c.err == nil
	})
	files := make([]*file, len(contents))
	for i, c := range contents {
		if c.err != nil {
			return nil, c.err
		}
		files[i] = c.good
	}
	return files, nil
}

func parseSource(from source, data []byte, namespace string) (*file, error) {
	parsed, err := parseFile(from.name(), data, namespace)
	if err != nil {
		return nil, err
	}
	if !from.inFolder && !parsed.isManifest && len(parsed.problems) > 0 {
		first := parsed.problems[0]
		return nil, &Error{File: from.name(), Line: first.Line, Err: errors.New(first.Message)}
	}
	return parsed, nil
}

func (l *Loader) read(from source) (data []byte, err error) {
	switch {
	case from.err != nil:
		err = from.err
	case from.path != stdinPath:
		data, err = yamlfile.ReadFile(from.path)
	case l.Stdin == nil:
		err = &Error{File: stdinName, Err: errors.New("the loader has no Stdin")}
	default:
		data, err = yamlfile.ReadAll(stdinName, l.Stdin)
	}
	return data, public(err)
}
