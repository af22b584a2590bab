package engine

import (
	"slices"

	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/mesh"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

type problemUnits struct {
	layerProblems *memo.Index[layerID, layerProblem]
	// replacedBinds has those whose listener a layer of exceptions builds itself.
	replacedBinds *memo.Index[layerID, mesh.Bind]
	problems      *memo.Unit[layerID, []model.Problem]
	allProblems   *memo.Unit[struct{}, []model.Problem]
}

// A subject is the host or the listener that a problem came up in, if any. A layer that
// replaces it hides the problem.
type subject struct {
	host string
	bind mesh.Bind
}

type layerProblem struct {
	subject
	model.Problem
}

func (e *Engine) declareProblemUnits() {
	g := &e.graph
	// Their readers sort.
	e.layerProblems = memo.NewIndex[layerID](g, func(_, _ layerProblem) int { return 0 })
	e.replacedBinds = memo.NewIndex[layerID](g, func(_, _ mesh.Bind) int { return 0 })
	e.problems = memo.NewUnit(g, e.gatherProblems)
	e.problems.Observe(e.publishProblems)
	e.allProblems = memo.NewUnit(g, e.gatherAllProblems)
	e.allProblems.Observe(func(_ struct{}, _, problems []model.Problem) { e.everyProblem = problems })
}

func (e *Engine) report(run *memo.Run, id layerID, about subject, problems ...model.Problem) {
	for _, problem := range problems {
		e.layerProblems.Emit(run, id, layerProblem{about, problem})
	}
}

// gatherProblems returns those of a top layer's class, and those that concern every proxy.
func (e *Engine) gatherProblems(run *memo.Run, top layerID) []model.Problem {
	problems := e.table.Problems(run, model.Proxy{})
	if l := top.Value(); l.role == gatewayRole {
		problems = append(problems, e.table.Problems(run, l.gateway.Value())...)
	}
	hidden := map[subject]bool{}
	for id := top; id != (layerID{}); id = id.Value().under {
		for _, p := range e.layerProblems.Values(run, id) {
			if !hidden[p.subject] {
				problems = append(problems, p.Problem)
			}
		}
		if l := id.Value(); l.role == exceptionsRole && e.layerProblems.Count(run, l.under) > 0 {
			for host := range e.covered.Get(run, id) {
				hidden[subject{host: host}] = true
			}
			for _, bind := range e.replacedBinds.Values(run, id) {
				hidden[subject{bind: bind}] = true
			}
		}
	}
	return e.tidy(run, problems)
}

func (e *Engine) tidy(run *memo.Run, problems []model.Problem) []model.Problem {
	for i, problem := range problems {
		problems[i] = e.hooks.Attribute(run, problem)
	}
	slices.SortFunc(problems, model.Problem.Compare)
	return report.WithoutEchoes(slices.Compact(problems))
}

func (e *Engine) gatherAllProblems(run *memo.Run, _ struct{}) []model.Problem {
	problems := e.tidy(run, e.table.Problems(run, model.Proxy{}))
	for _, proxy := range e.table.Proxies(run) {
		problems = append(problems, e.problems.Get(run, e.proxies.Get(run, proxy))...)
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
