package report

import (
	"fmt"

	"github.com/xdskit/xdskit/model"
)

// Refusal says why a reference cannot be used.
type Refusal struct {
	Reason  model.Reason
	Message string
}

// Refuse returns a refusal with a formatted message.
func Refuse(reason model.Reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Refused records a refusal, if there is one, and reports whether there was.
func (r *Report) Refused(at *Field, effect model.Effect, refusal *Refusal) bool {
	if refusal != nil {
		r.add(at.String(), refusal.Reason, effect, refusal.Message)
	}
	return refusal != nil
}

// Place is a field of an object, kept for a problem that shows only for some proxies.
type Place struct {
	Object model.Key
	Field  *Field
}

// Place returns a field of the report's object.
func (r *Report) Place(at *Field) Place { return Place{r.Object, at} }

// Problem returns the problem of a refusal at the place.
func (p Place) Problem(effect model.Effect, refusal *Refusal) model.Problem {
	return model.Problem{Object: p.Object, Field: p.Field.String(), Reason: refusal.Reason, Effect: effect, Message: refusal.Message}
}
