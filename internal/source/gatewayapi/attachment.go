package gatewayapi

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// maxParentRefs is twice what the API allows. Each multiplies the route and its problems.
const maxParentRefs = 64

// A parent is the outcome of one parentRef that names an existing Gateway or ListenerSet, or a Service.
type parent struct {
	refIndex int
	gateway  model.Key
	// listeners are the indexes, in the lowered gateway, of those that take the route.
	listeners []int
	// bindings counts the route's virtual hosts on the Gateway, through all of its parentRefs.
	bindings int
	refused  finding
}

// attach emits where each Gateway, and the mesh, serves a route.
func (s *Source) attach(run *memo.Run, r writtenRoute) []parent {
	// These problems concern every parent. The rules' own are left to the lowering.
	shared := report.Report{Object: r.key, Unread: slices.DeleteFunc(slices.Clone(r.unread), inRule)}
	hostnames, brokenRefs := checkScope(r, &shared)

	var parents []parent
	for i, ref := range r.common.ParentRefs[:min(len(r.common.ParentRefs), maxParentRefs)] {
		at := report.At("spec.parentRefs").Item(i)
		named := reference{ref.Group, ref.Kind, ref.Namespace, ref.Name}.key(r.key, kind.Gateway)
		p := parent{refIndex: i, gateway: named}
		if len(hostnames) == 0 || slices.Contains(brokenRefs, i) {
			p.refused = finding{string(gatewayv1.RouteReasonUnsupportedValue), firstDropped(shared.Problems)}
		}
		unplaced := report.Report{Object: r.key}
		switch {
		case isService(named) && r.kind.inMesh != nil:
			if unplaced.Problems = slices.Clone(shared.Problems); p.refused.healthy() {
				s.attachToService(run, &p, ref, r, at, &unplaced)
			}
			parents = append(parents, p)
		case named.GroupKind() == kind.ListenerSet:
			if set := s.listenerSets.Get(run, named); set != nil && s.gateways.Get(run, set.gateway) != nil {
				p.gateway = set.gateway
				parents = append(parents, s.attachToListeners(run, p, request{r, ref, named, hostnames}, at, shared))
			} else {
				unplaced.Addf(at, model.GatewayNotFound, model.Dropped, "%s, or its Gateway, is not found; add it, or correct the name", named)
			}
		default:
			for _, p.gateway.ClusterID = range s.findGateways(run, named, at, &unplaced) {
				parents = append(parents, s.attachToListeners(run, p, request{r, ref, p.gateway, hostnames}, at, shared))
			}
		}
		s.Table.ReportToAll(run, unplaced.Problems)
	}
	if len(parents) == 0 {
		s.Table.ReportToAll(run, shared.Problems)
	}
	s.emitAttachments(run, r, parents, hostnames)
	return parents
}

// A request is a route's wish for the listeners of one Gateway or ListenerSet.
type request struct {
	route     writtenRoute
	ref       gatewayv1.ParentReference
	owner     model.Key
	hostnames []string
}

// attachToListeners also reports the route's shared problems to the Gateway's proxies.
func (s *Source) attachToListeners(run *memo.Run, p parent, wish request, at *report.Field, shared report.Report) parent {
	own := report.Report{Object: shared.Object}
	if g := s.gateways.Get(run, p.gateway); g != nil && p.refused.healthy() {
		if s.match(run, &p, g, wish); !p.refused.healthy() {
			own.Addf(at, model.NotAttached, model.Dropped, "%s", p.refused.message)
		}
	}
	s.Table.Report(run, proxyOf(p.gateway), shared.Problems)
	s.Table.Report(run, proxyOf(p.gateway), own.Problems)
	return p
}

func inRule(unread model.UnreadField) bool { return strings.HasPrefix(unread.Field, "spec.rules[") }

// keepsItsScope reports whether no unknown field of the spec can be a mistyped one whose
// loss would widen the route.
func keepsItsScope(r writtenRoute, unread []model.UnreadField) bool {
	mayBeHostnames := func(u model.UnreadField) bool { return isUnknownInSpec(u) && hostnamesLookalike.MatchString(u.Field) }
	return r.hasRules && (len(r.hostnames) > 0 || !slices.ContainsFunc(unread, mayBeHostnames))
}

var hostnamesLookalike = regexp.MustCompile(`(?i)^spec\.h|host|name|domain|fqdn|\?`)

func isUnknownInSpec(unread model.UnreadField) bool { return report.IsChild(unread.Field, "spec") }

func firstDropped(problems []model.Problem) string {
	first := problems[slices.IndexFunc(problems, func(p model.Problem) bool { return p.Effect == model.Dropped })]
	return first.Field + ": " + first.Message
}

// checkScope returns the route's host names, and the indexes of the parentRefs
// that cannot be used. An unread field may be the one that narrows the route, so
// what it belongs to is dropped.
func checkScope(r writtenRoute, problems *report.Report) (hostnames []string, brokenRefs []int) {
	for i := range r.common.ParentRefs {
		if problems.TakeUnread(report.At("spec.parentRefs").Item(i), model.Dropped) {
			brokenRefs = append(brokenRefs, i)
		}
	}
	for i := range r.hostnames {
		problems.TakeUnread(report.At("spec.hostnames").Item(i), model.Dropped)
	}
	if keepsItsScope(r, problems.Unread) {
		problems.Unread = slices.DeleteFunc(problems.Unread, isUnknownInSpec) // the lowering closes the rules
	}
	if !problems.TakeUnread(report.At("spec"), model.Dropped) {
		hostnames = hosts.Hostnames(r.hostnames, report.At("spec.hostnames"), problems)
	}
	problems.TakeUnread(nil, model.Ignored)
	if len(r.common.ParentRefs) > maxParentRefs {
		problems.Addf(report.At("spec.parentRefs").Item(maxParentRefs), model.InvalidValue, model.Dropped,
			"only the first %d parents count; split the route into several", maxParentRefs)
	}
	if r.common.UseDefaultGateways == gatewayv1.GatewayDefaultScopeAll {
		problems.Addf(report.At("spec.useDefaultGateways"), model.Unsupported, model.Ignored, "default Gateways are not supported; name one in parentRefs")
	} else if len(r.common.ParentRefs) == 0 {
		problems.Addf(report.At("spec.parentRefs"), model.NotAttached, model.Dropped, "the route has no parent; name a Gateway or a Service here")
	}
	return hostnames, brokenRefs
}

// findGateways returns the clusters that have the Gateway, and whose proxies the route counts for.
func (s *Source) findGateways(run *memo.Run, key model.Key, at *report.Field, problems *report.Report) []string {
	if key.GroupKind() != kind.Gateway || key.Namespace == "" {
		problems.Addf(at, model.UnsupportedKind, model.Ignored,
			"parents of kind %s are not supported; name a Gateway, a ListenerSet or, for HTTP and gRPC, a Service with the group \"\"", key.GroupKind())
		return nil
	}
	clusters := s.Table.ParentClusters(run, proxyOf(key))
	if len(clusters) == 0 {
		problems.Addf(at, model.GatewayNotFound, model.Dropped, "%s is not found; add it, or correct the name", key)
	}
	return clusters
}

// match finds the listeners that take a route, or the first step at which none is left.
func (s *Source) match(run *memo.Run, p *parent, g *gateway, wish request) {
	var named, allowed bool
	group, admitted := g.groups[wish.owner]
	for i := group.from; i < group.to; i++ {
		l := &g.listeners[i]
		if ptr.Deref(wish.ref.SectionName, l.name) != l.name || ptr.Deref(wish.ref.Port, l.port) != l.port {
			continue
		}
		named = true
		if !slices.Contains(l.kinds, wish.route.key.Kind) || !s.admits(run, l.namespaces, wish.owner.Namespace, wish.route.key) {
			continue
		}
		allowed = true
		if hosts.Intersects(l.hostname, wish.hostnames) {
			p.listeners = append(p.listeners, i)
		}
	}
	refuse := func(reason gatewayv1.RouteConditionReason, format string) {
		p.refused = finding{string(reason), fmt.Sprintf(format, wish.owner)}
	}
	switch {
	case !admitted:
		refuse(gatewayv1.RouteReasonNoMatchingParent, "%s is not allowed by its Gateway; change that one's allowedListeners")
	case !named:
		refuse(gatewayv1.RouteReasonNoMatchingParent, "%s has no listener with this sectionName and port; correct them")
	case !allowed:
		refuse(gatewayv1.RouteReasonNotAllowedByListeners,
			"no listener of %s takes "+wish.route.key.Kind+"s from this namespace; change its protocol or allowedRoutes")
	case len(p.listeners) == 0:
		refuse(gatewayv1.RouteReasonNoMatchingListenerHostname, "no listener of %s has any of the route's hostnames; change one side")
	}
}

// eachGateway calls visit once for each Gateway that takes a route, with the
// listeners that do. Several parentRefs may name one Gateway, and one listener.
func eachGateway(parents []parent, visit func(gateway model.Key, listeners []int)) {
	for i, p := range parents {
		if slices.ContainsFunc(parents[:i], func(earlier parent) bool { return earlier.gateway == p.gateway }) {
			continue
		}
		listeners := p.listeners
		for _, later := range parents[i+1:] {
			if later.gateway == p.gateway {
				listeners = slices.Compact(slices.Sorted(slices.Values(slices.Concat(listeners, later.listeners))))
			}
		}
		if len(listeners) > 0 {
			visit(p.gateway, listeners)
		}
	}
}

func (s *Source) emitAttachments(run *memo.Run, r writtenRoute, parents []parent, hostnames []string) {
	eachGateway(parents, func(key model.Key, listeners []int) {
		g := s.gateways.Get(run, key)
		attachment := hosts.Attachment{Route: r.key, Lowering: hosts.Fixed{Unit: r.kind.lowered}}
		most := 0 // of a stream's bindings
		for _, i := range listeners {
			switch l := &g.listeners[i]; {
			case !l.serves():
			case l.traffic == hosts.HTTP:
				attachment.Bindings = g.layout.Bind(attachment.Bindings, l.site, hostnames)
			default: // streams are built for one site at a time
				stream := hosts.Attachment{Route: r.key, Traffic: l.traffic, Lowering: r.kind.loweringFor(l.traffic), Bindings: g.layout.Bind(nil, l.site, hostnames)}
				s.Table.Attachments.Emit(run, proxyOf(key), stream)
				most = max(most, len(stream.Bindings))
			}
		}
		for i := range parents {
			if parents[i].gateway == key {
				parents[i].bindings = max(most, len(attachment.Bindings))
			}
		}
		s.Table.Attachments.Emit(run, proxyOf(key), attachment) // with no bindings, it still brings the route's problems
	})
}
