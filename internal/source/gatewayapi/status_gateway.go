package gatewayapi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

func (st *statuses) gatewayStatus(run *memo.Run, object input.Object[gatewayv1.Gateway]) *model.Status {
	if !st.ownership.Get(run, object.Key) {
		return nil
	}
	key, generation := object.Key, object.Value.Generation
	g := st.gateways.Get(run, key)
	state, waiting := st.stateOf(run, key), st.readiness.Get(run, key)
	status := &gatewayv1.GatewayStatus{AttachedListenerSets: g.attachedSets()}
	own := g.listenersOf(key)
	for i := range own {
		l := &own[i]
		entry := st.listenerStatus(run, l, cmp.Or(st.whyNotServing(run, g, l), waiting), generation)
		if overlap := g.overlap(l); !overlap.healthy() {
			entry.Conditions = append(entry.Conditions, overlap.alarm(string(gatewayv1.ListenerConditionOverlappingTLSConfig), generation))
		}
		status.Listeners = append(status.Listeners, entry)
	}

	var unaddressed finding
	status.Addresses, unaddressed = addresses(object.Value.Spec.Addresses, state)
	unprogrammed := cmp.Or(unaddressed, waiting)
	switch {
	case !g.refused.healthy():
		unprogrammed = finding{string(gatewayv1.GatewayReasonInvalid), g.refused.message}
	case !slices.ContainsFunc(g.listeners, func(l gatewayListener) bool { return st.whyNotServing(run, g, &l).healthy() }):
		unprogrammed = finding{string(gatewayv1.GatewayReasonInvalid), "no listener can serve"}
	}
	status.Conditions = []metav1.Condition{
		acceptedCondition(own, g.refused, generation),
		unprogrammed.condition(string(gatewayv1.GatewayConditionProgrammed), generation),
		cmp.Or(g.unresolved, unresolvedListener(own)).condition(string(gatewayv1.GatewayConditionResolvedRefs), generation),
	}
	if g.admitsUnverified {
		insecure := finding{string(gatewayv1.GatewayReasonConfigurationChanged), "clients are admitted without a valid certificate"}
		status.Conditions = append(status.Conditions, insecure.alarm(string(gatewayv1.GatewayConditionInsecureFrontendValidationMode), generation))
	}
	return st.statusOf(run, model.Status{Object: key, Gateway: status})
}

func (st *statuses) stateOf(run *memo.Run, gateway model.Key) *model.GatewayState {
	return input.Get[model.GatewayState](st.Feed, run, gateway.Sibling(kind.GatewayState, gateway.Namespace, gateway.Name)).Value
}

func (st *statuses) whyWaiting(run *memo.Run, object input.Object[gatewayv1.Gateway]) finding {
	if state := st.stateOf(run, object.Key); state != nil && (!state.Ready || state.Generation != 0 && state.Generation != object.Value.Generation) {
		return finding{string(gatewayv1.GatewayReasonPending), "no proxy is connected, or one has not accepted this generation"}
	}
	return finding{}
}

func unresolvedListener(listeners []gatewayListener) finding {
	for _, l := range listeners {
		if !l.unresolved.healthy() {
			return finding{string(gatewayv1.GatewayReasonListenersNotResolved), fmt.Sprintf("listener %q: %s", l.name, l.unresolved.message)}
		}
	}
	return finding{}
}

func (st *statuses) whyNotServing(run *memo.Run, g *gateway, l *gatewayListener) finding {
	const invalid = string(gatewayv1.ListenerReasonInvalid)
	switch {
	case !l.serves():
		return finding{invalid, cmp.Or(l.refused, l.unresolved).message}
	case !g.refused.healthy():
		return finding{invalid, g.refused.message}
	case st.hooks.CanFailInBuilders():
		if failure, failed := st.Table.ListenerFailure(run, l.site); failed {
			return finding{invalid, failure.Message}
		}
	}
	return finding{}
}

func acceptedCondition(listeners []gatewayListener, whole finding, generation int64) metav1.Condition {
	const accepted = string(gatewayv1.GatewayConditionAccepted)
	var refused []string
	for _, l := range listeners {
		if !l.refused.healthy() {
			refused = append(refused, string(l.name))
		}
	}
	invalid := finding{string(gatewayv1.GatewayReasonListenersNotValid), "no listener is accepted"}
	switch {
	case len(refused) == len(listeners):
		return cmp.Or(whole, invalid).condition(accepted, generation)
	case len(refused) > 0 && whole.healthy():
		invalid.message = "all listeners are accepted but " + strings.Join(refused, ", ")
		return invalid.alarm(accepted, generation)
	}
	return whole.condition(accepted, generation)
}

func (st *statuses) listenerStatus(run *memo.Run, l *gatewayListener, unprogrammed finding, generation int64) gatewayv1.ListenerStatus {
	conflicted := l.conflict.alarm(string(gatewayv1.ListenerConditionConflicted), generation)
	if l.conflict.healthy() {
		conflicted.Status, conflicted.Reason = metav1.ConditionFalse, string(gatewayv1.ListenerReasonNoConflicts)
	}
	status := gatewayv1.ListenerStatus{
		Name:           l.name,
		SupportedKinds: make([]gatewayv1.RouteGroupKind, len(l.kinds)),
		AttachedRoutes: int32(st.accepted.Count(run, listenerKey{l.owner, l.name})),
		Conditions: []metav1.Condition{
			cmp.Or(l.conflict, l.refused).condition(string(gatewayv1.ListenerConditionAccepted), generation),
			conflicted,
			l.unresolved.condition(string(gatewayv1.ListenerConditionResolvedRefs), generation),
			unprogrammed.condition(string(gatewayv1.ListenerConditionProgrammed), generation),
		},
	}
	for i, name := range l.kinds {
		status.SupportedKinds[i] = gatewayv1.RouteGroupKind{Group: defaultParentGroup, Kind: gatewayv1.Kind(name)}
	}
	return status
}

// overlap finds another TLS listener whose connections a client may reuse for l.
func (g *gateway) overlap(l *gatewayListener) finding {
	if !l.isHTTPS() {
		return finding{}
	}
	for _, other := range g.listeners {
		if other.isHTTPS() && other.site != l.site && other.port == l.port && hosts.Intersects(l.hostname, []string{other.hostname}) {
			return finding{string(gatewayv1.ListenerReasonOverlappingHostnames),
				fmt.Sprintf("the hostname overlaps that of listener %q; requests on the wrong connection get a 421", other.name)}
		}
	}
	return finding{}
}
