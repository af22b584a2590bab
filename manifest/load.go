// Package manifest reads YAML and JSON files into a [model.Set], and keeps the file
// and line of each object. Start with [Load].
//
// It applies no defaults but the namespace, and leaves it to translation to judge
// the values. It refuses a file that is larger than 64 MiB, is nested more than 200
// deep, or whose aliases stand for more than a million values.
package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/model"
)

const (
	stdinPath = "-"
	stdinName = "<stdin>"
)

// Loader reads manifests. The zero value is ready to use.
type Loader struct {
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
	namespace := cmp.Or(l.Namespace, metav1.NamespaceDefault)
	if err := check.Label(namespace); err != nil {
		return model.Set{}, nil, fmt.Errorf("the namespace %q %w", namespace, err)
	}
	var files []*file
	for _, path := range paths {
		sources, err := findSources(path)
		if err != nil {
			return model.Set{}, nil, err
		}
		for _, source := range sources {
			parsed, err := l.load(source, namespace)
			if err != nil {
				return model.Set{}, nil, err
			}
			files = append(files, parsed)
		}
	}
	return merge(files)
}

func (l *Loader) load(from source, namespace string) (*file, error) {
	name, data, err := l.read(from.path)
	if err != nil {
		return nil, err
	}
	parsed, err := parseFile(name, data, namespace)
	if err != nil {
		return nil, err
	}
	if !from.inFolder && !parsed.isManifest && len(parsed.problems) > 0 {
		first := parsed.problems[0]
		return nil, &Error{File: name, Line: first.Line, Err: errors.New(first.Message)}
	}
	return parsed, nil
}

func (l *Loader) read(path string) (name string, data []byte, err error) {
	switch {
	case path != stdinPath:
		data, err = readFile(path)
		return path, data, err
	case l.Stdin == nil:
		return stdinName, nil, &Error{File: stdinName, Err: errors.New("the loader has no Stdin")}
	}
	data, err = readAll(stdinName, l.Stdin)
	return stdinName, data, err
}

// merge returns the last object with each key, and the problems in the order of the files.
func merge(files []*file) (model.Set, []model.Problem, error) {
	winners := map[model.Key]*model.Origin{}
	for _, f := range files {
		for _, object := range f.objects {
			winners[object.key] = object.Origin
		}
	}
	objects := make([]model.Object, 0, len(winners))
	var problems []model.Problem
	for _, f := range files {
		problems = append(problems, f.problems...)
		for _, object := range f.objects {
			origin, winner := object.Origin, winners[object.key]
			if origin == winner {
				objects = append(objects, object.Located)
				continue
			}
			problems = append(problems, model.Problem{
				Object: object.key, File: origin.File, Line: origin.Line, Reason: model.Conflict, Effect: model.Ignored,
				Message: fmt.Sprintf("is defined again at %s:%d, which replaces this one; remove or rename one of them", winner.File, winner.Line),
			})
		}
	}
	set, err := model.NewSet(objects...)
	return set, problems, err
}
