package hosts

import (
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

type proxyRoute struct {
	proxy model.Proxy
	route model.Key
}

// FailRule emits that a builder closed a rule of the problem's object.
func (t *Table) FailRule(run *memo.Run, proxy model.Proxy, problem model.Problem) {
	t.failedRules.Emit(run, proxyRoute{proxy, problem.Object}, problem)
}

// RuleFailures returns what FailRule emitted for a route.
func (t *Table) RuleFailures(run *memo.Run, proxy model.Proxy, route model.Key) []model.Problem {
	return t.failedRules.Values(run, proxyRoute{proxy, route})
}

// FailListeners emits that a builder closed some listeners.
func (t *Table) FailListeners(run *memo.Run, listeners []Listener, problem model.Problem) {
	for _, l := range listeners {
		t.failedListeners.Emit(run, l.Site, problem)
	}
}

// ListenerFailure returns the first that FailListeners emitted for a site.
func (t *Table) ListenerFailure(run *memo.Run, site SiteID) (model.Problem, bool) {
	return t.failedListeners.First(run, site)
}
