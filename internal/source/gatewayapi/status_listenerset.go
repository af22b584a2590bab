package gatewayapi

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

func (st *statuses) listenerSetStatus(run *memo.Run, object input.Object[gatewayv1.ListenerSet]) *model.Status {
	set := st.listenerSets.Get(run, object.Key)
	if set == nil || !st.ownership.Get(run, set.gateway) {
		return nil
	}
	g, generation := st.gateways.Get(run, set.gateway), object.Value.Generation
	refused := g.refusalOf(object.Key)
	waiting := st.readiness.Get(run, set.gateway)

	status := &gatewayv1.ListenerSetStatus{}
	listeners := g.listenersOf(object.Key)
	for i := range listeners {
		l := &listeners[i]
		entry := st.listenerStatus(run, l, cmp.Or(l.conflict, st.whyNotServing(run, g, l), waiting), generation)
		status.Listeners = append(status.Listeners, gatewayv1.ListenerEntryStatus(entry))
	}
	accepted := refused.condition(string(gatewayv1.ListenerSetConditionAccepted), generation)
	if refused.healthy() && slices.ContainsFunc(listeners, func(l gatewayListener) bool { return !l.serves() }) {
		accepted = finding{string(gatewayv1.ListenerSetReasonListenersNotValid), "some of its listeners are not valid"}.alarm(accepted.Type, generation)
	}
	status.Conditions = []metav1.Condition{accepted, cmp.Or(refused, waiting).condition(string(gatewayv1.ListenerSetConditionProgrammed), generation)}
	return st.statusOf(run, model.Status{Object: object.Key, ListenerSet: status})
}

// refusalOf says why one of the ListenerSets that name a Gateway is not accepted.
func (g *gateway) refusalOf(set model.Key) finding {
	switch _, allowed := g.groups[set]; {
	case !allowed:
		return finding{string(gatewayv1.ListenerSetReasonNotAllowed), "the Gateway's allowedListeners do not select this namespace"}
	case !g.refused.healthy():
		return finding{string(gatewayv1.ListenerSetReasonParentNotAccepted), "the Gateway is not accepted"}
	case !slices.ContainsFunc(g.listenersOf(set), func(l gatewayListener) bool { return l.serves() }):
		return finding{string(gatewayv1.ListenerSetReasonListenersNotValid), "no listener is valid"}
	}
	return finding{}
}

// attachedSets returns nil for a Gateway that allows none of those that name it.
func (g *gateway) attachedSets() *int32 {
	if len(g.groups) == 1 {
		return nil
	}
	var count int32
	for owner := range g.groups {
		if owner.GroupKind() == kind.ListenerSet && g.refusalOf(owner).healthy() {
			count++
		}
	}
	return &count
}
