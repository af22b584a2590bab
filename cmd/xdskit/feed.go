package main

import (
	"log/slog"
	"slices"
	"time"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/manifest"
	"github.com/xdskit/xdskit/model"
)

// A fileFeed stores each state of the watched files, and logs what is newly wrong.
type fileFeed struct {
	cache   *cache.Cache
	log     *slog.Logger
	monitor *monitor

	// These are what the last update had. Problems are without their lines, which move.
	problems map[model.Problem]bool
	errors   map[string]bool
}

func (f *fileFeed) store(update manifest.Update) {
	started := time.Now()
	revision := f.cache.Store(update.Set)
	elapsed := time.Since(started)
	problems := slices.Concat(update.Problems, f.cache.Problems())
	f.monitor.stored(elapsed, len(problems), len(update.Errors))
	f.log.Info("loaded the manifests", "revision", revision, "objects", update.Set.Len(), "problems", len(problems))
	f.logProblems(problems)
	f.logErrors(update.Errors)
}

func (f *fileFeed) logProblems(problems []model.Problem) {
	previous := f.problems
	f.problems = make(map[model.Problem]bool, len(problems))
	for _, problem := range problems {
		unplaced := problem
		unplaced.Line = 0
		if f.problems[unplaced] = true; !previous[unplaced] {
			f.log.Warn(problem.String(), "reason", problem.Reason)
		}
	}
}

func (f *fileFeed) logErrors(errs []error) {
	previous := f.errors
	f.errors = make(map[string]bool, len(errs))
	for _, err := range errs {
		if f.errors[err.Error()] = true; !previous[err.Error()] {
			f.log.Error("keeping the last good content of a file", "error", err)
		}
	}
}
