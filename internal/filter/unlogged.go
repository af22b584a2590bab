package filter

import (
	setmetadatav3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/set_metadata/v3"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/route"
)

// UnloggedName is that of a filter, and of the metadata by which it keeps a request out of the access log.
const UnloggedName = "xdskit.unlogged"

func unloggedFilter() listener.HTTPFilter {
	mark := &structpb.Struct{Fields: map[string]*structpb.Value{"unlogged": structpb.NewBoolValue(true)}}
	config := &setmetadatav3.Config{Metadata: []*setmetadatav3.Metadata{{MetadataNamespace: UnloggedName, Value: mark}}}
	return listener.HTTPFilter{Name: UnloggedName, Config: config, Disabled: true}
}

// Unlogged returns the settings of a route whose requests are not logged.
func Unlogged() route.FilterConfig { return mustConfig(UnloggedName, nil) }
