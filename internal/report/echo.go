package report

import (
	"slices"

	"github.com/xdskit/xdskit/model"
)

// WithoutEchoes removes complaints about the zero that an unread field was left with, which nobody wrote.
func WithoutEchoes(problems []model.Problem) []model.Problem {
	type fault struct {
		object model.Key
		field  string
		effect model.Effect
	}
	unread := map[fault]bool{}
	for _, p := range problems {
		if p.Reason == model.UnreadableField {
			unread[fault{p.Object, p.Field, p.Effect}] = true
		}
	}
	return slices.DeleteFunc(problems, func(p model.Problem) bool {
		return p.Reason == model.InvalidValue && unread[fault{p.Object, p.Field, p.Effect}]
	})
}
