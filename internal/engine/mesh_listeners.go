package engine

import (
	"cmp"

	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"

	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

func (e *Engine) buildMeshListener(run *memo.Run, key bindKey) *wire.Resource {
	id, name, proxy := key.layer, key.bind.ListenerName(), proxyOf(key.layer)
	if id.Value().role == exceptionsRole {
		e.replacedBinds.Emit(run, id, key.bind)
	}
	claims := visible(e, run, e.claims, id, key.in)
	switch {
	case len(claims) == 0:
		return absent(id, wire.ListenerType, name)
	case proxy.Kind == model.GRPC:
		chain := listener.Chain{Routes: claims[0].Routes.RoutesName(), Source: e.options.Bootstrap.ConfigSource, Filters: filter.ForGRPC()}
		return e.encodeResource(wire.ListenerType, name, listener.BuildAPI(name, chain), nil)
	}
	spec, conflicts := e.planner.Listener(claims, id.Value().registryOnly, proxy.Capture)
	e.report(run, id, subject{bind: key.bind}, conflicts...)
	return e.buildWholeListener(run, id, spec)
}

// buildWholeListener returns nil if a hook fails for the listener itself.
func (e *Engine) buildWholeListener(run *memo.Run, id layerID, spec listener.Spec) *wire.Resource {
	chains, fallback, c := spec.Chains, spec.Fallback, callForWorkload(id)
	spec.Chains, spec.Fallback = nil, nil
	built, failure := e.editListener(run, c, listener.Build(spec))
	if failure != nil {
		return nil
	}
	build := func(chain listener.Chain) *listenerv3.FilterChain {
		if chain.Routes == "" {
			e.keepSecrets(run, id, chain)
			return listener.BuildChain(chain)
		}
		hooked, failure := e.buildHTTPChain(run, c, cmp.Or(chain.Port, spec.Port), chain)
		if failure != nil {
			return listener.BuildChain(listener.Chain{Name: chain.Name, Match: chain.Match})
		}
		e.keepSecrets(run, id, chain)
		return hooked
	}
	for _, chain := range chains {
		built.FilterChains = append(built.FilterChains, build(chain))
	}
	if fallback != nil {
		built.DefaultFilterChain = build(*fallback)
	}
	return e.encodeResource(wire.ListenerType, spec.Name, built, nil)
}
