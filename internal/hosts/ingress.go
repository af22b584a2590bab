package hosts

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// IngressOf returns the described proxy that stands for an ingress proxy's class.
func IngressOf(class model.Proxy) model.Proxy {
	proxy := model.Proxy{Kind: model.Ingress, Name: class.Name, Dialect: cmp.Or(class.Dialect, model.Nginx), ClusterID: class.ClusterID}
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

// ServesTLS reports whether any listener of a port takes HTTP over TLS.
func (t *Table) ServesTLS(run *memo.Run, port Port) bool { return t.servesTLS.Get(run, port) }

func (t *Table) findTLS(run *memo.Run, port Port) bool {
	return slices.ContainsFunc(t.listeners.All(run, port), func(l *memo.Entry[Port, Listener]) bool { return !l.Value.Closed && !l.Value.Streams })
}

// OneLabel returns the condition that a request's host has one label in the place of a wildcard's "*".
// Envoy's domains take any number.
func OneLabel(wildcard string) route.ValueMatch {
	// Envoy has matched the rest already, so counting dots is enough.
	return route.ValueMatch{Name: ":authority", Type: route.ValueRegex, Value: `[^.]+(?:\.[^.:]+){` + strconv.Itoa(strings.Count(wildcard, ".")) + `}\.?(?::\d+)?`}
}
