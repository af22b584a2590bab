package manifest

import (
	"errors"
	"fmt"

	"gopkg.in/yaml.v3"

	"github.com/xdskit/xdskit/model"
)

// LoadOptions reads and validates a configuration file, whose keys are the yaml tags
// of [model.Options]. An empty file gives the zero value.
//
// The error joins an [*Error] for each key that is unknown, repeated or has a bad
// value. Those wrap [model.ErrInvalidOptions].
func LoadOptions(path string) (model.Options, error) {
	var options model.Options
	if _, err := loadDocument(path, &options, func(fault error) error { return fmt.Errorf("%w: %w", model.ErrInvalidOptions, fault) }); err != nil {
		return model.Options{}, err
	}
	return options, nil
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
				return nil, section{}, s.errorAt(&syntaxFault{document.Line, errors.New("a second document starts here; put it all in one")})
			}
			root, in = document, s
		}
	}
	return root, in, nil
}
