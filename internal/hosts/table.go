// Package hosts is the one table of ports, hosts and rules. Every source writes
// to it in the same terms, and the engine builds from nothing else.
package hosts

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
	"unique"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// Site is the part of a proxy's traffic that one listener takes.
type Site struct {
	// Proxy is the gateway as it is described, without what tells its classes apart.
	Proxy model.Proxy
	// Port is the listener's own, before any port map.
	Port uint16
	// Hostname is in lower case, and is Any for a listener without one.
	Hostname string
	TLS      bool
	// TCP and UDP sites have no host names, and so take their whole port.
	TCP, UDP bool
}

// SiteID is a Site that is cheap to copy, compare and hash.
type SiteID = unique.Handle[Site]

// Port is one port of one proxy.
type Port struct {
	Proxy  model.Proxy
	Number uint16
}

// Listener is a listener that holds its site.
type Listener struct {
	Site   SiteID
	Source model.Key
	// Address, if set, is the one that its port binds.
	Address netip.Addr
	// Secrets are its certificates. TLS replaces the options' settings, and Clients may be nil.
	Secrets []cluster.Secret
	TLS     *listener.TLSSettings
	Clients *listener.ClientCheck
	// Headers replace a client's own.
	Headers []listener.TrustedHeader
	// Shares says that it gives only a certificate, and has the routes of its port's site for any host.
	Shares bool
	// Streams says that it serves those, and no HTTP.
	Streams bool
	// HTTPSOnly are the host names whose requests it redirects to HTTPS.
	HTTPSOnly []string
	// Closed marks one that cannot serve. It keeps its site, so that its requests
	// do not fall to a wider listener.
	Closed bool
}

// Table holds what the sources have emitted.
type Table struct {
	// Attachments are by proxy, in no order.
	Attachments *memo.Index[model.Proxy, Attachment]

	// RouteExceptions are the hosts whose mesh routes depend on a proxy's namespace or labels.
	RouteExceptions *Exceptions

	configClusters []string
	// gatewayClusters has the clusters that have a gateway, by its name.
	gatewayClusters *memo.Index[model.Proxy, string]
	// meshRoutes are by host, sidecars by namespace, and selected by "KEY=VALUE".
	meshRoutes *memo.Index[string, MeshRoute]
	sidecars   *memo.Index[string, *Sidecar]
	selected   *memo.Index[string, struct{}]
	// described has the proxies that some object describes.
	described *memo.Index[struct{}, model.Proxy]
	// These have what failed after lowering, for statuses.
	failedRules     *memo.Index[proxyRoute, model.Problem]
	failedListeners *memo.Index[SiteID, model.Problem]

	ports     *memo.Index[model.Proxy, uint16]
	listeners *memo.Index[Port, Listener]
	sites     *memo.Index[SiteID, Listener]
	servesTLS *memo.Unit[Port, bool]
	// problems are by proxy. Those of the zero proxy concern them all.
	problems *memo.Index[model.Proxy, model.Problem]
}

// NewTable declares the table's indexes.
func NewTable(graph *memo.Graph, configClusters []string) *Table {
	t := &Table{
		Attachments:     memo.NewIndex[model.Proxy, Attachment](graph, nil),
		RouteExceptions: NewExceptions(graph),
		configClusters:  configClusters,
		gatewayClusters: memo.NewIndex[model.Proxy](graph, strings.Compare),
		meshRoutes:      memo.NewIndex[string](graph, compareMeshRoutes),
		sidecars:        memo.NewIndex[string](graph, func(a, b *Sidecar) int { return a.Compare(b.Origin) }),
		selected:        memo.NewIndex[string, struct{}](graph, nil),
		described:       memo.NewIndex[struct{}](graph, CompareProxies),
		failedRules:     memo.NewIndex[proxyRoute](graph, model.Problem.Compare),
		failedListeners: memo.NewIndex[SiteID](graph, model.Problem.Compare),
		ports:           memo.NewIndex[model.Proxy](graph, cmp.Compare[uint16]),
		listeners:       memo.NewIndex[Port](graph, compareListeners),
		sites:           memo.NewIndex[SiteID](graph, compareListeners),
		problems:        memo.NewIndex[model.Proxy](graph, model.Problem.Compare),
	}
	t.servesTLS = memo.NewUnit(graph, t.findTLS)
	return t
}

// compareListeners goes by host name. An Ingress and a Knative Ingress may both have
// one, and then the listener that guards it goes first, and then one that serves.
func compareListeners(a, b Listener) int {
	if order := cmp.Compare(a.Site.Value().Hostname, b.Site.Value().Hostname); order != 0 {
		return order
	}
	return cmp.Or(FalseFirst(a.Shares, b.Shares), FalseFirst(a.Closed, b.Closed), a.Source.Compare(b.Source))
}

// AddListener emits a listener whose claim has won. See [Settle].
func (t *Table) AddListener(run *memo.Run, l Listener) {
	site := l.Site.Value()
	t.sites.Emit(run, l.Site, l)
	if site.UDP { // it is built for its route, and shares nothing with the TCP port of its number
		return
	}
	t.ports.Emit(run, site.Proxy, site.Port)
	t.listeners.Emit(run, Port{site.Proxy, site.Port}, l)
}

// Ports returns a proxy's TCP ports in order.
func (t *Table) Ports(run *memo.Run, proxy model.Proxy) []uint16 {
	return slices.Compact(t.ports.Values(run, proxy))
}

// Listeners returns those of a port, by host name.
func (t *Table) Listeners(run *memo.Run, port Port) []Listener {
	return slices.CompactFunc(t.listeners.Values(run, port), func(a, b Listener) bool { return a.Site == b.Site })
}

// Listener returns the one that holds a site.
func (t *Table) Listener(run *memo.Run, site SiteID) (Listener, bool) {
	return t.sites.First(run, site)
}

// Report emits problems that concern one proxy.
func (t *Table) Report(run *memo.Run, proxy model.Proxy, problems []model.Problem) {
	for _, problem := range problems {
		t.problems.Emit(run, proxy, problem)
	}
}

// ReportToAll emits problems that belong to no proxy in particular.
func (t *Table) ReportToAll(run *memo.Run, problems []model.Problem) {
	t.Report(run, model.Proxy{}, problems)
}

// Problems returns those reported to a proxy, or for the zero proxy those reported to all.
func (t *Table) Problems(run *memo.Run, proxy model.Proxy) []model.Problem {
	return t.problems.Values(run, proxy)
}
