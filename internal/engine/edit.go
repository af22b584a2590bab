package engine

import (
	"errors"
	"unique"

	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hook"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// An edit is one call of a hook that changes a built message.
type edit[M proto.Message] struct {
	hook.Call
	name string
	fn   func(model.Context, M) error
	// what names the message, and effect is what a failure does to it.
	what   string
	effect model.Effect
	// guard refuses the changes that would break references.
	guard func(before, after M) error
}

var errRenamed = errors.New("it may not change the name")

// apply returns the edited copy of a message, or else the problem that it has reported.
func (ed edit[M]) apply(e *Engine, run *memo.Run, message M) (edited M, failure *model.Problem) {
	failure = e.callHook(run, ed.Call, ed.name, ed.what, ed.effect, func(ctx model.Context) error {
		edited = proto.CloneOf(message)
		if err := ed.fn(ctx, edited); err != nil {
			return err
		}
		if err := ed.guard(message, edited); err != nil {
			return err
		}
		var err error
		edited, err = wire.Adopt(edited)
		return err
	})
	return edited, failure
}

// callHook reports all that a hook does, and also returns its failure.
func (e *Engine) callHook(run *memo.Run, call hook.Call, name, what string, effect model.Effect, fn func(model.Context) error) (failure *model.Problem) {
	call.UseCluster = func(run *memo.Run, name cluster.Name) error {
		if refusal := e.services.Check(run, name); refusal != nil {
			return errors.New(refusal.Message)
		}
		e.keepBackend(run, unique.Make(call.Proxy), name)
		return nil
	}
	problems, err := e.hooks.Run(run, call, fn)
	if err != nil {
		failure = new(call.Failure(name, what, effect, err))
		problems = append(problems, *failure)
	}
	e.table.Report(run, call.Proxy, problems)
	return failure
}

// callFor returns a call on behalf of some listeners of one proxy.
func callFor(proxy model.Proxy, listeners ...hosts.Listener) hook.Call {
	call := hook.Call{Proxy: proxy}
	for i, l := range listeners {
		if i == 0 || l.Source != listeners[i-1].Source {
			call.Sources = append(call.Sources, l.Source)
		}
	}
	return call
}
