package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/check"
)

// ProxyKind says what a proxy is for.
type ProxyKind string

const (
	// Gateway proxies serve one Gateway API Gateway, or one gateway's neutral listeners.
	Gateway ProxyKind = "gateway"
	// Ingress proxies serve the Ingresses and Knative Ingresses of one class.
	Ingress ProxyKind = "ingress"
	// IstioGateway proxies serve one Istio Gateway, and the VirtualServices bound to it.
	IstioGateway ProxyKind = "istio-gateway"
	// Sidecar proxies carry the traffic of one workload, to and from the services of a mesh.
	Sidecar ProxyKind = "sidecar"
	// GRPC proxies are gRPC clients that read xDS themselves, and reach the same services.
	GRPC ProxyKind = "grpc"
)

// Capture says how traffic reaches a sidecar.
type Capture string

const (
	// CaptureRedirect has the kernel redirect it: what the workload sends to port 15001,
	// and what it is sent to port 15006. It is the default.
	CaptureRedirect Capture = "redirect"
	// CaptureNone has the workload connect to each service's port on loopback.
	CaptureNone Capture = "none"
)

// ErrInvalidProxy is wrapped by every error about a [Proxy].
var ErrInvalidProxy = errors.New("invalid proxy")

// Proxy describes whom a translation is for. Only Kind is always required.
//
// Proxies that differ in nothing that a set reads, such as a label that no object
// selects, are one class: they share one result, and hooks see them without the difference.
type Proxy struct {
	Kind ProxyKind `json:"kind"`
	// Namespace and Name are those of a gateway. For a Gateway without a namespace, Name
	// is the Gateway field of neutral listeners and routes, and may be empty. A sidecar or
	// gRPC client has its workload's namespace, and no name. An ingress proxy has its class
	// for a name, which is empty for the Ingresses without one.
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`

	// Dialect is for an ingress proxy. If empty it is Higress for the class "higress", and else Nginx.
	Dialect Dialect `json:"dialect,omitempty"`

	// ClusterID names the cluster whose routing objects count. See [Located].
	ClusterID string `json:"clusterID,omitempty"`
	// Network is that of its cluster if empty. See [Network].
	Network string `json:"network,omitempty"`
	// Locality is "REGION/ZONE/SUBZONE", or the start of that.
	Locality string `json:"locality,omitempty"`
	// Labels are those of its workload.
	Labels Labels `json:"labels,omitempty"`

	// Capture and Inbound are for a sidecar.
	Capture Capture      `json:"capture,omitempty"`
	Inbound InboundPorts `json:"inbound,omitempty"`
}

// Validate reports a proxy that no set could describe.
func (p Proxy) Validate() error {
	var faults check.Faults
	switch p.Kind {
	case Gateway, IstioGateway:
		if p.Namespace != "" || p.Kind == IstioGateway {
			faults.Add("namespace", check.Name(p.Namespace))
		}
		if p.Namespace != "" || p.Name != "" {
			faults.Add("name", check.Name(p.Name))
		}
	case Ingress:
		faults.Require(p.Namespace == "", "namespace", "is not for an ingress proxy")
		if p.Name != "" {
			faults.Add("name", check.Name(p.Name))
		}
	case Sidecar, GRPC:
		faults.Add("namespace", check.Label(p.Namespace))
		faults.Require(p.Name == "", "name", "is only for a gateway")
	default:
		faults.Require(false, "kind", "must be gateway, ingress, istio-gateway, sidecar or grpc")
	}
	for _, optional := range [...]struct{ field, value string }{{"clusterID", p.ClusterID}, {"network", p.Network}, {"locality", p.Locality}} {
		if optional.value != "" {
			faults.Add(optional.field, check.Name(optional.value))
		}
	}
	faults.Add("labels", p.Labels.validate())
	faults.Require(p.Kind == Ingress || p.Dialect == "", "dialect", "is only for an ingress proxy")
	faults.Require(slices.Contains([]Dialect{"", Nginx, Higress}, p.Dialect), "dialect", "must be nginx or higress")
	faults.Require(p.Kind == Sidecar || p.Capture == "", "capture", "is only for a sidecar")
	faults.Require(p.Kind == Sidecar || p.Inbound == "", "inbound", "is only for a sidecar")
	faults.Require(slices.Contains([]Capture{"", CaptureRedirect, CaptureNone}, p.Capture), "capture", "must be redirect or none")
	faults.Add("inbound", p.Inbound.validate(p.Capture))
	if len(faults) > 0 {
		return fmt.Errorf("%w: %w", ErrInvalidProxy, faults)
	}
	return nil
}

// InMesh reports whether the proxy reaches services by their hosts, and is no gateway.
func (p Proxy) InMesh() bool { return p.Kind == Sidecar || p.Kind == GRPC }

// String returns the kind and name, such as "gateway infra/edge" or "sidecar shop@east".
func (p Proxy) String() string {
	text := string(p.Kind)
	if name := strings.Trim(p.Namespace+"/"+p.Name, "/"); name != "" {
		text += " " + name
	}
	if p.ClusterID != "" {
		text += "@" + p.ClusterID
	}
	return text
}
