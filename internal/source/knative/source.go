// Package knative checks Knative's Ingresses and lowers them to rules, problems and statuses,
// as Kourier would serve them.
package knative

import (
	"net/http"
	"slices"
	"unique"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/source"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

const classAnnotation = api.KnativeClassAnnotation

// Source holds the Knative units on one graph.
type Source struct {
	source.Shared
	claimant Claimant

	byClass *memo.Index[string, model.Key]
	// claims has the objects that name each host of a class.
	claims  *memo.Index[hostKey, hosts.Origin]
	lowered *memo.Unit[view, *lowered]
	members *memo.Loop[model.Proxy, string, model.Key]
}

type hostKey struct{ class, name string }

// A view is an object as the proxies of one cluster see it.
type view struct {
	object  model.Key
	cluster string
}

// A Claimant returns the Ingress of Kubernetes' own that a proxy serves on a host, if there is one.
type Claimant func(run *memo.Run, proxy model.Proxy, host string) (model.Key, bool)

// New declares the source's units.
func New(shared source.Shared, claimant Claimant) *Source {
	s := &Source{Shared: shared, claimant: claimant}
	s.byClass = memo.NewIndex[string, model.Key](s.Graph, nil)
	s.claims = memo.NewIndex[hostKey](s.Graph, hosts.Origin.Compare)
	input.Each(s.Feed, kind.KnativeIngress, s.enrol)
	s.lowered = memo.NewUnit(s.Graph, s.lower)
	s.members = memo.NewLoop(s.byClass, func(proxy model.Proxy) string { return proxy.Name }, s.attach)
	return s
}

// Keep has the table filled for a described proxy.
func (s *Source) Keep(run *memo.Run, proxy model.Proxy) { s.members.Keep(run, proxy) }

func (s *Source) enrol(run *memo.Run, object input.Object[api.KnativeIngress]) {
	class := object.Value.Annotations[classAnnotation]
	if check.Name(class) != nil {
		problems := report.Report{Object: object.Key}
		problems.Addf(report.At("metadata.annotations"), model.NotAttached, model.Dropped, "it has no class; name one in the annotation %s", classAnnotation)
		s.Table.ReportToAll(run, problems.Problems)
		return
	}
	s.byClass.Emit(run, class, object.Key)
	s.Table.Describe(run, model.Proxy{Kind: model.Ingress, Name: class, ClusterID: object.Key.ClusterID})
	for i := range object.Value.Spec.Rules {
		for _, name := range s.hostsOf(&object.Value.Spec.Rules[i], i, &report.Report{Unread: object.Unread}) {
			s.claims.Emit(run, hostKey{class, name}, hosts.OriginOf(object.Key, object.Value))
		}
	}
}

// attach emits an object's listeners and rules for one proxy.
func (s *Source) attach(run *memo.Run, proxy model.Proxy, key model.Key) {
	if !s.Table.Counts(key, proxy.ClusterID) {
		return
	}
	l := s.lowered.Get(run, view{key, proxy.ClusterID})
	if l == nil { // it has just gone
		return
	}
	for _, port := range hosts.IngressListeners(s.Options) {
		site := hosts.Site{Proxy: proxy, Port: port.Port, Hostname: hosts.Any, TLS: port.TLS}
		if port.ClusterLocal && !port.TLS { // only Knative has anything to serve there
			s.Table.AddListener(run, hosts.Listener{Site: unique.Make(site), Source: key.Sibling(kind.IngressClass, "", proxy.Name)})
		}
		for _, h := range l.hosts {
			if port.TLS && h.secure && h.isServedOn(port) {
				site.Hostname = h.name
				s.Table.AddListener(run, hosts.Listener{Site: unique.Make(site), Source: key, Secrets: h.secrets, Closed: h.secrets == nil, Shares: h.name != hosts.Any})
			}
		}
	}
	s.Table.Attachments.Emit(run, proxy, hosts.Attachment{Route: key, Lowering: s})
}

// Lower implements [hosts.Lowering].
func (s *Source) Lower(run *memo.Run, use hosts.Use) hosts.Route {
	proxy := hosts.IngressOf(use.Proxy.Value())
	l := s.lowered.Get(run, view{use.Route, proxy.ClusterID})
	if l == nil {
		return hosts.Route{}
	}
	result := hosts.Route{Created: l.created, Problems: slices.Clip(l.problems)}
	for _, h := range l.hosts {
		if other, shared := s.claimant(run, proxy, h.name); shared && !h.local && h.name != hosts.Any {
			refusal := report.Refuse(model.Conflict, "%s has paths on %s too, and they go first; remove one", other, h.name)
			result.Problems = append(result.Problems, report.Place{Object: use.Route, Field: report.At("spec.rules")}.Problem(model.Approximated, refusal))
		}
	}
	for _, port := range hosts.IngressListeners(s.Options) {
		site := unique.Make(hosts.Site{Proxy: proxy, Port: port.Port, Hostname: hosts.Any, TLS: port.TLS})
		for _, h := range l.hosts {
			if !h.isServedOn(port) || port.TLS && !h.secure {
				continue
			}
			for _, r := range h.rules {
				if l.redirects && !port.TLS && !port.ClusterLocal && !r.staysPlain {
					toHTTPS := &route.Redirect{Scheme: "https", StatusCode: http.StatusMovedPermanently}
					r.Spec = route.Spec{Name: r.Name, Match: r.Match, Filters: route.Filters{Redirect: toHTTPS}}
				}
				result.Placed = append(result.Placed, hosts.Placed{Spec: r.Spec, Site: site, Hostname: h.name, Rank: r.rank})
			}
		}
	}
	return result
}
