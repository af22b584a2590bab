package yamlfile

import (
	"errors"

	"gopkg.in/yaml.v3"

	"github.com/xdskit/xdskit/internal/check"
)

// Document is a pointer to a struct whose fields have yaml tags.
type Document interface{ Validate() error }

// Load reads a file of one YAML document, in any of the forms that manifests may have, and validates it.
// It returns a function that finds the line of a field such as "tests[0].url".
//
// The error joins an [*Error] for each key that is unknown, repeated or has a bad value.
func Load(path string, into Document) (lineOf func(field string) int, _ error) {
	return LoadWith(path, into, func(fault *Error) error { return fault })
}

// LoadWith is [Load], but joins what wrap makes of each bad key's error.
func LoadWith(path string, into Document, wrap func(*Error) error) (lineOf func(field string) int, _ error) {
	root, s, err := readOneDocument(path)
	if err != nil {
		return nil, err
	}
	var faults check.Faults
	lineOf = func(string) int { return 1 }
	if root != nil {
		d := Decoder{Tag: "yaml", unquotedText: true} // as in "minVersion: 1.2"
		d.Decode(root, into)
		if err := d.Check(); err != nil {
			return nil, FileError(path, err)
		}
		for _, unread := range d.Unread {
			faults = append(faults, check.Fault(unread))
		}
		written := OutlineOf(root)
		lineOf = func(field string) int { return s.LinesBefore + written.LineOf(field) }
	}
	if len(faults) == 0 { // otherwise what was left out would be reported again, as missing
		faults = check.FaultsOf(into.Validate())
	}
	errs := make([]error, len(faults))
	for i, fault := range faults {
		errs[i] = wrap(&Error{File: path, Line: lineOf(fault.Field), Err: check.Faults{fault}})
	}
	return lineOf, errors.Join(errs...)
}

// readOneDocument returns a file's only document, or nil, and the section that it is in.
func readOneDocument(path string) (root *yaml.Node, in Section, err error) {
	data, err := ReadFile(path)
	if err != nil {
		return nil, Section{}, err
	}
	sections, err := Split(path, data)
	if err != nil {
		return nil, Section{}, err
	}
	var used Usage
	for _, s := range sections {
		documents, err := s.Parse(&used)
		if err != nil {
			return nil, Section{}, err
		}
		for _, document := range documents {
			if root != nil {
				return nil, Section{}, s.ErrorAt(document.Line, errors.New("a second document starts here; put it all in one"))
			}
			root, in = document, s
		}
	}
	return root, in, nil
}
