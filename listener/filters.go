package listener

import (
	"slices"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	routerv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/router/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/wire"
)

// HTTPFilter is one filter of a chain.
type HTTPFilter struct {
	Name   string
	Config proto.Message
	// Disabled has it run only on the routes that configure it.
	Disabled bool
	// Discovered has its configuration arrive by ECDS, under Name, so that it can change
	// without a drain. Config then gives only its type, and OtherTypes any more that it may have.
	Discovered bool
	OtherTypes []proto.Message
	// ConfigIsDefault has Config count until one arrives that Envoy accepts. Requests else get a 500.
	ConfigIsDefault bool
	// NotForUpgrades leaves it out for websockets.
	NotForUpgrades bool
}

func buildHTTPFilters(filters []HTTPFilter, source cluster.ConfigSource) []*hcmv3.HttpFilter {
	router := HTTPFilter{Name: "envoy.filters.http.router", Config: &routerv3.Router{SuppressEnvoyHeaders: true}}
	var built []*hcmv3.HttpFilter
	for _, filter := range append(slices.Clip(filters), router) {
		entry := &hcmv3.HttpFilter{Name: filter.Name, Disabled: filter.Disabled}
		if filter.Discovered {
			entry.ConfigType = &hcmv3.HttpFilter_ConfigDiscovery{ConfigDiscovery: filter.discovery(source)}
		} else {
			entry.ConfigType = &hcmv3.HttpFilter_TypedConfig{TypedConfig: wire.Pack(filter.Config)}
		}
		built = append(built, entry)
	}
	return built
}

func (f HTTPFilter) discovery(source cluster.ConfigSource) *corev3.ExtensionConfigSource {
	discovery := &corev3.ExtensionConfigSource{ConfigSource: source.Build(), TypeUrls: []string{wire.TypeURL(f.Config)}}
	for _, other := range f.OtherTypes {
		discovery.TypeUrls = append(discovery.TypeUrls, wire.TypeURL(other))
	}
	if f.ConfigIsDefault {
		discovery.DefaultConfig = wire.Pack(f.Config)
	}
	return discovery
}

// buildUpgradeFilters returns nil where websockets can have the chain's own list.
func buildUpgradeFilters(c Chain) []*hcmv3.HttpFilter {
	isLeftOut := func(filter HTTPFilter) bool { return filter.NotForUpgrades }
	if !slices.ContainsFunc(c.Filters, isLeftOut) {
		return nil
	}
	return buildHTTPFilters(slices.DeleteFunc(slices.Clone(c.Filters), isLeftOut), c.Source)
}
