// Package hosts is the one table of ports, hosts and rules. Every source writes
// to it in the same terms, and the engine builds from nothing else.
package hosts

import (
	"cmp"
	"slices"
	"time"
	"unique"

	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// Site is the part of a proxy's traffic that one listener takes.
type Site struct {
	Proxy model.Proxy
	// Port is the listener's own, before any port map.
	Port uint16
	// Hostname is in lower case, and is Any for a listener without one.
	Hostname string
	TLS      bool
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
	// Secrets name its certificates.
	Secrets []string
	// Closed marks one that cannot serve. It keeps its site, so that its requests
	// do not fall to a wider listener.
	Closed bool
}

// Attachment says where one proxy serves one route object.
type Attachment struct {
	Route    model.Key
	Bindings []Binding
	// Lowering gives the route's rules. It is asked only for proxies that are in use.
	Lowering *memo.Unit[model.Key, Route]
}

// Route is a route object as rules that Envoy can serve.
type Route struct {
	Created time.Time
	// Rules are valid, and in the order that settles ties between them.
	Rules    []route.Spec
	Problems []model.Problem
	// Sound says that at least one rule is served as written.
	Sound bool
}

// Table holds what the sources have emitted.
type Table struct {
	// Attachments are by proxy, in no order.
	Attachments *memo.Index[model.Proxy, Attachment]

	// described has the proxies that some object describes.
	described *memo.Index[struct{}, model.Proxy]
	// These have what failed after lowering, for statuses.
	failedRules     *memo.Index[proxyRoute, model.Problem]
	failedListeners *memo.Index[SiteID, model.Problem]

	ports     *memo.Index[model.Proxy, uint16]
	listeners *memo.Index[Port, Listener]
	sites     *memo.Index[SiteID, Listener]
	keyPairs  *memo.Index[string, listener.KeyPair]
	// problems are by proxy. Those of the zero proxy concern them all.
	problems *memo.Index[model.Proxy, model.Problem]
}

// NewTable declares the table's indexes.
func NewTable(graph *memo.Graph) *Table {
	byHostname := func(a, b Listener) int { return cmp.Compare(a.Site.Value().Hostname, b.Site.Value().Hostname) }
	return &Table{
		Attachments:     memo.NewIndex[model.Proxy, Attachment](graph, nil),
		described:       memo.NewIndex[struct{}](graph, CompareProxies),
		failedRules:     memo.NewIndex[proxyRoute](graph, model.Problem.Compare),
		failedListeners: memo.NewIndex[SiteID](graph, model.Problem.Compare),
		ports:           memo.NewIndex[model.Proxy](graph, cmp.Compare[uint16]),
		listeners:       memo.NewIndex[Port](graph, byHostname),
		sites:           memo.NewIndex[SiteID](graph, byHostname),
		keyPairs:        memo.NewIndex[string](graph, func(a, b listener.KeyPair) int { return slices.Compare(a.Chain, b.Chain) }),
		problems:        memo.NewIndex[model.Proxy](graph, model.Problem.Compare),
	}
}

// CompareProxies orders proxies by kind, namespace and name.
func CompareProxies(a, b model.Proxy) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

// Describe emits that an object describes a proxy.
func (t *Table) Describe(run *memo.Run, proxy model.Proxy) { t.described.Emit(run, struct{}{}, proxy) }

// Proxies returns those that are described, in order.
func (t *Table) Proxies(run *memo.Run) []model.Proxy {
	return slices.Compact(t.described.Values(run, struct{}{}))
}

// AddListener emits a listener whose claim has won. See [Settle].
func (t *Table) AddListener(run *memo.Run, l Listener) {
	site := l.Site.Value()
	t.ports.Emit(run, site.Proxy, site.Port)
	t.listeners.Emit(run, Port{site.Proxy, site.Port}, l)
	t.sites.Emit(run, l.Site, l)
}

// Ports returns a proxy's ports in order.
func (t *Table) Ports(run *memo.Run, proxy model.Proxy) []uint16 {
	return slices.Compact(t.ports.Values(run, proxy))
}

// Listeners returns those of a port, by host name.
func (t *Table) Listeners(run *memo.Run, port Port) []Listener {
	return t.listeners.Values(run, port)
}

// Listener returns the one that holds a site.
func (t *Table) Listener(run *memo.Run, site SiteID) (Listener, bool) {
	return t.sites.First(run, site)
}

// AddKeyPair emits a valid pair under the name of its secret.
func (t *Table) AddKeyPair(run *memo.Run, name string, pair listener.KeyPair) {
	t.keyPairs.Emit(run, name, pair)
}

// KeyPair returns the pair of a secret.
func (t *Table) KeyPair(run *memo.Run, name string) (listener.KeyPair, bool) {
	return t.keyPairs.First(run, name)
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
