// Package hook runs an embedder's hooks on the graph. It records what they read,
// checks what they give, and turns their errors and panics into problems.
package hook

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/policy"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// Runner holds the hooks of one graph.
type Runner struct {
	model.Hooks
	feed  *input.Feed
	table *hosts.Table
	// members has the objects of the declared kinds, by kind and by target.
	members *memo.Index[listKey, member]
	derivation
}

// A listKey has the zero target for all the objects of a kind.
type listKey struct {
	kind   schema.GroupKind
	target model.Key
}

type member struct {
	key     model.Key
	created time.Time
}

func compareMembers(a, b member) int {
	return cmp.Or(hosts.CompareAge(a.created, b.created), a.key.Compare(b.key))
}

// New declares the runner's units. Call it before any that reads objects, so that
// those which hooks derive are there first. Hooks must be valid.
func New(graph *memo.Graph, feed *input.Feed, table *hosts.Table, hooks model.Hooks) *Runner {
	r := &Runner{Hooks: hooks, feed: feed, table: table}
	r.Kinds = slices.Clone(hooks.Kinds)
	r.HTTPFilters = slices.SortedStableFunc(slices.Values(hooks.HTTPFilters), func(a, b model.HTTPFilter) int { return a.Position.Compare(b.Position) })
	r.members = memo.NewIndex[listKey](graph, compareMembers)
	if len(r.Kinds) > 0 {
		input.EachWhere(feed, func(key model.Key, _ model.Located) bool { return r.Declares(key.GroupKind()) }, r.addMember)
		r.declareDerivation(graph)
	}
	return r
}

// Kind returns the declaration of a kind, which is zero if there is none.
func (r *Runner) Kind(kind schema.GroupKind) model.CustomKind {
	for _, declared := range r.Kinds {
		if declared.GroupKind == kind {
			return declared
		}
	}
	return model.CustomKind{}
}

// Declares reports whether a kind is the embedder's.
func (r *Runner) Declares(kind schema.GroupKind) bool { return r.Kind(kind).Kind != "" }

// SeeProxy reports whether any hook that shapes listeners, routes or clusters is told the proxy.
func (r *Runner) SeeProxy() bool {
	return len(r.HTTPFilters) > 0 || r.EditRoute != nil || r.EditVirtualHost != nil || r.EditCluster != nil ||
		r.EditConnectionManager != nil || r.EditListener != nil
}

// CanFailInBuilders reports whether building a proxy can change a status.
func (r *Runner) CanFailInBuilders() bool {
	return len(r.Kinds)+len(r.HTTPFilters) > 0 || r.EditRoute != nil || r.EditConnectionManager != nil || r.EditListener != nil
}

func (r *Runner) addMember(run *memo.Run, key model.Key, object model.Located) {
	m := member{key: key}
	if meta, ok := object.Object.(metav1.Object); ok {
		m.created = meta.GetCreationTimestamp().Time
	}
	r.members.Emit(run, listKey{kind: key.GroupKind()}, m)
	var targets []model.Key
	problems := report.Report{Object: key}
	written, err := policy.Targets(key, object.Object)
	if err != nil {
		problems.Addf(report.At("spec"), model.UnreadableField, model.Ignored, "%v", err)
	}
	for _, target := range written {
		switch {
		case target.Name == "" || slices.Contains(targets, target.Key):
		case target.Namespace != key.Namespace && target.Namespace != "":
			problems.Addf(report.At("spec"), model.NotAttached, model.Ignored, "its target %s is in another namespace; move it there", target.Key)
		default:
			targets = append(targets, target.Key)
			r.members.Emit(run, listKey{key.GroupKind(), target.Key}, m)
			if r.feed.Lookup(run, target.Key).Object == nil {
				problems.Addf(report.At("spec"), model.NotAttached, model.Ignored,
					"its target %s of group %q is not found; add it, or correct the reference", target.Key, target.Group)
			}
		}
	}
	r.table.ReportToAll(run, problems.Problems)
}

// Call describes one call of a hook.
type Call struct {
	Proxy   model.Proxy
	Sources []model.Key
	// UseCluster is nil where there is no proxy.
	UseCluster func(*memo.Run, cluster.Name) error
	// storedOnly hides derived objects, so that deriving cannot feed on itself.
	storedOnly bool
}

// Run calls fn with a context, and returns the problems that it reported. The error
// is fn's own, or its panic.
func (r *Runner) Run(run *memo.Run, call Call, fn func(model.HookContext) error) (reported []model.Problem, err error) {
	ctx := &context{runner: r, run: run, call: call}
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v", value)
		}
		if problem, ok := errors.AsType[model.Problem](err); ok {
			// The failure's own problem says what the effect is.
			err = errors.New(strings.TrimSuffix(err.Error(), " ("+problem.Effect.String()+")"))
			problem.Effect = cmp.Or(problem.Effect, model.Dropped)
			ctx.Report(problem)
		}
		ctx.run, reported = nil, ctx.problems
	}()
	return nil, fn(ctx)
}

// Failure returns the problem of a hook that failed. What is the thing that it was for.
func (c Call) Failure(hook, what string, effect model.Effect, err error) model.Problem {
	return model.Problem{Object: c.subject(), Reason: model.HookFailed, Effect: effect, Message: fmt.Sprintf("the hook %s failed for %s: %v", hook, what, err)}
}

func (c Call) subject() model.Key {
	if len(c.Sources) == 0 {
		return model.Key{}
	}
	return c.Sources[0]
}
