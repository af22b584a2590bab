package gatewayapi

import (
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// A listenerSet is a ListenerSet with its listeners checked, before its Gateway has a say.
type listenerSet struct {
	hosts.Origin
	gateway   model.Key
	listeners []gatewayListener
}

func (s *Source) lowerListenerSet(run *memo.Run, object input.Object[gatewayv1.ListenerSet]) *listenerSet {
	ref := object.Value.Spec.ParentRef
	set := &listenerSet{
		Origin:  hosts.OriginOf(object.Key, object.Value),
		gateway: reference{ref.Group, ref.Kind, ref.Namespace, ref.Name}.key(object.Key, kind.Gateway),
	}
	at, problems := report.At("spec.parentRef"), report.Report{Object: object.Key, Unread: object.Unread}
	switch {
	case problems.TakeUnread(at, model.Dropped): // it may be the namespace
	case set.gateway.GroupKind() != kind.Gateway:
		problems.Addf(at, model.UnsupportedKind, model.Dropped, "parents of kind %s are not supported; name a Gateway", set.gateway.GroupKind())
	case input.Get[gatewayv1.Gateway](s.Feed, run, set.gateway).Value == nil:
		problems.Addf(at, model.GatewayNotFound, model.Dropped, "%s is not found; add it, or correct the name", set.gateway)
	}
	if len(problems.Problems) > 0 {
		s.Table.ReportToAll(run, problems.Problems)
		return nil
	}

	written := make([]gatewayv1.Listener, len(object.Value.Spec.Listeners))
	for i, entry := range object.Value.Spec.Listeners {
		written[i] = gatewayv1.Listener(entry)
	}
	set.listeners = s.lowerListeners(run, set.gateway, written, &problems)
	problems.TakeUnread(nil, model.Ignored)
	s.Table.Report(run, proxyOf(set.gateway), problems.Problems)
	s.setsByGateway.Emit(run, set.gateway, set)
	return set
}

// addListenerSets appends the listeners of the sets that a Gateway allows, oldest first.
func (s *Source) addListenerSets(run *memo.Run, g *gateway, written *gatewayv1.AllowedListeners, problems *report.Report) {
	key, at := problems.Object, report.At("spec.allowedListeners")
	allowed := ptr.Deref(ptr.Deref(written, gatewayv1.AllowedListeners{}).Namespaces, gatewayv1.ListenerNamespaces{})
	var rule namespaceRule
	if from := ptr.Deref(allowed.From, gatewayv1.NamespacesFromNone); !problems.TakeUnread(at, model.Dropped) && from != gatewayv1.NamespacesFromNone {
		var err error
		rule, err = lowerNamespaces(from, allowed.Selector)
		problems.Invalid(at.Child("namespaces"), model.Dropped, err)
	}
	for _, set := range s.setsByGateway.Values(run, key) {
		if s.admits(run, rule, key.Namespace, set.Key) {
			g.addGroup(set.Key, set.listeners, s.Options.Listeners.PortMap, problems)
			continue
		}
		refusal := report.Refuse(model.NotAttached, "%s allows no ListenerSets from this namespace; change its allowedListeners", key)
		problems.Problems = append(problems.Problems, report.Place{Object: set.Key, Field: report.At("spec.parentRef")}.Problem(model.Dropped, refusal))
	}
}
