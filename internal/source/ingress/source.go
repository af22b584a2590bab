// Package ingress reads Ingresses as ingress-nginx or Higress does, and lowers them to the table.
//
// An Ingress means nothing until a proxy gives it a dialect, so all is done for the proxies in
// use, in three steps. Each Ingress is read alone, into an object. Each host then settles what
// its Ingresses have in common or dispute. Last, each path is lowered with its host's outcome.
//
// [Families] is the one table of annotations. Each family has a file, which declares its
// annotations, holds their settings, and applies those to a rule.
package ingress

import (
	"slices"
	"strings"
	"unique"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/filter"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/source"
	"github.com/xdskit/xdskit/model"
)

// Source holds the Ingress units on one graph.
type Source struct {
	source.Shared

	classes
	// claims has the Ingresses on each host, and wishes those that want it as another name.
	claims *memo.Index[hostKey, *object]
	wishes *memo.Index[hostKey, alias]
	rates  *memo.Index[proxyID, filter.Rate]

	mappings *memo.Unit[model.Key, *mapping]
	configs  *memo.Unit[proxyID, *config]
	proxies  *memo.Unit[proxyID, struct{}]
	members  *memo.Loop[walk, string, member]
	hosts    *memo.Unit[hostKey, *host]
}

type proxyID = unique.Handle[model.Proxy]

type hostKey struct {
	proxy proxyID
	name  string
}

// New declares the source's units.
func New(shared source.Shared) *Source {
	s := &Source{Shared: shared}
	s.declareClasses()
	s.claims = memo.NewIndex[hostKey](s.Graph, (*object).compare)
	s.wishes = memo.NewIndex[hostKey](s.Graph, alias.compare)
	s.rates = memo.NewIndex[proxyID](s.Graph, filter.Rate.Compare)
	s.mappings = input.Watch(s.Feed, kind.HTTP2RPC, s.readMapping)
	s.configs = memo.NewUnit(s.Graph, s.readConfig)
	s.proxies = memo.NewUnit(s.Graph, s.serve)
	s.members = memo.NewLoop(s.byClass, func(w walk) string { return w.class }, s.addIngress)
	s.hosts = memo.NewUnit(s.Graph, s.settleHost)
	return s
}

// Keep has the table filled for a described proxy.
func (s *Source) Keep(run *memo.Run, proxy model.Proxy) { s.proxies.Keep(run, unique.Make(proxy)) }

// Frame returns what a described proxy has around its rules.
func (s *Source) Frame(run *memo.Run, proxy model.Proxy) *hosts.Frame {
	return s.configs.Get(run, unique.Make(proxy)).frame
}

// Rates returns, in order, those to which a proxy's rules limit clients.
func (s *Source) Rates(run *memo.Run, proxy model.Proxy) []filter.Rate {
	return slices.Compact(s.rates.Values(run, unique.Make(proxy)))
}

// Claimant returns the oldest Ingress that a described proxy serves on a host, if there is one.
func (s *Source) Claimant(run *memo.Run, proxy model.Proxy, host string) (model.Key, bool) {
	if first, found := s.claims.First(run, hostKey{unique.Make(proxy), host}); found {
		return first.Key, true
	}
	return model.Key{}, false
}

// serve is the root of all that is done for a proxy.
func (s *Source) serve(run *memo.Run, id proxyID) struct{} {
	for _, port := range s.configs.Get(run, id).ports {
		if !port.tls {
			s.Table.AddListener(run, hosts.Listener{Site: port.shared, Source: classKey(id.Value())})
		}
	}
	s.members.Keep(run, walk{id, id.Value().Name})
	if id.Value().Name != noClass {
		s.members.Keep(run, walk{id, noClass})
	}
	s.hosts.Keep(run, hostKey{id, hosts.Any})
	return struct{}{}
}

// addIngress reads one, and emits its claims.
func (s *Source) addIngress(run *memo.Run, w walk, m member) {
	written := input.Get[networkingv1.Ingress](s.Feed, run, m.key)
	if written.Value == nil || !s.serves(run, w, m) { // nil if it has just gone
		return
	}
	r := reading{work: s.begin(run, w.proxy, m.key)}
	r.problems.Unread = written.Unread
	o := r.readIngress(written.Value)
	for _, name := range o.hosts {
		s.claims.Emit(run, hostKey{w.proxy, name}, o)
		s.hosts.Keep(run, hostKey{w.proxy, name})
	}
	for _, wanted := range o.wantedAliases() {
		s.wishes.Emit(run, hostKey{w.proxy, wanted.name}, wanted)
	}
	if !o.settings.canary.on {
		s.Table.Attachments.Emit(run, w.proxy.Value(), hosts.Attachment{Route: m.key, Lowering: objectLowering{s, w.proxy, o}})
	}
	s.Table.Report(run, w.proxy.Value(), r.problems.Problems)
}

// work is what every step has at hand while it deals with one object for one proxy.
type work struct {
	*Source
	run      *memo.Run
	id       proxyID
	config   *config
	problems report.Report
}

func (s *Source) begin(run *memo.Run, id proxyID, object model.Key) work {
	return work{Source: s, run: run, id: id, config: s.configs.Get(run, id), problems: report.Report{Object: object}}
}

func (w *work) isNginx() bool { return w.id.Value().Dialect == model.Nginx }

// named returns the key of an object that options name as "NAMESPACE/NAME".
func (w *work) named(groupKind schema.GroupKind, text string) model.Key {
	namespace, name, _ := strings.Cut(text, "/")
	key := model.Key{ClusterID: w.id.Value().ClusterID}.Sibling(groupKind, namespace, name)
	if key.ClusterID != "" && w.Feed.Lookup(w.run, key).Object == nil {
		key.ClusterID = "" // an object without a cluster is meant for them all
	}
	return key
}
