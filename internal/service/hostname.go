package service

import (
	"strings"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

// ImportSuffix ends the hosts of ServiceImports, whatever the cluster's domain.
const ImportSuffix = ".svc.clusterset.local"

// Host returns the host of a Kubernetes Service.
func (r *Resolver) Host(namespace, name string) string { return name + "." + namespace + r.hostSuffix }

// HostOf returns the host of a Service or a ServiceImport.
func (r *Resolver) HostOf(key model.Key) string {
	if key.Kind == kind.ServiceImport.Kind {
		return key.Name + "." + key.Namespace + ImportSuffix
	}
	return r.Host(key.Namespace, key.Name)
}

// KeyOf returns the Service or ServiceImport that would have a host, or else the neutral service.
func (r *Resolver) KeyOf(host string) model.Key {
	groupKind := kind.Service
	short, ok := strings.CutSuffix(host, r.hostSuffix)
	if !ok {
		groupKind = kind.ServiceImport
		short, ok = strings.CutSuffix(host, ImportSuffix)
	}
	if name, namespace, _ := strings.Cut(short, "."); ok && namespace != "" && !strings.Contains(namespace, ".") {
		return model.NewKey(groupKind, namespace, name)
	}
	return model.NewKey(kind.NeutralService, "", host)
}
