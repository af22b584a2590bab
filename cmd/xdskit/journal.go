package main

import (
	"log/slog"

	"github.com/xdskit/xdskit/model"
)

// A journal records each stored set, and logs what is newly wrong.
type journal struct {
	log     *slog.Logger
	monitor *monitor

	// These are what the last set had. Problems are without their lines, which move.
	problems map[model.Problem]bool
	errors   map[string]bool
}

func (j *journal) logProblems(problems []model.Problem) {
	previous := j.problems
	j.problems = make(map[model.Problem]bool, len(problems))
	for _, problem := range problems {
		unplaced := problem
		unplaced.Line = 0
		if j.problems[unplaced] = true; !previous[unplaced] {
			j.log.Warn(problem.String(), "reason", problem.Reason)
		}
	}
}

func (j *journal) logErrors(errs []error) {
	previous := j.errors
	j.errors = make(map[string]bool, len(errs))
	for _, err := range errs {
		if j.errors[err.Error()] = true; !previous[err.Error()] {
			j.log.Error("keeping the last good content of a file", "error", err)
		}
	}
}
