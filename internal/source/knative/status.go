package knative

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// WatchStatuses keeps a status for each object of a class that is our controller's, is
// adopted, or has a state. It calls publish when one changes, with nil if it is gone.
func (s *Source) WatchStatuses(adopted []model.Proxy, publish func(model.Key, *model.Status)) {
	input.Watch(s.Feed, kind.KnativeIngress, func(run *memo.Run, object input.Object[api.KnativeIngress]) *model.Status {
		class := object.Key.Sibling(kind.IngressClass, "", object.Value.Annotations[classAnnotation])
		state, owned := input.IngressStateOf(s.Feed, run, class, s.Options, adopted)
		if !owned || check.Name(class.Name) != nil || s.Feed.IsDerived(run, object.Key) {
			return nil
		}
		return &model.Status{Object: object.Key, Knative: s.statusOf(run, object, state)}
	}).Observe(func(key model.Key, from, to *model.Status) {
		if from != to {
			publish(key, to)
		}
	})
}

func (s *Source) statusOf(run *memo.Run, object input.Object[api.KnativeIngress], state *model.IngressState) *model.KnativeStatus {
	key, l := object.Key, s.lowered.Get(run, view{object.Key, object.Key.ClusterID})
	status := &model.KnativeStatus{ObservedGeneration: object.Value.Generation, ProbeHash: l.hash}
	for _, h := range l.hosts {
		status.ProbeHosts = append(status.ProbeHosts, h.name)
	}
	configured, serving := model.KnativeCondition{Status: metav1.ConditionTrue}, model.KnativeCondition{Status: metav1.ConditionTrue}
	if state != nil {
		status.PublicLoadBalancer, status.PrivateLoadBalancer = loadBalancerAt(state.PublicService), loadBalancerAt(state.ClusterLocalService)
		served := input.Get[model.KnativeState](s.Feed, run, key.Sibling(kind.KnativeState, key.Namespace, key.Name)).Value
		if served == nil || served.Generation != object.Value.Generation {
			serving = waiting()
		}
	}
	for _, problem := range slices.Backward(l.problems) { // so that the first has the last word
		failed := model.KnativeCondition{Status: metav1.ConditionFalse, Reason: string(problem.Reason), Message: problem.Field + ": " + problem.Message}
		switch {
		case problem.Effect == model.Ignored || problem.Effect == model.Approximated:
		case problem.Reason == model.Conflict:
			serving, serving.Reason = failed, "DomainConflict"
		default:
			configured = failed
		}
	}
	if configured.Status != metav1.ConditionTrue && serving.Status == metav1.ConditionTrue {
		serving = waiting()
	}
	ready := serving
	if configured.Status != metav1.ConditionTrue {
		ready = configured
	}
	serving.Type, configured.Type, ready.Type = "LoadBalancerReady", "NetworkConfigured", "Ready"
	status.Conditions = []model.KnativeCondition{serving, configured, ready}
	return status
}

func waiting() model.KnativeCondition {
	return model.KnativeCondition{Status: metav1.ConditionUnknown, Reason: "Uninitialized", Message: "the proxies do not serve this generation yet"}
}

func loadBalancerAt(host string) model.KnativeLoadBalancer {
	if host == "" {
		return model.KnativeLoadBalancer{}
	}
	return model.KnativeLoadBalancer{Ingress: []model.KnativeAddress{{DomainInternal: host}}}
}
