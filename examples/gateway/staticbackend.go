package main

import (
	"fmt"
	"net/netip"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/model"
)

var staticBackendKind = schema.GroupKind{Group: "example.com", Kind: "StaticBackend"}

// StaticBackend is a list of addresses that a backendRef can name.
type StaticBackend struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Addresses []netip.AddrPort `json:"addresses"`
	} `json:"spec"`
}

// staticCluster has a fixed port, since each address brings its own.
func staticCluster(namespace, name string) cluster.Name {
	return cluster.Name{Host: name + "." + namespace + ".static.internal", Port: 80}
}

// lowerStaticBackend gives a service, for which xdskit builds the cluster and endpoints.
func lowerStaticBackend(_ model.HookContext, object model.Object) ([]model.Object, error) {
	backend, err := model.As[StaticBackend](object)
	if err != nil {
		return nil, err
	}
	name := staticCluster(backend.Namespace, backend.Name)
	port := model.ServicePort{Port: name.Port}
	for _, address := range backend.Spec.Addresses {
		port.Endpoints = append(port.Endpoints, endpoint.Endpoint{Address: address.Addr().String(), Port: address.Port()})
	}
	return []model.Object{model.Service{Host: name.Host, Ports: []model.ServicePort{port}}}, nil
}

func resolveStaticBackend(ctx model.HookContext, ref model.Key, _ uint16) (cluster.Name, error) {
	if ctx.Get(ref) == nil {
		return cluster.Name{}, fmt.Errorf("%s: %w", ref, model.ErrNotFound)
	}
	return staticCluster(ref.Namespace, ref.Name), nil
}
