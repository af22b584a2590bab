package listener

import (
	"slices"

	routerv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/router/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/wire"
)

// HTTPFilter is one filter of a chain.
type HTTPFilter struct {
	Name   string
	Config proto.Message
	// Disabled has it run only on the routes that configure it.
	Disabled bool
}

func buildHTTPFilters(filters []HTTPFilter) []*hcmv3.HttpFilter {
	router := HTTPFilter{Name: "envoy.filters.http.router", Config: &routerv3.Router{SuppressEnvoyHeaders: true}}
	var built []*hcmv3.HttpFilter
	for _, filter := range append(slices.Clip(filters), router) {
		built = append(built, &hcmv3.HttpFilter{
			Name:       filter.Name,
			ConfigType: &hcmv3.HttpFilter_TypedConfig{TypedConfig: wire.Pack(filter.Config)},
			Disabled:   filter.Disabled,
		})
	}
	return built
}
