package ingress

import (
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// WatchStatuses keeps a status for each Ingress of a class that is our controller's, is
// adopted, or has a state. It calls publish when one changes, with nil if it is gone.
func (s *Source) WatchStatuses(adopted []model.Proxy, publish func(model.Key, *model.Status)) {
	byClass := memo.NewUnit(s.Graph, func(run *memo.Run, class model.Key) *networkingv1.IngressStatus {
		if class.Name == noClass && s.Options.Ingress.WithoutClass {
			first, _ := s.ours.First(run, class.ClusterID)
			class.Name = first.Key.Name
		}
		state, owned := input.IngressStateOf(s.Feed, run, class, s.Options, adopted)
		if !owned {
			return nil
		}
		return statusAt(ptr.Deref(state, model.IngressState{}).Addresses)
	})
	input.Watch(s.Feed, kind.Ingress, func(run *memo.Run, written input.Object[networkingv1.Ingress]) *model.Status {
		m, known := s.memberOf(run, written, &report.Report{Unread: written.Unread})
		if !known || len(s.Options.Hooks.Kinds) > 0 && s.Feed.IsDerived(run, written.Key) {
			return nil
		}
		if status := byClass.Get(run, written.Key.Sibling(kind.IngressClass, "", m.nginx)); status != nil {
			return &model.Status{Object: written.Key, Ingress: status}
		}
		return nil
	}).Observe(func(key model.Key, from, to *model.Status) {
		if from != to {
			publish(key, to)
		}
	})
}

func statusAt(addresses []string) *networkingv1.IngressStatus {
	status := &networkingv1.IngressStatus{}
	for _, address := range addresses {
		entry := networkingv1.IngressLoadBalancerIngress{Hostname: address}
		if _, err := check.IP(address); err == nil {
			entry = networkingv1.IngressLoadBalancerIngress{IP: address}
		}
		status.LoadBalancer.Ingress = append(status.LoadBalancer.Ingress, entry)
	}
	return status
}
