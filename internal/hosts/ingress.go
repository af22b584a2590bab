package hosts

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// IngressOf returns the described proxy that stands for an ingress proxy's class.
func IngressOf(class model.Proxy) model.Proxy {
	proxy := model.Proxy{Kind: model.Ingress, Name: class.Name, Dialect: cmp.Or(class.Dialect, model.Nginx), Cluster: class.Cluster}
	if class.Dialect == "" && class.Name == string(model.Higress) {
		proxy.Dialect = model.Higress
	}
	return proxy
}

// IngressListeners returns those of every ingress proxy.
func IngressListeners(options model.Options) []model.IngressListener {
	if len(options.Ingress.Listeners) > 0 {
		return options.Ingress.Listeners
	}
	portMap := options.Listeners.PortMap
	return slices.DeleteFunc([]model.IngressListener{{Port: 80}, {Port: 443, TLS: true}, {Port: 8090, ClusterLocal: true}}, func(l model.IngressListener) bool {
		return portMap[l.Port] == 0 && slices.Contains(slices.Collect(maps.Values(portMap)), l.Port) // another is bound there
	})
}

// Placed is a valid rule that says itself where it is served.
type Placed struct {
	route.Spec
	Site     SiteID
	Hostname string
	// Rank puts it before those of its host with a lower one.
	Rank uint64
}

// Frame is what an ingress proxy has around its rules.
type Frame struct {
	HTTP listener.HTTPSettings
	TLS  listener.TLSSettings
	// Headers replace a client's own, on every chain.
	Headers     []listener.Header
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

// ServesTLS reports whether any listener of a port takes HTTP over TLS.
func (t *Table) ServesTLS(run *memo.Run, port Port) bool { return t.servesTLS.Get(run, port) }

func (t *Table) findTLS(run *memo.Run, port Port) bool {
	return slices.ContainsFunc(t.listeners.All(run, port), func(l *memo.Entry[Port, Listener]) bool { return !l.Value.Closed && !l.Value.Streams })
}

// Ranks of an ingress proxy's rules, from the last. A path's length and conditions fill the bits below them.
const (
	// NoMatchRank is for what a host answers if none of its rules matches.
	NoMatchRank uint64 = iota << 56
	// DefaultBackendRank is for an Ingress's default backend.
	DefaultBackendRank
	// KnativeRank and ProbeRank are for Knative's paths, which so cannot take an Ingress's requests.
	KnativeRank
	ProbeRank
	// RootRank, RegexRank, PrefixRank and ExactRank are for paths.
	RootRank
	RegexRank
	PrefixRank
	ExactRank
	// HostRank is for what a host does before any path is looked at.
	HostRank
	// GuardRank is for what keeps a request from all of a host's rules.
	GuardRank
)

// PathRank returns the rank of a path of one kind: the longest first, then by its further conditions.
func PathRank(kind uint64, length int, conditions ...int) uint64 {
	rank := kind | uint64(min(length, math.MaxUint16))<<40
	for i, count := range conditions {
		rank |= uint64(min(count, math.MaxUint8)) << (32 - 8*i)
	}
	return rank
}

// OneLabel returns the condition that a request's host has one label in the place of a wildcard's "*".
// Envoy's domains take any number.
func OneLabel(wildcard string) route.ValueMatch {
	// Envoy has matched the rest already, so counting dots is enough.
	return route.ValueMatch{Name: ":authority", Type: route.Matches, Value: `[^.]+(?:\.[^.:]+){` + strconv.Itoa(strings.Count(wildcard, ".")) + `}\.?(?::\d+)?`}
}
