package gatewayapi

import (
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// The rules of TLSRoutes, TCPRoutes and UDPRoutes have the same fields, and no matches.
type streamRule interface {
	gatewayv1.TLSRouteRule | gatewayv1.TCPRouteRule | gatewayv1.UDPRouteRule
}

func (l *lowering) lowerTLSRoute(written *gatewayv1.TLSRoute) hosts.Route {
	return lowerStream(l, written.Spec.Rules, listener.Match{ServerName: hosts.Any}) // its bindings narrow that
}

func (l *lowering) lowerTCPRoute(written *gatewayv1.TCPRoute) hosts.Route {
	return lowerStream(l, written.Spec.Rules, listener.Match{})
}

func (l *lowering) lowerUDPRoute(written *gatewayv1.UDPRoute) hosts.Route {
	return lowerStream(l, written.Spec.Rules, listener.Match{})
}

// lowerStream returns a route's one stream. A broken one keeps its connections, and rejects them.
func lowerStream[R streamRule](l *lowering, rules []R, match listener.Match) hosts.Route {
	list := report.At("spec.rules")
	lowered := hosts.Route{Streams: []hosts.Stream{{Match: match, Forward: rejectAll()}}}
	if len(rules) == 0 {
		l.problems.Addf(list, model.InvalidValue, model.AnswersError, "the route needs a rule; add one with backendRefs")
		return lowered
	}
	readable := !l.problems.TakeUnread(list.Item(0), model.AnswersError)
	backends, ok := l.lowerStreamBackends(gatewayv1.TCPRouteRule(rules[0]).BackendRefs, list.Item(0).Child("backendRefs"))
	if lowered.ServesAny = readable && ok; lowered.ServesAny && len(backends) > 0 {
		lowered.Streams[0].Forward.Backends = backends
	}
	for i := 1; i < len(rules); i++ {
		l.problems.Addf(list.Item(i), model.Conflict, model.Dropped, "the first rule takes all the traffic; list these backends there")
		l.problems.TakeUnread(list.Item(i), model.Ignored)
	}
	return lowered
}

func rejectAll() listener.Forward { return listener.Forward{Backends: []listener.Backend{{}}} }

// lowerStreamBackends leaves an invalid backend its share, which is rejected.
func (l *lowering) lowerStreamBackends(refs []gatewayv1.BackendRef, list *report.Field) (backends []listener.Backend, ok bool) {
	ok = true
	for i, ref := range refs {
		backend, valid := l.lowerWeighted(ref, list.Item(i))
		if ok = ok && valid; backend.Weight > 0 {
			backends = append(backends, listener.Backend{Cluster: backend.Cluster, Weight: backend.Weight})
		}
	}
	return backends, ok
}
