package filter

import (
	"strconv"

	filterchainv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/filter_chain/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
)

// wrapperFilter holds a place in a chain for a filter that a route brings.
func wrapperFilter(name string) listener.HTTPFilter {
	return listener.HTTPFilter{Name: name, Config: &filterchainv3.FilterChainConfig{}, Disabled: true}
}

// wrapped returns the settings of a route that brings some. Under one name, they replace those of the route's table.
func wrapped(filters ...proto.Message) proto.Message {
	chain := &filterchainv3.FilterChain{}
	for i, filter := range filters {
		name := "wrapped"
		if i > 0 {
			name += "." + strconv.Itoa(i)
		}
		chain.Filters = append(chain.Filters, wire.Extension(name, filter))
	}
	return &filterchainv3.FilterChainConfigPerRoute{FilterChain: chain}
}
