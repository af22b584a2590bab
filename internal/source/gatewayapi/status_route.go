package gatewayapi

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// The defaults of a parentRef. Statuses are copied before anyone may modify them.
var (
	defaultParentGroup = new(gatewayv1.Group(kind.Gateway.Group))
	defaultParentKind  = new(gatewayv1.Kind(kind.Gateway.Kind))
)

func (st *statuses) routeStatus(run *memo.Run, r writtenRoute) *model.Status {
	var statuses []gatewayv1.RouteParentStatus
	var accepted []parent
	answered := -1
	for _, p := range r.kind.attachments.Get(run, r.key) {
		lowered, ours := st.loweredFor(run, r, p)
		if !ours {
			continue
		}
		conditions := routeConditions(p, lowered, r.meta.Generation)
		if conditions[0].Status == metav1.ConditionTrue {
			accepted = append(accepted, p)
		}
		if p.refIndex == answered { // the same Gateway, in a further cluster
			continue
		}
		answered = p.refIndex
		ref := r.common.ParentRefs[p.refIndex]
		ref.Group, ref.Kind = cmp.Or(ref.Group, defaultParentGroup), cmp.Or(ref.Kind, defaultParentKind)
		statuses = append(statuses, gatewayv1.RouteParentStatus{ParentRef: ref, ControllerName: st.controller(), Conditions: conditions})
	}
	if len(statuses) == 0 {
		return nil
	}
	eachGateway(accepted, func(key model.Key, listeners []int) {
		g := st.gateways.Get(run, key)
		for _, i := range listeners {
			st.accepted.Emit(run, listenerKey{g.listeners[i].owner, g.listeners[i].name}, struct{}{})
		}
	})
	return st.statusOf(run, model.Status{Object: r.key, Route: &gatewayv1.RouteStatus{Parents: statuses}})
}

// loweredFor returns a route as a parent serves it, if that parent is ours to answer for.
func (st *statuses) loweredFor(run *memo.Run, r writtenRoute, p parent) (_ hosts.Route, ours bool) {
	if isService(p.gateway) {
		if !st.Options.Mesh.Statuses && !slices.ContainsFunc(st.adopted, model.Proxy.InMesh) {
			return hosts.Route{}, false
		}
		return r.kind.inMesh.Get(run, r.key), true
	}
	if !st.ownership.Get(run, p.gateway) {
		return hosts.Route{}, false
	}
	lowered := r.kind.lowered.Get(run, r.key).OnHosts(p.bindings, r.key)
	if st.hooks.CanFailInBuilders() {
		failures := slices.Compact(st.Table.RuleFailures(run, proxyOf(p.gateway), r.key))
		lowered.Problems, lowered.ServesAny = slices.Concat(lowered.Problems, failures), lowered.ServesAny && len(failures) < len(lowered.Rules)
	}
	return lowered, true
}

// routeConditions returns Accepted first.
func routeConditions(p parent, lowered hosts.Route, generation int64) []metav1.Condition {
	var unresolved finding
	var invalid []string
	for _, problem := range lowered.Problems {
		message := strings.TrimPrefix(problem.Field+": "+problem.Message, ": ")
		if reason, isReference := unresolvedReason(problem); isReference {
			unresolved = cmp.Or(unresolved, finding{string(reason), message})
		} else if problem.Effect == model.Dropped || problem.Effect == model.AnswersError {
			invalid = append(invalid, message)
		}
	}
	refused, partly := p.refused, finding{}
	if len(invalid) > 0 && refused.healthy() {
		unsupported, summary := string(gatewayv1.RouteReasonUnsupportedValue), strings.Join(slices.Compact(invalid), "; ")
		if lowered.ServesAny {
			partly = finding{unsupported, "Dropped Rule: " + summary} // the API fixes these first words
		} else {
			refused = finding{unsupported, summary}
		}
	}
	conditions := []metav1.Condition{
		refused.condition(string(gatewayv1.RouteConditionAccepted), generation),
		unresolved.condition(string(gatewayv1.RouteConditionResolvedRefs), generation),
	}
	if !partly.healthy() {
		conditions = append(conditions, partly.alarm(string(gatewayv1.RouteConditionPartiallyInvalid), generation))
	}
	return conditions
}

func unresolvedReason(problem model.Problem) (_ gatewayv1.RouteConditionReason, isReference bool) {
	switch problem.Reason {
	case model.HookFailed: // an edit's failure is about no field
		return gatewayv1.RouteReasonBackendNotFound, problem.Field != ""
	case model.ServiceNotFound, model.PortNotFound:
		return gatewayv1.RouteReasonBackendNotFound, true
	case model.RefNotPermitted:
		return gatewayv1.RouteReasonRefNotPermitted, true
	case model.UnsupportedKind:
		return gatewayv1.RouteReasonInvalidKind, true
	case model.UnsupportedProtocol:
		return gatewayv1.RouteReasonUnsupportedProtocol, true
	}
	return "", false
}
