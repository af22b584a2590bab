package engine

import (
	"slices"
	"unique"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// Proxies returns those that a set describes, in order. It may store the set.
func (e *Engine) Proxies(set model.Set) []model.Proxy {
	var proxies []model.Proxy
	add := func(key model.Key) {
		switch key.GroupKind() {
		case kind.Gateway:
			proxies = append(proxies, model.Proxy{Kind: model.Gateway, Namespace: key.Namespace, Name: key.Name})
		case kind.NeutralListener:
			proxies = append(proxies, model.Proxy{Kind: model.Gateway, Name: key.Namespace})
		}
	}
	for key := range set.All() {
		add(key)
	}
	if len(e.hooks.Kinds) > 0 { // only then can there be more, and need anything run
		e.Store(set)
		for key := range e.feed.DerivedKeys() {
			add(key)
		}
	}
	slices.SortFunc(proxies, hosts.CompareProxies)
	return slices.Compact(proxies)
}

// keepProxy is the root of a proxy's output. Its value says that the proxy is in use.
func (e *Engine) keepProxy(run *memo.Run, proxy model.Proxy) bool {
	e.problems.Keep(run, proxy)
	if e.hooks.Resources != nil {
		e.added.Keep(run, proxy)
	}
	ports := e.table.Ports(run, proxy)
	if collector, tracing := e.services.Collector(); tracing && len(ports) > 0 {
		e.keepBackend(run, unique.Make(proxy), collector)
	}
	if !e.scope.ClustersOnly {
		for _, number := range ports {
			e.listeners.Keep(run, hosts.Port{Proxy: proxy, Number: number})
		}
	}
	e.reportIfUndescribed(run, proxy)
	return true
}

// A proxy whose Gateway is deleted gets an empty output, not an error, so that it
// stops serving.
func (e *Engine) reportIfUndescribed(run *memo.Run, proxy model.Proxy) {
	var problems report.Report
	switch {
	case proxy.Namespace != "" && !e.gatewayAPI.Describes(run, proxy):
		problems.Object = model.NewKey(kind.Gateway, proxy.Namespace, proxy.Name)
		problems.Addf(nil, model.GatewayNotFound, model.Dropped, "it is not found, so its proxy serves nothing; add it, or correct the proxy's name")
	case proxy.Namespace == "" && !e.neutral.Describes(run, proxy):
		problems.Addf(nil, model.GatewayNotFound, model.Dropped,
			"no Listener has the gateway %q, so its proxy serves nothing; add one, or give the proxy the namespace of a Gateway", proxy.Name)
	}
	e.table.Report(run, proxy, problems.Problems)
}

func (e *Engine) followAttachments(proxy model.Proxy, _, inUse bool) {
	if inUse {
		e.placements.Start(proxy)
	} else {
		e.placements.Stop(proxy)
	}
}
