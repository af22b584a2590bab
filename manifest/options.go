package manifest

import (
	"fmt"

	"github.com/xdskit/xdskit/internal/yamlfile"
	"github.com/xdskit/xdskit/model"
)

// LoadOptions reads and validates a configuration file, whose keys are the yaml tags
// of [model.Options]. An empty file gives the zero value.
//
// The error joins an [*Error] for each key that is unknown, repeated or has a bad
// value. Those wrap [model.ErrInvalidOptions].
func LoadOptions(path string) (model.Options, error) {
	var options model.Options
	_, err := yamlfile.LoadWith(path, &options, func(fault *yamlfile.Error) error {
		return &Error{File: fault.File, Line: fault.Line, Err: fmt.Errorf("%w: %w", model.ErrInvalidOptions, fault.Err)}
	})
	if err != nil {
		return model.Options{}, public(err)
	}
	return options, nil
}
