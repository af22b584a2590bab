package kind

import (
	networkingv1 "k8s.io/api/networking/v1"
	networkingv1beta1 "k8s.io/api/networking/v1beta1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Current returns a kind under the group that it has today.
func Current(kind schema.GroupKind) schema.GroupKind {
	if kind == (schema.GroupKind{Group: "extensions", Kind: Ingress.Kind}) {
		return Ingress
	}
	return kind
}

// NewAt is [New] for the Go type in which a version is written. It is nil for a version that is not read.
func NewAt(version schema.GroupVersionKind) Object {
	kind := Current(version.GroupKind())
	if kind == Ingress && version.Version == "v1beta1" {
		return &networkingv1beta1.Ingress{}
	}
	if kind == BackendTLSPolicy && version.Version == "v1alpha2" { // its fields had other names
		return nil
	}
	return New(kind)
}

// Upgrade returns an old Ingress as an API server would serve it today.
func Upgrade(old *networkingv1beta1.Ingress) *networkingv1.Ingress {
	upgraded := &networkingv1.Ingress{ObjectMeta: old.ObjectMeta}
	upgraded.Spec.IngressClassName = old.Spec.IngressClassName
	if old.Spec.Backend != nil {
		upgraded.Spec.DefaultBackend = new(upgradeBackend(*old.Spec.Backend))
	}
	for _, tls := range old.Spec.TLS {
		upgraded.Spec.TLS = append(upgraded.Spec.TLS, networkingv1.IngressTLS(tls))
	}
	for _, rule := range old.Spec.Rules {
		upgraded.Spec.Rules = append(upgraded.Spec.Rules, upgradeRule(rule))
	}
	return upgraded
}

func upgradeRule(old networkingv1beta1.IngressRule) networkingv1.IngressRule {
	rule := networkingv1.IngressRule{Host: old.Host}
	if old.HTTP == nil {
		return rule
	}
	rule.HTTP = &networkingv1.HTTPIngressRuleValue{}
	for _, path := range old.HTTP.Paths {
		rule.HTTP.Paths = append(rule.HTTP.Paths, networkingv1.HTTPIngressPath{
			Path: path.Path, PathType: (*networkingv1.PathType)(path.PathType), Backend: upgradeBackend(path.Backend),
		})
	}
	return rule
}

func upgradeBackend(old networkingv1beta1.IngressBackend) networkingv1.IngressBackend {
	backend := networkingv1.IngressBackend{Resource: old.Resource}
	if old.ServiceName != "" {
		port := networkingv1.ServiceBackendPort{Name: old.ServicePort.StrVal, Number: old.ServicePort.IntVal}
		backend.Service = &networkingv1.IngressServiceBackend{Name: old.ServiceName, Port: port}
	}
	return backend
}
