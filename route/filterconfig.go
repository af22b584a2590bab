package route

import (
	"fmt"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/wire"
)

// FilterConfig turns on one of the chain's HTTP filters for a route, with settings for
// that route. It is immutable.
type FilterConfig struct {
	filter string
	// typeURL is empty to use the chain's settings.
	typeURL, encoded string
	calls            cluster.Name
}

// NewFilterConfig returns the configuration of the filter with the given name. Settings
// are the filter's per-route message, or nil to use those in the chain.
func NewFilterConfig(filter string, settings proto.Message) (FilterConfig, error) {
	if err := check.Name(filter); err != nil {
		return FilterConfig{}, fmt.Errorf("the filter's name %w", err)
	}
	if settings == nil {
		return FilterConfig{filter: filter}, nil
	}
	settings, err := wire.Adopt(settings)
	if err != nil {
		return FilterConfig{}, fmt.Errorf("the settings of filter %s: %w", filter, err)
	}
	packed := wire.Pack(settings)
	return FilterConfig{filter: filter, typeURL: packed.TypeUrl, encoded: string(packed.Value)}, nil
}

// Calling returns the configuration with a cluster that the filter calls, which is then
// one of its route's [Spec.Clusters].
func (c FilterConfig) Calling(name cluster.Name) FilterConfig {
	c.calls = name
	return c
}

// Filter returns the name of the filter.
func (c FilterConfig) Filter() string { return c.filter }

// AddTo gives a built route the configuration, in place of any for the same filter.
func (c FilterConfig) AddTo(built *routev3.Route) {
	packed := &anypb.Any{TypeUrl: c.typeURL, Value: []byte(c.encoded)}
	if c.typeURL == "" {
		packed = wire.Pack(&routev3.FilterConfig{Config: &anypb.Any{}})
	}
	if built.TypedPerFilterConfig == nil {
		built.TypedPerFilterConfig = map[string]*anypb.Any{}
	}
	built.TypedPerFilterConfig[c.filter] = packed
}
