package hook

import (
	"fmt"
	"maps"
	"slices"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// A derivation feeds what Lower hooks give back into the graph. Losers stay indexed,
// to win when the winner goes.
type derivation struct {
	claims  *memo.Index[model.Key, derived]
	winners *memo.Unit[model.Key, derived]
}

type derived struct {
	owner  model.Key
	object model.Located
}

func (r *Runner) declareDerivation(graph *memo.Graph) {
	r.claims = memo.NewIndex[model.Key](graph, func(a, b derived) int { return a.owner.Compare(b.owner) })
	input.EachWhere(r.feed, func(key model.Key, _ model.Located) bool { return r.Kind(key.GroupKind()).Lower != nil }, r.lower)
	r.winners = memo.NewUnit(graph, r.chooseWinner)
	r.winners.Observe(func(key model.Key, _, winner derived) { r.feed.SetDerived(key, winner.object) })
}

func (r *Runner) lower(run *memo.Run, owner model.Key, object model.Located) {
	call := Call{Sources: []model.Key{owner}, storedOnly: true}
	var byKey map[model.Key]model.Located
	problems, err := r.Run(run, call, func(ctx model.HookContext) error {
		objects, err := r.Kind(owner.GroupKind()).Lower(ctx, object.Object)
		if err != nil {
			return err
		}
		byKey, err = readable(objects, owner.ClusterID)
		return err
	})
	if err != nil {
		problems = append(problems, call.Failure("Lower", "this object", model.Dropped, err))
	}
	for _, key := range slices.SortedFunc(maps.Keys(byKey), model.Key.Compare) {
		r.claims.Emit(run, key, derived{owner, byKey[key]})
		r.winners.Keep(run, key)
	}
	r.table.ReportToAll(run, problems)
}

// readable returns objects by key, in their owner's cluster.
func readable(objects []model.Object, cluster string) (map[model.Key]model.Located, error) {
	set, err := model.NewSet(objects...)
	if err != nil {
		return nil, err
	}
	byKey := make(map[model.Key]model.Located, set.Len())
	for key, object := range set.All() {
		key.ClusterID, object.ClusterID = cluster, cluster
		byKey[key] = object
	}
	for _, key := range slices.SortedFunc(maps.Keys(byKey), model.Key.Compare) {
		if !kind.IsRead(key.GroupKind()) {
			return nil, fmt.Errorf("it gave %s, of a kind that xdskit does not read", key)
		}
	}
	return byKey, nil
}

func (r *Runner) chooseWinner(run *memo.Run, key model.Key) (winner derived) {
	taken := r.feed.Stored(run, key).Object != nil
	for _, claim := range r.claims.Values(run, key) {
		if !taken {
			winner, taken = claim, true
			continue
		}
		loser := report.Report{Object: claim.owner}
		loser.Addf(nil, model.Conflict, model.Dropped, "it stands for %s, which exists already; rename one of them", key)
		r.table.ReportToAll(run, loser.Problems)
	}
	return winner
}

// Attribute turns a problem of a derived object into one of the object that users wrote.
func (r *Runner) Attribute(run *memo.Run, problem model.Problem) model.Problem {
	if r.winners == nil {
		return problem
	}
	if owner := r.winners.Get(run, problem.Object).owner; owner != (model.Key{}) {
		problem.Message = fmt.Sprintf("as %s: %s", problem.Object, check.Faults{{Field: problem.Field, Message: problem.Message}})
		problem.Object, problem.Field = owner, ""
	}
	return problem
}
