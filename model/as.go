package model

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/xdskit/xdskit/internal/kind"
)

// ErrNotFound is what [As] returns for a nil object, or a [Located] without one.
var ErrNotFound = errors.New("the object is not found")

// As returns an object as a struct with the same JSON, whether it was added as that
// struct or read from a manifest. It takes a [Located] for the object in it. The result must not be modified.
//
// A field of its spec that the struct lacks, or that has the wrong type, is an error:
// a [Problem] that names it. Other fields that do not fit are left out.
func As[T any](object Object) (*T, error) {
	located := locate(object)
	object = located.Object
	if typed, ok := any(object).(*T); ok {
		return typed, nil
	}
	if object == nil {
		return nil, ErrNotFound
	}
	encoded, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	typed := new(T)
	faults, err := kind.Decode(encoded, typed)
	if err != nil {
		return nil, err
	}
	for _, fault := range faults {
		if strings.HasPrefix(fault.Field+".", "spec.") {
			key, _ := KeyOf(located) // without one, the problem is the hook's source's
			return nil, Problem{Object: key, Field: fault.Field, Reason: UnreadableField, Effect: Dropped, Message: fault.Message}
		}
	}
	return typed, nil
}
