package engine

import (
	"errors"

	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hook"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// An edit is one call of a hook that changes a built message.
type edit[M proto.Message] struct {
	call
	name string
	fn   func(model.HookContext, M) error
	// what names the message, and effect is what a failure does to it.
	what   string
	effect model.Effect
	// guard refuses the changes that would break references.
	guard func(before, after M) error
}

var errRenamed = errors.New("it may not change the name")

// apply returns the edited copy of a message, or else the problem that it has reported.
func (ed edit[M]) apply(e *Engine, run *memo.Run, message M) (edited M, failure *model.Problem) {
	failure = e.callHook(run, ed.call, ed.name, ed.what, ed.effect, func(ctx model.HookContext) error {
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

// A call says whom a hook is called for.
type call struct {
	layer   layerID
	sources []model.Key
}

// callHook reports all that a hook does, and also returns its failure.
func (e *Engine) callHook(run *memo.Run, c call, name, what string, effect model.Effect, fn func(model.HookContext) error) (failure *model.Problem) {
	hooked := hook.Call{Proxy: proxyOf(c.layer), Sources: c.sources}
	hooked.UseCluster = func(run *memo.Run, name cluster.Name) error { return e.useCluster(run, c.layer, name) }
	problems, err := e.hooks.Run(run, hooked, fn)
	if err != nil {
		failure = new(hooked.Failure(name, what, effect, err))
		problems = append(problems, *failure)
	}
	e.report(run, c.layer, subject{}, problems...)
	return failure
}

func (e *Engine) useCluster(run *memo.Run, id layerID, name cluster.Name) error {
	if refusal := e.services.Check(run, proxyOf(id), name); refusal != nil {
		return errors.New(refusal.Message)
	}
	e.keepBackend(run, id, name)
	return nil
}

// callFor returns a call on behalf of some listeners of a gateway.
func callFor(id layerID, listeners ...hosts.Listener) call {
	c := call{layer: id}
	for i, l := range listeners {
		if i == 0 || l.Source != listeners[i-1].Source {
			c.sources = append(c.sources, l.Source)
		}
	}
	return c
}

// callForWorkload returns a call for a part of a sidecar that no one object is behind.
func callForWorkload(id layerID) call {
	proxy := proxyOf(id)
	return call{id, []model.Key{model.Key{ClusterID: proxy.ClusterID}.Sibling(kind.Namespace, "", proxy.Namespace)}}
}
