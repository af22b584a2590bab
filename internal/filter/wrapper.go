package filter

import (
	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	filterchainv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/filter_chain/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
)

// wrapperFilter holds a place in a chain for a filter that a route brings.
func wrapperFilter(name string) listener.HTTPFilter {
	return listener.HTTPFilter{Name: name, Config: &filterchainv3.FilterChainConfig{}, Disabled: true}
}

// wrapped returns the settings of a route that brings one. Under one name, it replaces that of the route's table.
func wrapped(filter proto.Message) proto.Message {
	chain := &filterchainv3.FilterChain{Filters: []*corev3.TypedExtensionConfig{wire.Extension("wrapped", filter)}}
	return &filterchainv3.FilterChainConfigPerRoute{FilterChain: chain}
}
