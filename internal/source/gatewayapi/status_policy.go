package gatewayapi

import (
	"cmp"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// An API server refuses a status with more ancestors.
const maxAncestors = 16

// tlsPolicyStatus has an entry for each of our Gateways that has a route to one of the policy's targets.
func (st *statuses) tlsPolicyStatus(run *memo.Run, object input.Object[gatewayv1.BackendTLSPolicy]) *model.Status {
	lowered := st.tlsPolicies.Get(run, object.Key)
	refusals := map[model.Key]finding{}
	for _, target := range lowered.targets {
		for _, gateway := range st.gatewaysUsing(run, target.service) {
			refusals[gateway] = cmp.Or(refusals[gateway], lowered.refused, st.tlsTargets.Get(run, target))
		}
	}
	if len(refusals) == 0 {
		return nil
	}
	status, generation := &gatewayv1.PolicyStatus{}, object.Value.Generation
	gateways := slices.SortedFunc(maps.Keys(refusals), model.Key.Compare)
	for _, gateway := range gateways[:min(len(gateways), maxAncestors)] {
		status.Ancestors = append(status.Ancestors, gatewayv1.PolicyAncestorStatus{
			AncestorRef: gatewayv1.ParentReference{
				Group: defaultParentGroup, Kind: defaultParentKind,
				Namespace: new(gatewayv1.Namespace(gateway.Namespace)), Name: gatewayv1.ObjectName(gateway.Name),
			},
			ControllerName: st.controller(),
			Conditions: []metav1.Condition{
				refusals[gateway].condition(string(gatewayv1.PolicyConditionAccepted), generation),
				lowered.unresolved.condition(string(gatewayv1.BackendTLSPolicyConditionResolvedRefs), generation),
			},
		})
	}
	return st.statusOf(run, model.Status{Object: object.Key, Policy: status})
}

// gatewaysUsing returns those in a Service's own cluster, with repeats.
func (st *statuses) gatewaysUsing(run *memo.Run, service model.Key) (gateways []model.Key) {
	for _, route := range st.tlsUsers.Values(run, st.Services.HostOf(service)) {
		for _, p := range st.routeKindOf(route).attachments.Get(run, route) {
			if len(p.listeners) > 0 && p.gateway.ClusterID == service.ClusterID && st.ownership.Get(run, p.gateway) {
				gateways = append(gateways, p.gateway)
			}
		}
	}
	return gateways
}
