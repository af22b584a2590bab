package model

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/kind"
)

// An API server refuses a status with more.
const (
	maxParents   = 32
	maxAncestors = 16
)

// MergeInto returns what to write to an object that has the status written (see
// [WrittenStatus]), and whether that differs from it. It modifies neither.
//
//   - A condition whose status is unchanged keeps its transition time, and any other gets now.
//   - Conditions of a type that the API does not define stay, and so do the parents and
//     ancestors of other controllers. Ours are added while there is room.
//   - Our conditions, parents and ancestors that s lacks are removed.
//
// For an object that gets no status from us, merge the zero Status. That removes our parents
// and ancestors, and leaves other kinds as they are, since nothing says who wrote those.
// An empty controllerName is [DefaultControllerName].
func (s Status) MergeInto(written Status, controllerName string, now time.Time) (merged Status, changed bool) {
	m := merger{
		controller: gatewayv1.GatewayController(cmp.Or(controllerName, DefaultControllerName)),
		now:        metav1.NewTime(now).Rfc3339Copy(),
	}
	ours, merged := s.DeepCopy(), written.DeepCopy()
	switch {
	case written.Route != nil:
		merged.Route.Parents = m.parents(merged.Route.Parents, cmp.Or(ours.Route, &gatewayv1.RouteStatus{}).Parents)
	case written.Policy != nil:
		merged.Policy.Ancestors = m.ancestors(merged.Policy.Ancestors, cmp.Or(ours.Policy, &gatewayv1.PolicyStatus{}).Ancestors)
	case written.GatewayClass != nil && ours.GatewayClass != nil:
		ours.GatewayClass.Conditions = m.conditions(merged.GatewayClass.Conditions, ours.GatewayClass.Conditions)
		merged.GatewayClass = ours.GatewayClass
	case written.Gateway != nil && ours.Gateway != nil:
		merged.Gateway = m.gateway(merged.Gateway, ours.Gateway)
	case written.ListenerSet != nil && ours.ListenerSet != nil:
		merged.ListenerSet = m.listenerSet(merged.ListenerSet, ours.ListenerSet)
	case written.Ingress != nil && ours.Ingress != nil:
		merged.Ingress = ours.Ingress
	case written.Knative != nil && ours.Knative != nil:
		merged.Knative = m.knative(merged.Knative, ours.Knative)
	}
	return merged, !equality.Semantic.DeepEqual(merged, written)
}

// A merger's methods may modify both of their arguments.
type merger struct {
	controller gatewayv1.GatewayController
	now        metav1.Time
}

func (m merger) gateway(written, ours *gatewayv1.GatewayStatus) *gatewayv1.GatewayStatus {
	ours.Conditions = m.conditions(written.Conditions, ours.Conditions)
	for i, l := range ours.Listeners {
		before := find(written.Listeners, func(w gatewayv1.ListenerStatus) bool { return w.Name == l.Name })
		ours.Listeners[i].Conditions = m.conditions(before.Conditions, l.Conditions)
	}
	return ours
}

func (m merger) listenerSet(written, ours *gatewayv1.ListenerSetStatus) *gatewayv1.ListenerSetStatus {
	ours.Conditions = m.conditions(written.Conditions, ours.Conditions)
	for i, l := range ours.Listeners {
		before := find(written.Listeners, func(w gatewayv1.ListenerEntryStatus) bool { return w.Name == l.Name })
		ours.Listeners[i].Conditions = m.conditions(before.Conditions, l.Conditions)
	}
	return ours
}

func (m merger) parents(written, ours []gatewayv1.RouteParentStatus) []gatewayv1.RouteParentStatus {
	type entry = gatewayv1.RouteParentStatus
	return list[entry]{
		limit:  maxParents,
		isOurs: func(e entry) bool { return e.ControllerName == m.controller },
		same: func(a, b entry) bool {
			return equality.Semantic.DeepEqual(defaulted(a.ParentRef), defaulted(b.ParentRef))
		},
		update: func(before, e entry) entry {
			e.ParentRef, e.Conditions = defaulted(e.ParentRef), m.conditions(before.Conditions, e.Conditions)
			return e
		},
	}.merge(written, ours)
}

func (m merger) ancestors(written, ours []gatewayv1.PolicyAncestorStatus) []gatewayv1.PolicyAncestorStatus {
	type entry = gatewayv1.PolicyAncestorStatus
	return list[entry]{
		limit:  maxAncestors,
		isOurs: func(e entry) bool { return e.ControllerName == m.controller },
		same: func(a, b entry) bool {
			return equality.Semantic.DeepEqual(defaulted(a.AncestorRef), defaulted(b.AncestorRef))
		},
		update: func(before, e entry) entry {
			e.AncestorRef, e.Conditions = defaulted(e.AncestorRef), m.conditions(before.Conditions, e.Conditions)
			return e
		},
	}.merge(written, ours)
}

// defaulted returns a reference as an API server stores it.
func defaulted(ref gatewayv1.ParentReference) gatewayv1.ParentReference {
	ref.Group = cmp.Or(ref.Group, new(gatewayv1.Group(kind.Gateway.Group)))
	ref.Kind = cmp.Or(ref.Kind, new(gatewayv1.Kind(kind.Gateway.Kind)))
	return ref
}

func (m merger) conditions(written, ours []metav1.Condition) []metav1.Condition {
	return list[metav1.Condition]{
		limit: len(written) + len(ours),
		isOurs: func(c metav1.Condition) bool {
			return isGatewayAPICondition(c.Type) || meta.FindStatusCondition(ours, c.Type) != nil
		},
		same: func(a, b metav1.Condition) bool { return a.Type == b.Type },
		update: func(before, c metav1.Condition) metav1.Condition {
			c.LastTransitionTime = m.transitionTime(before.Status == c.Status, before.LastTransitionTime)
			return c
		},
	}.merge(written, ours)
}

func isGatewayAPICondition(conditionType string) bool {
	switch conditionType {
	case "Accepted", "Programmed", "ResolvedRefs", "Conflicted", "PartiallyInvalid", "OverlappingTLSConfig",
		"InsecureFrontendValidationMode", "SupportedVersion", "Ready", "Scheduled", "Detached":
		return true
	}
	return false
}

func (m merger) knative(written, ours *KnativeStatus) *KnativeStatus {
	ours.ProbeHash, ours.ProbeHosts = "", nil
	ours.Conditions = list[KnativeCondition]{
		limit: len(written.Conditions) + len(ours.Conditions),
		isOurs: func(c KnativeCondition) bool {
			return slices.ContainsFunc(ours.Conditions, func(our KnativeCondition) bool { return our.Type == c.Type })
		},
		same: func(a, b KnativeCondition) bool { return a.Type == b.Type },
		update: func(before, c KnativeCondition) KnativeCondition {
			c.LastTransitionTime = m.transitionTime(before.Status == c.Status, before.LastTransitionTime)
			return c
		},
	}.merge(written.Conditions, ours.Conditions)
	return ours
}

func (m merger) transitionTime(unchanged bool, before metav1.Time) metav1.Time {
	if unchanged && !before.IsZero() {
		return before
	}
	return m.now
}

// A list is one that several controllers write to.
type list[E any] struct {
	limit  int
	isOurs func(E) bool
	same   func(a, b E) bool
	// update returns an entry of ours as it is to be written. For a new one, before is zero.
	update func(before, entry E) E
}

// merge keeps the written order, or two controllers would reorder each other for ever. The
// result is never nil, as a route's parents must not be null.
func (l list[E]) merge(written, ours []E) []E {
	merged, unwritten := make([]E, 0, len(written)), slices.Clone(ours)
	for _, before := range written {
		if !l.isOurs(before) {
			merged = append(merged, before)
		} else if at := slices.IndexFunc(unwritten, func(e E) bool { return l.same(before, e) }); at >= 0 {
			merged = append(merged, l.update(before, unwritten[at]))
			unwritten = slices.Delete(unwritten, at, at+1)
		}
	}
	for _, entry := range unwritten {
		if len(merged) < l.limit {
			merged = append(merged, l.update(*new(E), entry))
		}
	}
	return merged
}

// find returns the zero value if nothing matches.
func find[E any](entries []E, matches func(E) bool) (found E) {
	if at := slices.IndexFunc(entries, matches); at >= 0 {
		return entries[at]
	}
	return found
}
