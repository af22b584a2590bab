package model

import (
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/route"
)

// neutral is an object of the group "xdskit.dev".
type neutral interface {
	Object
	neutralKind() schema.GroupKind
	pointer() Object
}

// Service is a backend from any registry. Each of its ports that a route uses
// becomes the cluster "outbound|PORT||HOST". Its key has Host for a name.
type Service struct {
	Host  string
	Ports []ServicePort
	// DNS has the proxy resolve the endpoints' addresses, which may then be names.
	DNS bool
}

// ServicePort is one port of a [Service].
type ServicePort struct {
	Port     uint16
	Protocol cluster.Protocol
	// Endpoints without a port of their own have Port.
	Endpoints []endpoint.Endpoint
}

// Listener accepts requests on a port, for the proxy
// Proxy{Kind: Gateway, Name: Gateway}. Its key has Gateway for a namespace.
//
// Listeners may share a port if their host names differ. A request then belongs
// to the most specific one alone.
type Listener struct {
	// Gateway may be left empty where there is only one.
	Gateway string
	Name    string
	Port    uint16
	// Hostname may start with "*.". Empty means any.
	Hostname string
	// Certificates, if any, make it an HTTPS listener.
	Certificates []listener.KeyPair
}

// Route sends a gateway's requests to services. Its key has Gateway for a namespace.
//
// The rules of all routes on a host are ordered by [route.Match.Specificity], then by
// Created, Name and their place in Rules.
type Route struct {
	Gateway string
	Name    string
	// Listeners are the names of those that serve the route. Empty means all.
	Listeners []string
	// Hostnames may start with "*.". Empty means any.
	Hostnames []string
	// Rules are named "Route/GATEWAY/NAME/rule/N", whatever their own Name.
	Rules   []route.Spec
	Created time.Time
}

// GatewayState tells what only a controller knows of the Gateway API Gateway with
// its name. It affects that Gateway's status alone. Without one, a Gateway counts
// as programmed, at the addresses in its spec.
type GatewayState struct {
	Namespace, Name string
	// Addresses are the IP addresses or host names that it has been given. With none here
	// or in its spec, the Gateway is not programmed. With some here, one in its spec that is
	// not among them is not usable.
	Addresses []string
	// Ready says that proxies are serving the Gateway.
	Ready bool
	// Generation, unless zero, is the only one of the Gateway that Ready speaks for.
	Generation int64
}

// GetNamespace returns "".
func (s Service) GetNamespace() string { return "" }

// GetName returns Host.
func (s Service) GetName() string { return s.Host }

func (Service) neutralKind() schema.GroupKind { return kind.NeutralService }
func (s Service) pointer() Object             { return &s }

// GetNamespace returns Gateway.
func (l Listener) GetNamespace() string { return l.Gateway }

// GetName returns Name.
func (l Listener) GetName() string { return l.Name }

func (Listener) neutralKind() schema.GroupKind { return kind.NeutralListener }
func (l Listener) pointer() Object             { return &l }

// GetNamespace returns Gateway.
func (r Route) GetNamespace() string { return r.Gateway }

// GetName returns Name.
func (r Route) GetName() string { return r.Name }

func (Route) neutralKind() schema.GroupKind { return kind.NeutralRoute }
func (r Route) pointer() Object             { return &r }

// GetNamespace returns Namespace.
func (g GatewayState) GetNamespace() string { return g.Namespace }

// GetName returns Name.
func (g GatewayState) GetName() string { return g.Name }

func (GatewayState) neutralKind() schema.GroupKind { return kind.GatewayState }
func (g GatewayState) pointer() Object             { return &g }
