package manifest

import (
	"errors"
	"reflect"

	"github.com/xdskit/xdskit/internal/check"
)

// Document is a pointer to a struct whose fields have yaml tags.
type Document interface{ Validate() error }

// LoadDocument reads a file of one YAML document, in any of the forms that manifests may have, and validates it.
// It returns a function that finds the line of a field such as "tests[0].url".
//
// The error joins an [*Error] for each key that is unknown, repeated or has a bad value.
func LoadDocument(path string, into Document) (lineOf func(field string) int, _ error) {
	return loadDocument(path, into, func(fault error) error { return fault })
}

func loadDocument(path string, into Document, wrap func(error) error) (lineOf func(field string) int, _ error) {
	root, s, err := readOneDocument(path)
	if err != nil {
		return nil, err
	}
	var faults check.Faults
	lineOf = func(string) int { return 1 }
	if root != nil {
		d := decoder{tag: "yaml", unquotedText: true} // as in "minVersion: 1.2"
		d.decode(root, reflect.ValueOf(into).Elem())
		if d.problemText > maxProblemText {
			return nil, fileError(path, errTooManyProblems)
		}
		for _, unread := range d.unread {
			faults = append(faults, check.Fault(unread))
		}
		written := outlineOf(root, "", root.Line)
		lineOf = func(field string) int { return s.linesBefore + written.lineOf(field) }
	}
	if len(faults) == 0 { // otherwise what was left out would be reported again, as missing
		faults = check.FaultsOf(into.Validate())
	}
	errs := make([]error, len(faults))
	for i, fault := range faults {
		errs[i] = &Error{File: path, Line: lineOf(fault.Field), Err: wrap(check.Faults{fault})}
	}
	return lineOf, errors.Join(errs...)
}
