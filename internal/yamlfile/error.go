package yamlfile

import (
	"errors"
	"fmt"
	"io/fs"
)

// Error is input that cannot be read.
type Error struct {
	File string
	// Line is zero if the fault is with the file as a whole.
	Line int
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// FileError keeps the operating system from naming the file a second time.
func FileError(name string, err error) *Error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &Error{File: name, Err: err}
}
