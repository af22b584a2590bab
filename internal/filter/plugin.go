package filter

import (
	"net/http"
	"slices"

	xdsmatcherv3 "github.com/cncf/xds/go/xds/type/matcher/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	compositev3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/composite/v3"
	faultv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/fault/v3"
	wasmfilterv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/wasm/v3"
	typev3 "github.com/envoyproxy/go-control-plane/envoy/type/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/route"
)

// Plugin is one filter of a chain, whose whole configuration arrives by ECDS, rules included. Had
// each rule a filter of its own, a new rule would drain the chain, and until then the old chain
// would run neither that rule nor the one that it replaces.
type Plugin struct {
	Name string
	Wasm Wasm
	// Rules are in order. Only the last may take all requests.
	Rules []PluginRule
}

// PluginRule says what a plugin does with some requests.
type PluginRule struct {
	Match PluginMatch
	// Config is the module's. Tools, if set, are served in place of the module.
	Config string
	Tools  *Tools
	// Broken says that it cannot run. Its requests get a 503, unless the plugin fails open.
	Broken bool
}

// PluginFilter returns a plugin's place in a chain. Unless it is for all requests, routes
// and hosts turn it on, so that a module that Envoy cannot load closes no others.
func PluginFilter(name string, forAll, failsOpen bool) listener.HTTPFilter {
	return listener.HTTPFilter{
		Name: name, Disabled: !forAll,
		Config: pass(), Discovered: true, OtherTypes: []proto.Message{&wasmfilterv3.Wasm{}, &compositev3.Composite{}}, ConfigIsDefault: failsOpen,
	}
}

// PluginOn returns the settings of a route or host that a plugin's rules may match.
func PluginOn(name string) route.FilterConfig { return mustConfig(name, nil) }

// Extension returns the plugin's resource.
func (p Plugin) Extension() *corev3.TypedExtensionConfig {
	if only := p.Rules[0]; only.Match.TakesAll() && only.Tools == nil {
		return wire.Extension(p.Name, p.filtersOf(only)[0])
	}
	var choices []*choice
	if slices.ContainsFunc(p.Rules, func(r PluginRule) bool { return len(r.Match.Hostnames) > 0 }) {
		choices = append(choices, &choice{Predicate: hostIsMalformed(), OnMatch: execute(refuse(http.StatusBadRequest))})
	}
	for _, rule := range p.Rules {
		choices = append(choices, &choice{Predicate: rule.Match.build(), OnMatch: execute(p.filtersOf(rule)...)})
	}
	return composite(p.Name, choices)
}

// composite takes at least one choice. The last may have no predicate.
func composite(name string, choices []*choice) *corev3.TypedExtensionConfig {
	matcher := &xdsmatcherv3.Matcher{}
	if last := len(choices) - 1; choices[last].Predicate == nil {
		matcher.OnNoMatch, choices = choices[last].OnMatch, choices[:last]
	}
	if len(choices) > 0 {
		matcher.MatcherType = firstOf(choices).MatcherType
	}
	return wire.Extension(name, &compositev3.Composite{Matcher: matcher})
}

func (p Plugin) filtersOf(rule PluginRule) []proto.Message {
	switch {
	case rule.Broken && p.Wasm.FailsOpen:
		return []proto.Message{pass()}
	case rule.Broken:
		return []proto.Message{refuse(http.StatusServiceUnavailable)}
	case rule.Tools != nil:
		return rule.Tools.filters()
	}
	return []proto.Message{p.Wasm.build(p.Name, rule.Config)}
}

func execute(filters ...proto.Message) *xdsmatcherv3.Matcher_OnMatch {
	if len(filters) == 1 {
		return action("run", &compositev3.ExecuteFilterAction{TypedConfig: wire.Extension("plugin", filters[0])})
	}
	chain := &compositev3.FilterChainConfiguration{}
	for _, filter := range filters {
		chain.TypedConfig = append(chain.TypedConfig, wire.Extension(string(proto.MessageName(filter).Name()), filter))
	}
	return action("run", &compositev3.ExecuteFilterAction{FilterChain: chain})
}

// pass returns a filter that does nothing.
func pass() proto.Message { return &faultv3.HTTPFault{} }

func refuse(status uint32) proto.Message {
	return &faultv3.HTTPFault{Abort: &faultv3.FaultAbort{
		ErrorType:  &faultv3.FaultAbort_HttpStatus{HttpStatus: status},
		Percentage: &typev3.FractionalPercent{Numerator: 100},
	}}
}
