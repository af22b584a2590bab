package engine

import (
	"slices"

	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

func (e *Engine) gatherProblems(run *memo.Run, proxy model.Proxy) []model.Problem {
	return e.problemsOf(run, proxy)
}

func (e *Engine) gatherAllProblems(run *memo.Run, _ struct{}) []model.Problem {
	proxies := e.table.Proxies(run)
	for _, proxy := range proxies {
		e.proxies.Keep(run, proxy)
	}
	return e.problemsOf(run, proxies...)
}

// problemsOf returns those of some proxies, and those that concern them all. It is
// never nil, which would mean that a proxy is no longer in use.
func (e *Engine) problemsOf(run *memo.Run, proxies ...model.Proxy) []model.Problem {
	problems := []model.Problem{}
	for _, proxy := range append(slices.Clip(proxies), model.Proxy{}) {
		for _, problem := range e.table.Problems(run, proxy) {
			problems = append(problems, e.hooks.Attribute(run, problem))
		}
	}
	slices.SortFunc(problems, model.Problem.Compare)
	return slices.Compact(problems)
}

// AllProblems returns those of the whole set. From the first call on, every proxy that
// the set describes is kept built.
func (e *Engine) AllProblems() []model.Problem {
	e.allProblems.Pin(struct{}{})
	e.graph.Settle()
	return newOutput(nil, e.everyProblem, e.set).Problems()
}
