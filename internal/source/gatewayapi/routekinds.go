package gatewayapi

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// A routeKind holds the units of one kind of route.
type routeKind struct {
	schema.GroupKind
	attachments *memo.Unit[model.Key, []parent]
	lowered     *memo.Unit[model.Key, hosts.Route]
	// inMesh is for the kinds that may attach to a Service, and passed for TLSRoutes whose
	// TLS is not terminated. Others have nil.
	inMesh, passed *memo.Unit[model.Key, hosts.Route]
	watchStatus    func(func(*memo.Run, writtenRoute) *model.Status) *memo.Unit[model.Key, *model.Status]
}

func (k *routeKind) loweringFor(traffic hosts.Traffic) hosts.Lowering {
	if traffic == hosts.PassedTLS {
		return hosts.Fixed{Unit: k.passed}
	}
	return hosts.Fixed{Unit: k.lowered}
}

// A writtenRoute is what all kinds of route have in common.
type writtenRoute struct {
	kind   *routeKind
	key    model.Key
	unread []model.UnreadField
	routeFields
}

type routeFields struct {
	meta      *metav1.ObjectMeta
	common    *gatewayv1.CommonRouteSpec
	hostnames []gatewayv1.Hostname
	hasRules  bool
}

func (s *Source) declareRouteKinds() {
	declareRoutes(s, kind.HTTPRoute, purpose{}, (*lowering).lowerHTTPRoute, func(r *gatewayv1.HTTPRoute) routeFields {
		return routeFields{&r.ObjectMeta, &r.Spec.CommonRouteSpec, r.Spec.Hostnames, len(r.Spec.Rules) > 0}
	})
	declareRoutes(s, kind.GRPCRoute, purpose{grpc: true}, (*lowering).lowerGRPCRoute, func(r *gatewayv1.GRPCRoute) routeFields {
		return routeFields{&r.ObjectMeta, &r.Spec.CommonRouteSpec, r.Spec.Hostnames, len(r.Spec.Rules) > 0}
	})
	declareRoutes(s, kind.TLSRoute, purpose{traffic: hosts.TCP}, (*lowering).lowerTLSRoute, func(r *gatewayv1.TLSRoute) routeFields {
		return routeFields{&r.ObjectMeta, &r.Spec.CommonRouteSpec, r.Spec.Hostnames, len(r.Spec.Rules) > 0}
	})
	declareRoutes(s, kind.TCPRoute, purpose{traffic: hosts.TCP}, (*lowering).lowerTCPRoute, func(r *gatewayv1.TCPRoute) routeFields {
		return routeFields{&r.ObjectMeta, &r.Spec.CommonRouteSpec, nil, len(r.Spec.Rules) > 0}
	})
	declareRoutes(s, kind.UDPRoute, purpose{traffic: hosts.UDP}, (*lowering).lowerUDPRoute, func(r *gatewayv1.UDPRoute) routeFields {
		return routeFields{&r.ObjectMeta, &r.Spec.CommonRouteSpec, nil, len(r.Spec.Rules) > 0}
	})
}

func declareRoutes[T any](s *Source, groupKind schema.GroupKind, usual purpose, lowerRules func(*lowering, *T) hosts.Route, fieldsOf func(*T) routeFields) {
	k := &routeKind{GroupKind: groupKind}
	read := func(object input.Object[T]) writtenRoute {
		return writtenRoute{k, object.Key, object.Unread, fieldsOf(object.Value)}
	}
	loweredFor := func(p purpose) *memo.Unit[model.Key, hosts.Route] {
		return input.Derive(s.Feed, groupKind, func(run *memo.Run, object input.Object[T]) hosts.Route {
			l := &lowering{Source: s, run: run, purpose: p, problems: report.Report{Object: object.Key, Unread: object.Unread}}
			return l.finish(lowerRules(l, object.Value), read(object))
		})
	}
	k.attachments = input.Watch(s.Feed, groupKind, func(run *memo.Run, object input.Object[T]) []parent { return s.attach(run, read(object)) })
	k.lowered = loweredFor(usual)
	if usual.traffic == hosts.HTTP {
		k.inMesh = loweredFor(purpose{grpc: usual.grpc, inMesh: true})
	}
	if groupKind == kind.TLSRoute {
		k.passed = loweredFor(purpose{traffic: hosts.PassedTLS})
	}
	k.watchStatus = func(statusOf func(*memo.Run, writtenRoute) *model.Status) *memo.Unit[model.Key, *model.Status] {
		return input.Watch(s.Feed, groupKind, func(run *memo.Run, object input.Object[T]) *model.Status { return statusOf(run, read(object)) })
	}
	s.routeKinds = append(s.routeKinds, k)
}

// finish closes a route that is too large, or whose spec has an unknown field, which may be a guard.
func (l *lowering) finish(lowered hosts.Route, r writtenRoute) hosts.Route {
	tooLarge := l.weight > hosts.MaxRoutes
	if tooLarge {
		l.problems.Problems = append(l.problems.Problems, hosts.TooManyRoutes(r.key, model.AnswersError))
	}
	if keepsItsScope(r, r.unread) && l.problems.TakeUnknown(report.At("spec"), model.AnswersError) || tooLarge {
		for i, rule := range lowered.Rules {
			lowered.Rules[i] = l.closed(rule)
		}
		for i := range lowered.Streams {
			lowered.Streams[i].Forward = rejectAll()
		}
		lowered.ServesAny = false
	}
	lowered.Created, lowered.Problems = r.meta.CreationTimestamp.Time, l.problems.Problems
	lowered.LostMatches = r.hasRules && len(lowered.Rules)+len(lowered.Streams) == 0
	return lowered
}

func (s *Source) routeKindOf(route model.Key) *routeKind {
	return s.routeKinds[slices.IndexFunc(s.routeKinds, func(k *routeKind) bool { return k.GroupKind == route.GroupKind() })]
}
