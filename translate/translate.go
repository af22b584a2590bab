// Package translate turns a set of objects into the xDS of one proxy. Start with
// [Build].
//
// Every function here is pure: equal arguments give equal bytes, whatever order the
// objects were added in. A program that translates again after each change should
// use package cache, which gives the same results for the cost of the change.
package translate

import (
	"github.com/xdskit/xdskit/internal/engine"
	"github.com/xdskit/xdskit/model"
)

// Build returns all that a proxy needs to serve a set. A bad object is no error:
// it costs only its own rule or listener, and is among the result's problems. So is
// a proxy that the set does not describe, which gets no resources.
//
// The error wraps [model.ErrInvalidProxy] or [model.ErrInvalidOptions].
func Build(set model.Set, proxy model.Proxy, options model.Options) (*Result, error) {
	e, err := start(proxy, options, engine.Scope{})
	if err != nil {
		return nil, err
	}
	e.Store(set)
	return (*Result)(e.Output(proxy)), nil
}

func start(proxy model.Proxy, options model.Options, scope engine.Scope) (engine.Translator, error) {
	if err := proxy.Validate(); err != nil {
		return nil, err
	}
	e, err := engine.New(options, scope)
	if err != nil {
		return nil, err
	}
	e.Acquire(proxy)
	return e, nil
}

// Proxies returns the proxies that a set describes, whichever controller their classes
// name, in a fixed order. Of the mesh's, it has a plain sidecar for each namespace with
// a Sidecar, or with a route for the mesh. The error wraps [model.ErrInvalidOptions].
func Proxies(set model.Set, options model.Options) ([]model.Proxy, error) {
	e, err := engine.New(options, engine.Scope{})
	if err != nil {
		return nil, err
	}
	return e.Proxies(set), nil
}

// Problems returns the problems of every proxy that a set describes, and of the objects
// that reach none, each once, in the order of [model.Problem.Compare]. The error wraps
// [model.ErrInvalidOptions].
func Problems(set model.Set, options model.Options) ([]model.Problem, error) {
	e, err := engine.New(options, engine.Scope{})
	if err != nil {
		return nil, err
	}
	e.Store(set)
	return e.AllProblems(), nil
}
