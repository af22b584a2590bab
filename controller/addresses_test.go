package controller

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestAServiceGivesItsOutermostAddresses(t *testing.T) {
	inner := corev1.ServiceSpec{ClusterIP: "10.0.0.1", ClusterIPs: []string{"10.0.0.1", "fd00::1"}}
	external := corev1.ServiceSpec{ClusterIP: "10.0.0.1", ExternalIPs: []string{"192.0.2.1"}}
	balanced := corev1.ServiceStatus{LoadBalancer: corev1.LoadBalancerStatus{Ingress: []corev1.LoadBalancerIngress{{Hostname: "lb.example.com"}}}}
	for name, c := range map[string]struct {
		service corev1.Service
		want    []string
	}{
		"headless":      {corev1.Service{Spec: corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone}}, nil},
		"pending":       {corev1.Service{Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, ClusterIP: "10.0.0.1"}}, nil},
		"dual stack":    {corev1.Service{Spec: inner}, inner.ClusterIPs},
		"external":      {corev1.Service{Spec: external}, external.ExternalIPs},
		"load balancer": {corev1.Service{Spec: external, Status: balanced}, []string{"lb.example.com"}},
	} {
		if got := addressesOf([]*corev1.Service{&c.service}); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
