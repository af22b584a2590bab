package gatewayapi

import (
	"cmp"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// An API server refuses a status with more addresses.
const maxAddresses = 16

func (st *statuses) gatewayStatus(run *memo.Run, object input.Object[gatewayv1.Gateway]) *model.Status {
	if !st.ownership.Get(run, object.Key) {
		return nil
	}
	key, generation := object.Key, object.Value.Generation
	g := st.gateways.Get(run, key)
	state := input.Get[model.GatewayState](st.feed, run, key.Sibling(kind.GatewayState, key.Namespace, key.Name)).Value
	status := &gatewayv1.GatewayStatus{Addresses: addresses(object.Value.Spec.Addresses, state)}

	var waiting finding
	if state != nil && (!state.Ready || state.Generation != 0 && state.Generation != generation) {
		waiting = finding{string(gatewayv1.GatewayReasonPending), "no proxy serves this Gateway yet"}
	}
	serving := 0
	for i := range g.listeners {
		l := &g.listeners[i]
		stopped := st.whyNotServing(run, g, l)
		if stopped.healthy() {
			serving++
		}
		status.Listeners = append(status.Listeners, gatewayv1.ListenerStatus{
			Name:           l.name,
			SupportedKinds: l.supportedKinds(),
			AttachedRoutes: int32(st.accepted.Count(run, listenerKey{key, l.name})),
			Conditions:     g.listenerConditions(l, cmp.Or(stopped, waiting), generation),
		})
	}

	unprogrammed := waiting
	switch {
	case !g.refused.healthy():
		unprogrammed = finding{string(gatewayv1.GatewayReasonInvalid), g.refused.message}
	case serving == 0:
		unprogrammed = finding{string(gatewayv1.GatewayReasonInvalid), "no listener can serve"}
	case state != nil && len(status.Addresses) == 0:
		unprogrammed = finding{string(gatewayv1.GatewayReasonAddressNotAssigned), "the Gateway has no address yet"}
	}
	status.Conditions = []metav1.Condition{
		g.acceptedCondition(generation),
		unprogrammed.condition(string(gatewayv1.GatewayConditionProgrammed), generation),
	}
	return st.statusOf(run, model.Status{Object: key, Gateway: status})
}

func (st *statuses) whyNotServing(run *memo.Run, g *gateway, l *gatewayListener) finding {
	const invalid = string(gatewayv1.ListenerReasonInvalid)
	switch {
	case !l.serves():
		return finding{invalid, cmp.Or(l.refused, l.unresolved).message}
	case !g.refused.healthy():
		return finding{invalid, g.refused.message}
	case st.hooks.CanFailInBuilders():
		if failure, failed := st.table.ListenerFailure(run, l.site); failed {
			return finding{invalid, failure.Message}
		}
	}
	return finding{}
}

func addresses(requested []gatewayv1.GatewaySpecAddress, state *model.GatewayState) []gatewayv1.GatewayStatusAddress {
	var values []string
	if state != nil && len(state.Addresses) > 0 {
		values = state.Addresses
	} else {
		for _, address := range requested {
			if t := ptr.Deref(address.Type, gatewayv1.IPAddressType); t == gatewayv1.IPAddressType || t == gatewayv1.HostnameAddressType {
				values = append(values, address.Value)
			}
		}
	}
	var listed []gatewayv1.GatewayStatusAddress
	for _, value := range values {
		if _, err := check.IP(value); err == nil {
			listed = append(listed, gatewayv1.GatewayStatusAddress{Type: new(gatewayv1.IPAddressType), Value: value})
		} else if check.Hostname(value) == nil {
			listed = append(listed, gatewayv1.GatewayStatusAddress{Type: new(gatewayv1.HostnameAddressType), Value: value})
		}
	}
	return listed[:min(len(listed), maxAddresses)]
}

func (g *gateway) acceptedCondition(generation int64) metav1.Condition {
	const accepted = string(gatewayv1.GatewayConditionAccepted)
	var refused []string
	for _, l := range g.listeners {
		if !l.refused.healthy() {
			refused = append(refused, string(l.name))
		}
	}
	invalid := finding{string(gatewayv1.GatewayReasonListenersNotValid), "no listener is accepted"}
	switch {
	case len(refused) == len(g.listeners):
		return cmp.Or(g.refused, invalid).condition(accepted, generation)
	case len(refused) > 0 && g.refused.healthy():
		invalid.message = "all listeners are accepted but " + strings.Join(refused, ", ")
		return invalid.alarm(accepted, generation)
	}
	return g.refused.condition(accepted, generation)
}

func (l *gatewayListener) supportedKinds() []gatewayv1.RouteGroupKind {
	if !l.takesHTTPRoutes {
		return []gatewayv1.RouteGroupKind{}
	}
	return []gatewayv1.RouteGroupKind{{Group: new(gatewayv1.Group(kind.HTTPRoute.Group)), Kind: gatewayv1.Kind(kind.HTTPRoute.Kind)}}
}

func (g *gateway) listenerConditions(l *gatewayListener, unprogrammed finding, generation int64) []metav1.Condition {
	conflicted := l.conflict.alarm(string(gatewayv1.ListenerConditionConflicted), generation)
	if l.conflict.healthy() {
		conflicted.Status, conflicted.Reason = metav1.ConditionFalse, string(gatewayv1.ListenerReasonNoConflicts)
	}
	conditions := []metav1.Condition{
		cmp.Or(l.conflict, l.refused).condition(string(gatewayv1.ListenerConditionAccepted), generation),
		conflicted,
		l.unresolved.condition(string(gatewayv1.ListenerConditionResolvedRefs), generation),
		unprogrammed.condition(string(gatewayv1.ListenerConditionProgrammed), generation),
	}
	if overlap := g.overlap(l); !overlap.healthy() {
		conditions = append(conditions, overlap.alarm(string(gatewayv1.ListenerConditionOverlappingTLSConfig), generation))
	}
	return conditions
}

// overlap finds another TLS listener whose connections a client may reuse for l.
func (g *gateway) overlap(l *gatewayListener) finding {
	if !l.terminatesTLS() {
		return finding{}
	}
	for _, other := range g.listeners {
		if other.holdsSite && other.name != l.name && other.port == l.port && hosts.Intersects(l.hostname, []string{other.hostname}) {
			return finding{string(gatewayv1.ListenerReasonOverlappingHostnames),
				fmt.Sprintf("the hostname overlaps that of listener %q; requests on the wrong connection get a 421", other.name)}
		}
	}
	return finding{}
}
