package hook

import (
	"cmp"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

type context struct {
	// The embedded interface is nil, and only lends its seal.
	model.HookContext

	runner *Runner
	// run is nil once the hook has returned. A context that was kept then finds nothing,
	// where it would have recorded its reads for another unit.
	run      *memo.Run
	call     Call
	problems []model.Problem
}

func (c *context) Proxy() model.Proxy { return c.call.Proxy }

func (c *context) Sources() []model.Key { return slices.Clone(c.call.Sources) }

func (c *context) Report(problem model.Problem) {
	problem.Object = cmp.Or(problem.Object, c.call.subject())
	problem.Reason, problem.Effect = cmp.Or(problem.Reason, model.InvalidValue), cmp.Or(problem.Effect, model.Ignored)
	c.problems = append(c.problems, problem)
}

func (c *context) UseCluster(name cluster.Name) error {
	if c.run == nil || c.call.UseCluster == nil {
		return errors.New("UseCluster needs a proxy; call it from an edit, an HTTP filter or Resources")
	}
	if err := name.Validate(); err != nil {
		return err
	}
	return c.call.UseCluster(c.run, name)
}

func (c *context) Get(key model.Key) model.Object {
	switch {
	case c.run == nil:
		return nil
	case c.call.storedOnly:
		return c.runner.feed.Stored(c.run, key).Object
	}
	return c.runner.feed.Lookup(c.run, key).Object
}

func (c *context) List(kind schema.GroupKind) []model.Object { return c.list(listKey{kind: kind}) }

func (c *context) Policies(kind schema.GroupKind, target model.Key) []model.Object {
	if target == (model.Key{}) {
		return nil
	}
	return c.list(listKey{kind, target})
}

func (c *context) list(key listKey) []model.Object {
	if !c.runner.Declares(key.kind) {
		// An empty list would leave out a policy that may be a guard. Run recovers.
		panic("the kind " + key.kind.String() + " is not in Hooks.Kinds")
	}
	if c.run == nil {
		return nil
	}
	var objects []model.Object
	for _, m := range c.runner.members.Values(c.run, key) {
		if object := c.Get(m.key); object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}
