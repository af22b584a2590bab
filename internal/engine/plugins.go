package engine

import (
	"slices"

	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/plugin"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// pluginUnits build the extensions of a top layer, which serve the chains of those below it too.
type pluginUnits struct {
	pluginLists   *memo.Unit[layerID, struct{}]
	pluginConfigs *memo.Unit[pluginKey, *wire.Resource]
}

type pluginKey struct {
	layer layerID
	name  string
}

func (e *Engine) declarePluginUnits() {
	e.pluginLists = memo.NewUnit(&e.graph, e.keepPlugins)
	e.pluginConfigs = memo.NewUnit(&e.graph, e.buildPlugin)
	e.pluginConfigs.Observe(func(key pluginKey, from, to *wire.Resource) { e.publish(key.layer, from, to) })
}

func (e *Engine) keepPlugins(run *memo.Run, id layerID) struct{} {
	for _, slot := range e.plugins.Slots(run, id.Value().class) {
		if proxyOf(id).Kind == model.GRPC {
			e.report(run, id, subject{}, model.Problem{Object: slot.Key, Reason: model.Unsupported, Effect: model.Ignored,
				Message: "a gRPC client runs no plugin; give this one a selector that leaves such clients out"})
			continue
		}
		if e.keepBackend(run, id, slot.Cluster); !e.scope.ClustersOnly {
			e.pluginConfigs.Keep(run, pluginKey{id, slot.Name})
		}
	}
	return struct{}{}
}

func (e *Engine) buildPlugin(run *memo.Run, key pluginKey) *wire.Resource {
	slots := e.plugins.Slots(run, key.layer.Value().class)
	at := slices.IndexFunc(slots, func(slot *plugin.Slot) bool { return slot.Name == key.name })
	if at < 0 { // it has just gone
		return nil
	}
	return e.encodeResource(wire.ExtensionType, key.name, e.plugins.Filter(run, slots[at]).Extension(), nil)
}

// addedFilters puts a port's plugins among the filters of hooks, which are in the order of e.hooks.HTTPFilters.
func (e *Engine) addedFilters(run *memo.Run, id layerID, port uint16, hooked []listener.HTTPFilter) filter.Added {
	byPhase := map[model.PluginPhase][]listener.HTTPFilter{}
	for _, slot := range e.plugins.Slots(run, id.Value().class) {
		if slot.Takes(id.Value().role == workloadRole, port) {
			byPhase[slot.Phase] = append(byPhase[slot.Phase], filter.PluginFilter(slot.Name, slot.ForAll, slot.FailsOpen))
		}
	}
	authenticators := 0
	for authenticators < len(hooked) && e.hooks.HTTPFilters[authenticators].Position == model.PositionAuthenticate {
		authenticators++
	}
	return filter.Added{
		Early: byPhase[model.PhaseAuthn],
		Late:  slices.Concat(hooked[:authenticators], byPhase[model.PhaseAuthz], hooked[authenticators:], byPhase[model.PhaseStats], byPhase[""]),
	}
}

// routesName returns that of a route configuration. A chain that is draining goes on following its
// own, and must not get the routes that count on a guard which it lacks.
func (e *Engine) routesName(run *memo.Run, table siteKey) string {
	return routeConfigName(table.site.Value()) + e.plugins.GuardSuffix(run, table.layer.Value().class)
}

// withPlugins returns a rule with the plugins turned on that may match it. Only a gateway's have rules.
func (e *Engine) withPlugins(run *memo.Run, id layerID, source model.Key, rule *route.Spec) *route.Spec {
	if id.Value().role != gatewayRole || e.scope.ClustersOnly {
		return rule
	}
	configs := e.plugins.ForRule(run, id.Value().class, source, rule)
	if len(configs) == 0 {
		return rule
	}
	marked := *rule
	marked.Filters.Configs = slices.Concat(rule.Filters.Configs, configs)
	return &marked
}
