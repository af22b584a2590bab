package manifest

import (
	"errors"

	"github.com/xdskit/xdskit/internal/yamlfile"
)

// Error is input that cannot be read.
type Error struct {
	File string
	// Line is zero if the fault is with the file as a whole.
	Line int
	Err  error
}

// Error returns "FILE:LINE: ...", or "FILE: ..." without a line.
func (e *Error) Error() string { return (*yamlfile.Error)(e).Error() }

// Unwrap returns Err.
func (e *Error) Unwrap() error { return e.Err }

// public gives an error of package yamlfile the type that callers can name.
func public(err error) error {
	if located, ok := errors.AsType[*yamlfile.Error](err); ok {
		return (*Error)(located)
	}
	return err
}

func fileError(name string, err error) *Error { return (*Error)(yamlfile.FileError(name, err)) }
