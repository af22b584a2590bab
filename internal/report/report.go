// Package report gathers the problems of one object.
package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/model"
)

// Report collects problems about Object.
type Report struct {
	Object model.Key
	// Unread holds the unread fields that no call has reported yet.
	Unread   []model.UnreadField
	Problems []model.Problem
}

// Addf records one problem.
func (r *Report) Addf(at *Field, reason model.Reason, effect model.Effect, format string, args ...any) {
	r.add(at.String(), reason, effect, fmt.Sprintf(format, args...))
}

// Invalid records each fault of a validation error, and reports whether there were any.
func (r *Report) Invalid(at *Field, effect model.Effect, err error) bool {
	for _, fault := range check.FaultsOf(err) {
		r.add(check.Path(at.String(), fault.Field), model.InvalidValue, effect, fault.Message)
	}
	return err != nil
}

// TakeUnread records the unread fields at or below a field, and reports whether
// there were any. Call it for inner fields first: each is recorded once.
func (r *Report) TakeUnread(at *Field, effect model.Effect) bool {
	return r.take(at, effect, Within)
}

// TakeUnknown is TakeUnread for the direct fields of at alone. Each may be a
// misspelling of any other.
func (r *Report) TakeUnknown(at *Field, effect model.Effect) bool {
	return r.take(at, effect, IsChild)
}

// TakeLost is TakeUnread for some fields of at, and for the unknown ones that may be
// slips of their names.
func (r *Report) TakeLost(at *Field, effect model.Effect, names ...string) bool {
	return r.take(at, effect, func(field, parent string) bool {
		if IsChild(field, parent) {
			return check.Nearest(field[len(parent)+1:], names...) != ""
		}
		return field == parent || slices.ContainsFunc(names, func(name string) bool { return Within(field, check.Path(parent, name)) })
	})
}

// IsChild reports whether the path field is a direct field of parent.
func IsChild(field, parent string) bool {
	name, ok := strings.CutPrefix(field, parent+".")
	return ok && !strings.ContainsAny(name, ".[")
}

func (r *Report) take(at *Field, effect model.Effect, selects func(field, parent string) bool) bool {
	if len(r.Unread) == 0 {
		return false
	}
	path, before := at.String(), len(r.Unread)
	r.Unread = slices.DeleteFunc(slices.Clone(r.Unread), func(unread model.UnreadField) bool {
		if !selects(unread.Field, path) {
			return false
		}
		r.add(unread.Field, model.UnreadableField, effect, unread.Message)
		return true
	})
	return len(r.Unread) < before
}

// Within reports whether the path field is parent or lies below it.
func Within(field, parent string) bool {
	rest, ok := strings.CutPrefix(field, parent)
	return ok && (parent == "" || rest == "" || rest[0] == '.' || rest[0] == '[')
}

func (r *Report) add(field string, reason model.Reason, effect model.Effect, message string) {
	r.Problems = append(r.Problems, model.Problem{Object: r.Object, Field: field, Reason: reason, Effect: effect, Message: message})
}
