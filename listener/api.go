package listener

import (
	listenerv3 "github.com/envoyproxy/go-control-plane/envoy/config/listener/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/wire"
)

// BuildAPI returns the listener by which a gRPC client finds the routes of the target
// with the given name. Of the chain it reads only Routes and Filters.
func BuildAPI(name string, c Chain) *listenerv3.Listener {
	c.Source = cluster.ConfigSource{} // a client refuses any but ADS
	manager := &hcmv3.HttpConnectionManager{StatPrefix: "grpc", RouteSpecifier: buildRDS(c), HttpFilters: buildHTTPFilters(c.Filters, cluster.ConfigSource{})}
	return &listenerv3.Listener{Name: name, ApiListener: &listenerv3.ApiListener{ApiListener: wire.Pack(manager)}}
}
