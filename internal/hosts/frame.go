package hosts

import (
	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/route"
)

// Frame is what an ingress proxy has around its rules.
type Frame struct {
	HTTP listener.HTTPSettings
	TLS  listener.TLSSettings
	// Headers replace a client's own, on every chain.
	Headers     []listener.TrustedHeader
	Filters     filter.Ingress
	BufferLimit uint32
	// Ports has each listener's.
	Ports map[uint16]PortFrame
	// LimitStatus answers a client that is over its rate.
	LimitStatus int
}

// PortFrame is the part of a frame for one listener.
type PortFrame struct {
	ProxyProtocol bool
	// Table has the header edits and filter settings of all its routes. A route's own win.
	Table route.Filters
}
