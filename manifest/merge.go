package manifest

import (
	"fmt"
	"slices"

	"github.com/xdskit/xdskit/model"
)

// merged is what a list of files holds together. The zero value is that of no files.
type merged struct {
	// set has the last object with each key.
	set model.Set
	// problems are in the order of the files.
	problems []model.Problem
	winners  map[model.Key]*model.Origin
}

// replace moves on to another list of files, and reports whether that made a
// difference. It edits the set only where a key has a new winner, or none.
func (m *merged) replace(files []*file) (changed bool, err error) {
	winners := make(map[model.Key]*model.Origin, len(m.winners))
	for _, f := range files {
		for _, object := range f.objects {
			winners[object.key] = object.Origin
		}
	}
	var arrived []model.Object
	var problems []model.Problem
	for _, f := range files {
		problems = append(problems, f.problems...)
		for _, object := range f.objects {
			if winner := winners[object.key]; winner != object.Origin {
				problems = append(problems, replacedBy(winner, object))
			} else if winner != m.winners[object.key] {
				arrived = append(arrived, object.Located)
			}
		}
	}
	var gone []model.Key
	for key := range m.winners {
		if winners[key] == nil {
			gone = append(gone, key)
		}
	}
	changed = len(arrived) > 0 || len(gone) > 0 || !slices.Equal(problems, m.problems)
	m.winners, m.problems = winners, problems
	m.set, err = m.set.Without(gone...).With(arrived...)
	return changed, err
}

func replacedBy(winner *model.Origin, loser keyedObject) model.Problem {
	return model.Problem{
		Object: loser.key, File: loser.Origin.File, Line: loser.Origin.Line, Reason: model.Conflict, Effect: model.Ignored,
		Message: fmt.Sprintf("is defined again at %s:%d, which replaces this one; remove or rename one of them", winner.File, winner.Line),
	}
}
