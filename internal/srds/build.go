package srds

import (
	mutationv3 "github.com/envoyproxy/go-control-plane/envoy/config/common/mutation_rules/v3"
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	earlymutationv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/http/early_header_mutation/header_mutation/v3"

	"github.com/xdskit/xdskit/internal/wire"
)

// Header holds a request's key. It replaces a client's own, and each scope's routes remove it.
const Header = "x-xdskit-scope"

// A proxy has one set of scopes for all its chains, so a key starts with the name of its own.
const chainName = "%FILTER_CHAIN_NAME%"

// KeyFormat returns an Envoy format string for the key of a request to a known host.
func KeyFormat(host string) string { return Name(chainName, Of(host)) }

// Build returns the scope with a [Name].
func Build(name string) *routev3.ScopedRouteConfiguration {
	fragment := &routev3.ScopedRouteConfiguration_Key_Fragment{Type: &routev3.ScopedRouteConfiguration_Key_Fragment_StringKey{StringKey: name}}
	return &routev3.ScopedRouteConfiguration{
		Name:                   name,
		RouteConfigurationName: name,
		Key:                    &routev3.ScopedRouteConfiguration_Key{Fragments: []*routev3.ScopedRouteConfiguration_Key_Fragment{fragment}},
	}
}

// Apply has a chain that names a route configuration use that one's scopes, and gives it that name.
func Apply(chain *listenerv3.FilterChain) {
	packed, manager := chain.Filters[0].GetTypedConfig(), &hcmv3.HttpConnectionManager{}
	_ = packed.UnmarshalTo(manager) // the bytes are our own
	whole := manager.GetRds()
	chain.Name = whole.RouteConfigName
	manager.RouteSpecifier = &hcmv3.HttpConnectionManager_ScopedRoutes{ScopedRoutes: &hcmv3.ScopedRoutes{
		Name:            whole.RouteConfigName,
		ScopeKeyBuilder: readKey(),
		RdsConfigSource: whole.ConfigSource,
		ConfigSpecifier: &hcmv3.ScopedRoutes_ScopedRds{ScopedRds: &hcmv3.ScopedRds{ScopedRdsConfigSource: whole.ConfigSource}},
	}}
	manager.EarlyHeaderMutationExtensions = append(manager.EarlyHeaderMutationExtensions, wire.Extension("scope", writeKey()))
	packed.Value = wire.Pack(manager).Value
}

func writeKey() *earlymutationv3.HeaderMutation {
	key := &corev3.HeaderValueOption{
		Header:       &corev3.HeaderValue{Key: Header, Value: chainName + "/%CEL(" + hashExpression() + ")%"},
		AppendAction: corev3.HeaderValueOption_OVERWRITE_IF_EXISTS_OR_ADD,
	}
	return &earlymutationv3.HeaderMutation{Mutations: []*mutationv3.HeaderMutation{{Action: &mutationv3.HeaderMutation_Append{Append: key}}}}
}

func readKey() *hcmv3.ScopedRoutes_ScopeKeyBuilder {
	header := &hcmv3.ScopedRoutes_ScopeKeyBuilder_FragmentBuilder_HeaderValueExtractor{
		Name:        Header,
		ExtractType: &hcmv3.ScopedRoutes_ScopeKeyBuilder_FragmentBuilder_HeaderValueExtractor_Index{},
	}
	return &hcmv3.ScopedRoutes_ScopeKeyBuilder{Fragments: []*hcmv3.ScopedRoutes_ScopeKeyBuilder_FragmentBuilder{
		{Type: &hcmv3.ScopedRoutes_ScopeKeyBuilder_FragmentBuilder_HeaderValueExtractor_{HeaderValueExtractor: header}},
	}}
}
