package controller

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

const (
	classLabel      = "xdskit.dev/ingress-class"
	visibilityLabel = "xdskit.dev/visibility"
	clusterLocal    = "cluster-local"
)

// fronts indexes the Services that are labelled as the way to some proxies.
type fronts struct {
	// ownNamespace alone may speak for an ingress class, or any tenant could claim its traffic.
	ownNamespace, clusterDomain string
	// services has them by the key of a Gateway or IngressClass, and then by name.
	services map[model.Key]map[string]*corev1.Service
}

func newFronts(config Config) *fronts {
	domain := cmp.Or(config.Options.ClusterDomain, model.DefaultClusterDomain)
	return &fronts{config.ControllerNamespace, domain, map[model.Key]map[string]*corev1.Service{}}
}

// replace takes in a change to an object, and returns the Gateways and classes that it concerns.
func (f *fronts) replace(key model.Key, before, after model.Object) (owners []model.Key) {
	if service, ok := before.(*corev1.Service); ok {
		for _, owner := range f.ownersOf(key, service) {
			if delete(f.services[owner], key.Name); len(f.services[owner]) == 0 {
				delete(f.services, owner)
			}
			owners = append(owners, owner)
		}
	}
	if service, ok := after.(*corev1.Service); ok {
		for _, owner := range f.ownersOf(key, service) {
			if f.services[owner] == nil {
				f.services[owner] = map[string]*corev1.Service{}
			}
			f.services[owner][key.Name] = service
			owners = append(owners, owner)
		}
	}
	return owners
}

func (f *fronts) ownersOf(key model.Key, service *corev1.Service) (owners []model.Key) {
	if name := service.Labels[gatewayv1.GatewayNameLabelKey]; name != "" {
		owners = append(owners, key.Sibling(kind.Gateway, key.Namespace, name))
	}
	if class := service.Labels[classLabel]; class != "" && key.Namespace == f.ownNamespace {
		owners = append(owners, key.Sibling(kind.IngressClass, "", class))
	}
	return owners
}

func (f *fronts) has(owner model.Key) bool { return len(f.services[owner]) > 0 }

// of returns an owner's Services by name.
func (f *fronts) of(owner model.Key) []*corev1.Service {
	return slices.SortedFunc(maps.Values(f.services[owner]), func(a, b *corev1.Service) int { return cmp.Compare(a.Name, b.Name) })
}

func (f *fronts) ingressState(class model.Key) model.IngressState {
	state := model.IngressState{Class: class.Name}
	var public []*corev1.Service
	for _, service := range f.of(class) {
		host := service.Name + "." + service.Namespace + ".svc." + f.clusterDomain
		if service.Labels[visibilityLabel] == clusterLocal {
			state.ClusterLocalService = cmp.Or(state.ClusterLocalService, host)
		} else {
			state.PublicService, public = cmp.Or(state.PublicService, host), append(public, service)
		}
	}
	state.Addresses = addressesOf(public)
	return state
}

// addressesOf returns the outermost addresses of each Service, each once.
func addressesOf(services []*corev1.Service) (addresses []string) {
	for _, service := range services {
		for _, address := range outermostAddresses(service) {
			if address != "" && address != corev1.ClusterIPNone && !slices.Contains(addresses, address) {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}

func outermostAddresses(service *corev1.Service) (addresses []string) {
	for _, ingress := range service.Status.LoadBalancer.Ingress {
		addresses = append(addresses, cmp.Or(ingress.IP, ingress.Hostname))
	}
	switch {
	case len(addresses) > 0:
		return addresses
	case len(service.Spec.ExternalIPs) > 0:
		return service.Spec.ExternalIPs
	case service.Spec.Type == corev1.ServiceTypeLoadBalancer: // it is pending, and DNS controllers would publish its cluster IP
		return nil
	}
	return append([]string{service.Spec.ClusterIP}, service.Spec.ClusterIPs...)
}
