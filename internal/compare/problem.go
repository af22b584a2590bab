package compare

import (
	"regexp"
	"slices"

	"github.com/xdskit/xdskit/model"
)

// position is what changes when a file is copied, or a line or a rule is inserted.
var position = regexp.MustCompile(`\[\d+\]|/rule/\d+|(?i:[^\s(]+\.(ya?ml|json)|<stdin>|/dev/fd/\d+):\d+`)

// Problems returns those that only one side has, in their order. One that has only moved,
// to another file, line or place in a list, is on both.
func Problems(before, after []model.Problem) (gone, appeared []model.Problem) {
	// Those that kept their field go first, so that of several alike the right one is left.
	for _, identify := range []func(model.Problem) model.Problem{withoutLine, withoutPosition} {
		before, after = unmatched(before, after, identify), unmatched(after, before, identify)
	}
	return before, after
}

func withoutLine(problem model.Problem) model.Problem {
	problem.File, problem.Line = "", 0
	return problem
}

func withoutPosition(problem model.Problem) model.Problem {
	problem.Field, problem.Message = position.ReplaceAllString(problem.Field, ""), position.ReplaceAllString(problem.Message, "")
	return withoutLine(problem)
}

func unmatched(problems, others []model.Problem, identify func(model.Problem) model.Problem) []model.Problem {
	spare := map[model.Problem]int{}
	for _, other := range others {
		spare[identify(other)]++
	}
	return slices.DeleteFunc(slices.Clone(problems), func(problem model.Problem) bool {
		id := identify(problem)
		spare[id]--
		return spare[id] >= 0
	})
}
