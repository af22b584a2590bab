package neutral

import (
	"slices"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// attach emits where the gateway serves a route.
func (s *Source) attach(run *memo.Run, object input.Object[model.Route]) {
	proxy := proxyOf(object.Key)
	clusters := s.Table.ParentClusters(run, proxy)
	if len(clusters) == 0 {
		problems := report.Report{Object: object.Key}
		problems.Addf(report.At("gateway"), model.GatewayNotFound, model.Dropped, "no Listener has the gateway %q; add one", proxy.Name)
		s.Table.ReportToAll(run, problems.Problems)
	}
	for _, proxy.ClusterID = range clusters {
		if g := s.gateways.Get(run, proxy); g != nil {
			s.attachTo(run, object, proxy, g)
		}
	}
}

func (s *Source) attachTo(run *memo.Run, object input.Object[model.Route], proxy model.Proxy, g *gateway) {
	written := object.Value
	problems := report.Report{Object: object.Key}
	hostnames := hosts.Hostnames(written.Hostnames, report.At("hostnames"), &problems)
	sites := g.sites(written.Listeners, &problems)
	attachment := hosts.Attachment{Route: object.Key, Lowering: hosts.Fixed{Unit: s.routes}}
	for i, hostname := range hostnames {
		candidates := sites
		if len(written.Listeners) == 0 && !strings.HasPrefix(hostname, "*") {
			candidates = g.covering(hostname)
		}
		for _, site := range candidates {
			attachment.Bindings = g.layout.Bind(attachment.Bindings, site, hostnames[i:i+1])
		}
	}
	if len(attachment.Bindings) == 0 && len(sites) > 0 && len(hostnames) > 0 {
		problems.Addf(report.At("hostnames"), model.NotAttached, model.Dropped, "none of the route's listeners takes any of its hostnames; change one side")
	}
	s.Table.Attachments.Emit(run, proxy, attachment)
	s.Table.Report(run, proxy, problems.Problems)
}

// sites returns those of the named listeners that serve, or of all if none is named.
func (g *gateway) sites(names []string, problems *report.Report) []hosts.SiteID {
	if len(names) == 0 {
		return g.serving
	}
	var sites []hosts.SiteID
	for i, name := range names {
		l, found := g.byName[name]
		if !found {
			problems.Addf(report.At("listeners").Item(i), model.NotAttached, model.Dropped, "the gateway has no Listener %q; add it, or correct the name", name)
		} else if !l.Closed && !slices.Contains(sites, l.Site) {
			sites = append(sites, l.Site)
		}
	}
	return sites
}

func (g *gateway) covering(hostname string) []hosts.SiteID {
	var sites []hosts.SiteID
	for ; hostname != ""; hostname = hosts.Wider(hostname) {
		sites = append(sites, g.servingByHost[hostname]...)
	}
	return sites
}

func (s *Source) lowerRoute(run *memo.Run, object input.Object[model.Route]) hosts.Route {
	problems := report.Report{Object: object.Key}
	lowered := hosts.Route{Created: object.Value.Created}
	for i, rule := range object.Value.Rules {
		at := report.At("rules").Item(i)
		if problems.Invalid(at.Child("match"), model.Dropped, rule.Match.Validate()) {
			continue
		}
		rule.Name = ""
		invalid := problems.Invalid(at, model.AnswersError, rule.Validate())
		rule.Name = hosts.RuleName(object.Key, i, 0)
		if invalid {
			lowered.Rules = append(lowered.Rules, hosts.Closed(rule))
			continue
		}
		lowered.Rules = append(lowered.Rules, s.resolve(run, rule, at, &problems))
		lowered.ServesAny = true
	}
	lowered.Problems = problems.Problems
	return lowered
}

// resolve returns a copy of rule without the clusters that cannot be used.
func (s *Source) resolve(run *memo.Run, rule route.Spec, at *report.Field, problems *report.Report) route.Spec {
	usable := func(name cluster.Name, at *report.Field, effect model.Effect) bool {
		if s.hooksAddClusters && name.Direction != cluster.Outbound && name.Direction != cluster.Inbound {
			return true
		}
		refusal := s.Services.Check(run, model.Proxy{Kind: model.Gateway, ClusterID: problems.Object.ClusterID}, name)
		if refusal != nil {
			problems.Addf(at.Child("cluster"), refusal.Reason, effect, "%s", refusal.Message)
		}
		return refusal == nil
	}
	withUsableMirrors := func(filters route.Filters, owner *report.Field) route.Filters {
		written := filters.Mirrors
		filters.Mirrors = nil
		for i, mirror := range written {
			if usable(mirror.Cluster, owner.Child("filters.mirrors").Item(i), model.Ignored) {
				filters.Mirrors = append(filters.Mirrors, mirror)
			}
		}
		return filters
	}

	rule.Filters = withUsableMirrors(rule.Filters, at)
	rule.Backends = slices.Clone(rule.Backends)
	for i := range rule.Backends {
		b, at := &rule.Backends[i], at.Child("backends").Item(i)
		if b.Cluster != (cluster.Name{}) && !usable(b.Cluster, at, model.AnswersError) {
			b.Cluster, b.Filters = cluster.Name{}, nil // or a redirect would answer in place of the 500
		}
		if b.Filters != nil {
			b.Filters = new(withUsableMirrors(*b.Filters, at))
		}
	}
	return rule
}
