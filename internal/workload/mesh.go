package workload

import (
	"fmt"

	"google.golang.org/protobuf/proto"
	networking "istio.io/api/networking/v1alpha3"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

const podsPerApp = 3

// Sidecar returns the one of the namespace of app n.
func Sidecar(n int) model.Proxy { return model.Proxy{Kind: model.Sidecar, Namespace: namespace(n)} }

// Sidecars returns one for each namespace that the given number of apps have.
func Sidecars(apps int) []model.Proxy {
	var proxies []model.Proxy
	for n := 0; n < apps; n += appsPerNamespace {
		proxies = append(proxies, Sidecar(n))
	}
	return proxies
}

// Mesh returns the given number of apps, each a Service with its Pods. One in ten is split
// between two subsets. Each namespace has a ServiceEntry that only it sees.
func Mesh(apps int) []model.Object {
	var objects []model.Object
	for n := range apps {
		objects = append(objects, Service(n), PodSlice(n))
		for i := range podsPerApp {
			objects = append(objects, Pod(n, i))
		}
		if n%10 == 0 {
			objects = append(objects, DestinationRule(n, "v1", "v2"), VirtualService(n, 10))
		}
		if n%appsPerNamespace == 0 {
			objects = append(objects, privateEntry(n))
		}
	}
	return objects
}

// Host returns that of app n.
func Host(n int) string { return name(n) + "." + namespace(n) + ".svc.cluster.local" }

// Pod returns one of app n's. Pod i has the version "v" and i plus one.
func Pod(n, i int) *corev1.Pod {
	pod := &corev1.Pod{
		ObjectMeta: meta(namespace(n), fmt.Sprint(name(n), "-", i)),
		Status:     corev1.PodStatus{Phase: corev1.PodRunning, PodIP: address(16, podsPerApp*n+i)},
	}
	pod.Labels = map[string]string{"app": name(n), "version": fmt.Sprint("v", i+1)}
	return pod
}

// PodSlice returns the EndpointSlice of app n, which names its Pods.
func PodSlice(n int) *discoveryv1.EndpointSlice {
	slice := EndpointSlice(n)
	for i := range slice.Endpoints {
		slice.Endpoints[i].TargetRef = &corev1.ObjectReference{Kind: "Pod", Name: Pod(n, i).Name}
	}
	return slice
}

// DestinationRule returns app n's, with a subset for each version.
func DestinationRule(n int, versions ...string) *api.DestinationRule {
	spec := &networking.DestinationRule{Host: name(n)}
	for _, version := range versions {
		spec.Subsets = append(spec.Subsets, &networking.Subset{Name: version, Labels: map[string]string{"version": version}})
	}
	return istio(kind.DestinationRule, n, spec)
}

// VirtualService returns app n's, which sends some percent of its requests to v2.
func VirtualService(n int, percent int32) *api.VirtualService {
	to := func(subset string, weight int32) *networking.HTTPRouteDestination {
		return &networking.HTTPRouteDestination{Destination: &networking.Destination{Host: name(n), Subset: subset}, Weight: weight}
	}
	return istio(kind.VirtualService, n, &networking.VirtualService{
		Hosts: []string{name(n)},
		Http:  []*networking.HTTPRoute{{Route: []*networking.HTTPRouteDestination{to("v1", 100-percent), to("v2", percent)}}},
	})
}

func privateEntry(n int) *api.ServiceEntry {
	return istio(kind.ServiceEntry, n, &networking.ServiceEntry{
		Hosts:      []string{"partner.example.com"},
		ExportTo:   []string{"."},
		Ports:      []*networking.ServicePort{{Number: 80, Name: "http", Protocol: "HTTP"}},
		Resolution: networking.ServiceEntry_STATIC,
		Endpoints:  []*networking.WorkloadEntry{{Address: address(200, n)}},
	})
}

func istio[S proto.Message](groupKind schema.GroupKind, n int, spec S) *api.Istio[S] {
	object := &api.Istio[S]{ObjectMeta: meta(namespace(n), name(n)), Spec: spec}
	object.SetGroupVersionKind(groupKind.WithVersion("v1"))
	return object
}
