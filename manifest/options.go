package manifest

import (
	"errors"
	"fmt"
	"reflect"

	"gopkg.in/yaml.v3"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/model"
)

// LoadOptions reads and validates a configuration file, whose keys are the yaml tags
// of [model.Options]. An empty file gives the zero value.
//
// The error joins an [*Error] for each key that is unknown, repeated or has a bad
// value. Those wrap [model.ErrInvalidOptions].
func LoadOptions(path string) (model.Options, error) {
	root, s, err := readOneDocument(path)
	if err != nil || root == nil {
		return model.Options{}, err
	}
	var options model.Options
	d := decoder{tag: "yaml", unquotedText: true} // as in "minVersion: 1.2"
	d.decode(root, reflect.ValueOf(&options).Elem())
	var faults check.Faults
	for _, unread := range d.unread {
		faults = append(faults, check.Fault(unread))
	}
	if len(faults) == 0 { // otherwise what was left out would be reported again, as missing
		faults = check.FaultsOf(options.Validate())
	}
	if len(faults) == 0 {
		return options, nil
	}

	written := outlineOf(root, "", root.Line)
	errs := make([]error, len(faults))
	for i, fault := range faults {
		errs[i] = &Error{
			File: path,
			Line: s.linesBefore + written.lineOf(fault.Field),
			Err:  fmt.Errorf("%w: %w", model.ErrInvalidOptions, check.Faults{fault}),
		}
	}
	return model.Options{}, errors.Join(errs...)
}

// readOneDocument returns a file's only document, or nil, and the section that it is in.
func readOneDocument(path string) (root *yaml.Node, in section, err error) {
	data, err := readFile(path)
	if err != nil {
		return nil, section{}, err
	}
	sections, err := splitSections(path, data)
	if err != nil {
		return nil, section{}, err
	}
	var aliases expander
	for _, s := range sections {
		documents, err := s.parse(&aliases)
		if err != nil {
			return nil, section{}, err
		}
		for _, document := range documents {
			if root != nil {
				return nil, section{}, s.errorAt(&syntaxFault{document.Line, errors.New("a second document starts here; put all options in one")})
			}
			root, in = document, s
		}
	}
	return root, in, nil
}
