package filter

import (
	"math"

	bodysizev3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/body_size_limit/v3"
	bufferv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/buffer/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/route"
)

// BodyName is that of the filter which limits a request's body.
const BodyName = "xdskit.body"

// Body answers 413 to a request whose body is too large.
type Body struct {
	// MaxBytes is above zero.
	MaxBytes uint64
	// Buffer reads all of it, into memory, before the backend gets any.
	Buffer bool
}

// The filter that limits has no form for a route, so it runs inside one that has. It
// would count a websocket's bytes too.
func bodyFilter() listener.HTTPFilter {
	wrapper := wrapperFilter(BodyName)
	wrapper.NotForUpgrades = true
	return wrapper
}

// Config returns the settings of a route.
func (b Body) Config() route.FilterConfig {
	var limit proto.Message = &bodysizev3.BodySizeLimit{MaxRequestBytes: wrapperspb.UInt64(b.MaxBytes)}
	if b.Buffer {
		limit = &bufferv3.Buffer{MaxRequestBytes: wrapperspb.UInt32(uint32(min(b.MaxBytes, math.MaxUint32)))}
	}
	return mustConfig(BodyName, wrapped(limit))
}
