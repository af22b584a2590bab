package filter

import (
	"net/http"
	"slices"

	xdsmatcherv3 "github.com/cncf/xds/go/xds/type/matcher/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	compositev3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/composite/v3"
	wasmfilterv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/wasm/v3"
	wasmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/wasm/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/wire"
)

// StandIn returns a plugin for a proxy that has refused it. Its rules match as they were meant to,
// but run only what the proxy has accepted before, which may be nil. The others are broken.
func StandIn(refused, accepted *corev3.TypedExtensionConfig) *corev3.TypedExtensionConfig {
	known, rules := rulesOf(accepted), rulesOf(refused)
	for _, rule := range rules {
		sameMatch := slices.IndexFunc(known, func(k *choice) bool { return proto.Equal(k.Predicate, rule.Predicate) })
		switch {
		case slices.ContainsFunc(known, func(k *choice) bool { return proto.Equal(k.OnMatch, rule.OnMatch) }):
		case sameMatch >= 0:
			rule.OnMatch = known[sameMatch].OnMatch
		default:
			rule.OnMatch = broken(rule.OnMatch)
		}
	}
	return composite(refused.Name, rules)
}

// rulesOf undoes [Plugin.Extension]. The rule for all requests has no predicate.
func rulesOf(extension *corev3.TypedExtensionConfig) []*choice {
	config, err := extension.GetTypedConfig().UnmarshalNew()
	if err != nil { // there is none
		return nil
	}
	whole, isComposite := config.(*compositev3.Composite)
	if !isComposite {
		return []*choice{{OnMatch: execute(config)}}
	}
	rules := whole.Matcher.GetMatcherList().GetMatchers()
	if rest := whole.Matcher.GetOnNoMatch(); rest != nil {
		rules = append(rules, &choice{OnMatch: rest})
	}
	return rules
}

func broken(onMatch *xdsmatcherv3.Matcher_OnMatch) *xdsmatcherv3.Matcher_OnMatch {
	var run compositev3.ExecuteFilterAction
	var module wasmfilterv3.Wasm
	_ = onMatch.GetAction().GetTypedConfig().UnmarshalTo(&run) // there is no other action
	switch filter := run.TypedConfig.GetTypedConfig(); {
	case filter.GetTypeUrl() == wire.TypeURL(pass()):
		return onMatch
	case filter.UnmarshalTo(&module) == nil && module.Config.FailurePolicy == wasmv3.FailurePolicy_FAIL_OPEN:
		return execute(pass())
	}
	return execute(refuse(http.StatusServiceUnavailable))
}
