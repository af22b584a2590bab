package gatewayapi

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// A parent is the outcome of one parentRef that names an existing Gateway, or a Service.
type parent struct {
	refIndex int
	gateway  model.Key
	// listeners are the indexes, in the lowered gateway, of those that take the route.
	listeners []int
	refused   finding
}

// attach emits where each Gateway, and the mesh, serves a route.
func (s *Source) attach(run *memo.Run, object input.Object[gatewayv1.HTTPRoute]) []parent {
	spec := &object.Value.Spec
	// These problems concern every parent. The rules' own are left to the lowering.
	shared := report.Report{Object: object.Key, Unread: slices.DeleteFunc(slices.Clone(object.Unread), inRule)}
	hostnames, brokenRefs := checkScope(spec, &shared)

	var parents []parent
	for i, ref := range spec.ParentRefs {
		at := report.At("spec.parentRefs").Item(i)
		p := parent{refIndex: i, gateway: reference{ref.Group, ref.Kind, ref.Namespace, ref.Name}.key(object.Key, kind.Gateway)}
		if len(hostnames) == 0 || slices.Contains(brokenRefs, i) {
			p.refused = finding{string(gatewayv1.RouteReasonUnsupportedValue), firstDropped(shared.Problems)}
		}
		unplaced := report.Report{Object: object.Key}
		if isService(p.gateway) {
			if unplaced.Problems = slices.Clone(shared.Problems); p.refused.healthy() {
				s.attachToService(run, &p, ref, hosts.Origin{Key: object.Key, Created: object.Value.CreationTimestamp.Time}, at, &unplaced)
			}
			parents = append(parents, p)
		} else {
			for _, p.gateway.Cluster = range s.findGateways(run, p.gateway, at, &unplaced) {
				parents = append(parents, s.attachToGateway(run, p, ref, hostnames, at, shared))
			}
		}
		s.table.ReportToAll(run, unplaced.Problems)
	}
	if len(parents) == 0 {
		s.table.ReportToAll(run, shared.Problems)
	}
	s.emitAttachments(run, object.Key, parents, hostnames)
	return parents
}

// attachToGateway also reports the route's shared problems to the Gateway's proxies.
func (s *Source) attachToGateway(run *memo.Run, p parent, ref gatewayv1.ParentReference, hostnames []string, at *report.Field, shared report.Report) parent {
	own := report.Report{Object: shared.Object}
	if g := s.gateways.Get(run, p.gateway); g != nil && p.refused.healthy() {
		if s.match(run, &p, g, ref, shared.Object, hostnames); !p.refused.healthy() {
			own.Addf(at, model.NotAttached, model.Dropped, "%s", p.refused.message)
		}
	}
	s.table.Report(run, proxyOf(p.gateway), shared.Problems)
	s.table.Report(run, proxyOf(p.gateway), own.Problems)
	return p
}

func inRule(unread model.UnreadField) bool { return strings.HasPrefix(unread.Field, "spec.rules[") }

// keepsItsScope reports whether no unknown field of the spec can be a mistyped one whose
// loss would widen the route.
func keepsItsScope(spec *gatewayv1.HTTPRouteSpec, unread []model.UnreadField) bool {
	mayBeHostnames := func(u model.UnreadField) bool { return isUnknownInSpec(u) && hostnamesLookalike.MatchString(u.Field) }
	return len(spec.Rules) > 0 && (len(spec.Hostnames) > 0 || !slices.ContainsFunc(unread, mayBeHostnames))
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
func checkScope(spec *gatewayv1.HTTPRouteSpec, problems *report.Report) (hostnames []string, brokenRefs []int) {
	for i := range spec.ParentRefs {
		if problems.TakeUnread(report.At("spec.parentRefs").Item(i), model.Dropped) {
			brokenRefs = append(brokenRefs, i)
		}
	}
	for i := range spec.Hostnames {
		problems.TakeUnread(report.At("spec.hostnames").Item(i), model.Dropped)
	}
	if keepsItsScope(spec, problems.Unread) {
		problems.Unread = slices.DeleteFunc(problems.Unread, isUnknownInSpec) // the lowering closes the rules
	}
	if !problems.TakeUnread(report.At("spec"), model.Dropped) {
		hostnames = hosts.Hostnames(spec.Hostnames, report.At("spec.hostnames"), problems)
	}
	problems.TakeUnread(nil, model.Ignored)
	if spec.UseDefaultGateways == gatewayv1.GatewayDefaultScopeAll {
		problems.Addf(report.At("spec.useDefaultGateways"), model.Unsupported, model.Ignored, "default Gateways are not supported; name one in parentRefs")
	} else if len(spec.ParentRefs) == 0 {
		problems.Addf(report.At("spec.parentRefs"), model.NotAttached, model.Dropped, "the route has no parent; name a Gateway or a Service here")
	}
	return hostnames, brokenRefs
}

// findGateways returns the clusters that have the Gateway, and whose proxies the route counts for.
func (s *Source) findGateways(run *memo.Run, key model.Key, at *report.Field, problems *report.Report) []string {
	if key.GroupKind() != kind.Gateway || key.Namespace == "" {
		problems.Addf(at, model.UnsupportedKind, model.Ignored, "parents of kind %s are not supported; name a Gateway, or a Service with the group \"\"", key.GroupKind())
		return nil
	}
	clusters := s.table.ParentClusters(run, proxyOf(key))
	if len(clusters) == 0 {
		problems.Addf(at, model.GatewayNotFound, model.Dropped, "%s is not found; add it, or correct the name", key)
	}
	return clusters
}

// match finds the listeners that take a route, or the first step at which none is left.
func (s *Source) match(run *memo.Run, p *parent, g *gateway, ref gatewayv1.ParentReference, route model.Key, hostnames []string) {
	var named, allowed bool
	for i := range g.listeners {
		l := &g.listeners[i]
		if ptr.Deref(ref.SectionName, l.name) != l.name || ptr.Deref(ref.Port, l.port) != l.port {
			continue
		}
		named = true
		if !l.takesHTTPRoutes || !s.admits(run, l, p.gateway.Namespace, route) {
			continue
		}
		allowed = true
		if hosts.Intersects(l.hostname, hostnames) {
			p.listeners = append(p.listeners, i)
		}
	}
	refuse := func(reason gatewayv1.RouteConditionReason, format string) {
		p.refused = finding{string(reason), fmt.Sprintf(format, p.gateway)}
	}
	switch {
	case !named:
		refuse(gatewayv1.RouteReasonNoMatchingParent, "%s has no listener with this sectionName and port; correct them")
	case !allowed:
		refuse(gatewayv1.RouteReasonNotAllowedByListeners, "no listener of %s takes HTTPRoutes from this namespace; change its allowedRoutes")
	case len(p.listeners) == 0:
		refuse(gatewayv1.RouteReasonNoMatchingListenerHostname, "no listener of %s has any of the route's hostnames; change one side")
	}
}

func (s *Source) admits(run *memo.Run, l *gatewayListener, gatewayNamespace string, route model.Key) bool {
	switch l.from {
	case gatewayv1.NamespacesFromAll:
		return true
	case gatewayv1.NamespacesFromSame:
		return gatewayNamespace == route.Namespace
	case gatewayv1.NamespacesFromSelector:
		set := labels.Set{}
		if namespace := input.Get[corev1.Namespace](s.feed, run, route.Sibling(kind.Namespace, "", route.Namespace)); namespace.Value != nil {
			maps.Copy(set, namespace.Value.Labels)
		}
		set[corev1.LabelMetadataName] = route.Namespace // an API server always adds it
		return l.selector.Matches(set)
	}
	return false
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

func (s *Source) emitAttachments(run *memo.Run, route model.Key, parents []parent, hostnames []string) {
	eachGateway(parents, func(key model.Key, listeners []int) {
		g := s.gateways.Get(run, key)
		attachment := hosts.Attachment{Route: route, Lowering: hosts.Fixed{Unit: s.routes}}
		for _, i := range listeners {
			if l := &g.listeners[i]; l.serves() {
				attachment.Bindings = g.layout.Bind(attachment.Bindings, l.site, hostnames)
			}
		}
		s.table.Attachments.Emit(run, proxyOf(key), attachment)
	})
}
