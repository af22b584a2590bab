package gatewayapi

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// An API server refuses a status with a longer message.
const maxMessageLength = 32768

// statuses holds the units that compute status.
type statuses struct {
	*Source
	// build keeps a proxy built, for what its hooks may refuse.
	build     func(*memo.Run, model.Proxy)
	adopted   []model.Proxy
	ownership *memo.Unit[model.Key, bool]
	// readiness says why the proxies of a Gateway do not serve it yet.
	readiness *memo.Unit[model.Key, finding]
	// accepted has an entry for each accepted route of a listener.
	accepted *memo.Index[listenerKey, struct{}]
}

type listenerKey struct {
	// owner is a Gateway or a ListenerSet.
	owner    model.Key
	listener gatewayv1.SectionName
}

// WatchStatuses keeps a status for each GatewayClass of our controller, for its
// Gateways and the adopted ones, and for their ListenerSets, routes and policies. It calls publish when one
// changes, with nil if it is gone. Call it before any set is stored.
func (s *Source) WatchStatuses(adopted []model.Proxy, build func(*memo.Run, model.Proxy), publish func(model.Key, *model.Status)) {
	st := &statuses{
		Source:   s,
		build:    build,
		adopted:  adopted,
		accepted: memo.NewIndex[listenerKey, struct{}](s.Graph, nil),
	}
	observe := func(key model.Key, from, to *model.Status) {
		if from != to {
			publish(key, to)
		}
	}
	st.ownership = input.Derive(s.Feed, kind.Gateway, st.owns)
	st.readiness = input.Derive(s.Feed, kind.Gateway, st.whyWaiting)
	input.Watch(s.Feed, kind.GatewayClass, st.classStatus).Observe(observe)
	for _, routes := range s.routeKinds {
		routes.watchStatus(st.routeStatus).Observe(observe)
	}
	input.Watch(s.Feed, kind.BackendTLSPolicy, st.tlsPolicyStatus).Observe(observe)
	input.Watch(s.Feed, kind.ListenerSet, st.listenerSetStatus).Observe(observe)
	input.Watch(s.Feed, kind.Gateway, st.gatewayStatus).Observe(observe)
}

func (st *statuses) owns(run *memo.Run, gateway input.Object[gatewayv1.Gateway]) bool {
	class := input.Get[gatewayv1.GatewayClass](st.Feed, run, gateway.Key.Sibling(kind.GatewayClass, "", string(gateway.Value.Spec.GatewayClassName)))
	owned := class.Value != nil && class.Value.Spec.ControllerName == st.controller() || slices.Contains(st.adopted, proxyOf(gateway.Key))
	if owned && st.hooks.CanFailInBuilders() {
		st.build(run, proxyOf(gateway.Key))
	}
	return owned
}

// statusOf returns nil for an object that a hook made, as there is nowhere to write it.
func (st *statuses) statusOf(run *memo.Run, status model.Status) *model.Status {
	if len(st.hooks.Kinds) > 0 && st.Feed.IsDerived(run, status.Object) {
		return nil
	}
	return &status
}

func (st *statuses) classStatus(run *memo.Run, class input.Object[gatewayv1.GatewayClass]) *model.Status {
	if class.Value.Spec.ControllerName != st.controller() {
		return nil
	}
	var refused finding
	if ref := class.Value.Spec.ParametersRef; !st.readsParameters(ref) {
		refused = finding{string(gatewayv1.GatewayClassReasonInvalidParameters), "parameters of kind " + string(ref.Kind) + " are not supported"}
	}
	return st.statusOf(run, model.Status{Object: class.Key, GatewayClass: &gatewayv1.GatewayClassStatus{
		Conditions:        []metav1.Condition{refused.condition(string(gatewayv1.GatewayClassConditionStatusAccepted), class.Value.Generation)},
		SupportedFeatures: supportedFeatures(),
	}})
}

// condition returns one that is true when healthy. Its reason is then its type,
// as the API has it for each such condition.
func (f finding) condition(conditionType string, generation int64) metav1.Condition {
	built := f.alarm(conditionType, generation)
	if f.healthy() {
		built.Reason = conditionType
	} else {
		built.Status = metav1.ConditionFalse
	}
	return built
}

// alarm returns a condition that is true, with the finding's reason.
func (f finding) alarm(conditionType string, generation int64) metav1.Condition {
	message := f.message
	if len(message) > maxMessageLength {
		message = strings.ToValidUTF8(message[:maxMessageLength], "")
	}
	return metav1.Condition{Type: conditionType, Status: metav1.ConditionTrue, Reason: f.reason, Message: message, ObservedGeneration: generation}
}
