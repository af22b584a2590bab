package service

import (
	"cmp"
	"net/netip"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// Definition is what one object says that a service is, or several once they are merged.
type Definition struct {
	hosts.Origin
	Ports []Port
	// Addresses are those that clients connect to, if any.
	Addresses  []netip.Prefix
	Resolution Resolution
	// External says that it is outside the mesh, and Local that it is not reached across clusters.
	External, Local bool
	// Alias is the name that an ExternalName Service stands for.
	Alias      string
	Visibility hosts.Visibility
	// Names are those of which its certificates have one.
	Names    []string
	Problems []model.Problem

	// merged has the definitions that this one was made of, if there are several.
	merged []*Definition
}

// Resolution says how a service's endpoints are found.
type Resolution uint8

const (
	// ByShards uses those in the set.
	ByShards Resolution = iota
	// Headless does too, but clients pick one themselves where they can.
	Headless
	// ByDNS has the proxy resolve those of each port.
	ByDNS
	// ByLogicalDNS is the same for one name, with one of its addresses in use at a time.
	ByLogicalDNS
	// ByClient goes to the address that the client asked for.
	ByClient
)

// Port is one port of a service.
type Port struct {
	Number uint16
	// Target is a Service's targetPort, if that is a number.
	Target   uint16
	Protocol Protocol
	// Guessed says that only the port's name or number gives the protocol, which a
	// Gateway API gateway does not go by.
	Guessed bool
	// Name is what shards know it by.
	Name string
	// DNS has the endpoints of a service that is resolved by DNS.
	DNS []Member
	// TLS, if set, is how proxies connect where no rule or route says otherwise.
	TLS *cluster.TLS
}

// ServerName returns what TLS to the port should ask for, if it has any one name.
func (p Port) ServerName() string {
	switch {
	case p.TLS != nil && p.TLS.ServerName != "":
		return p.TLS.ServerName
	case len(p.DNS) == 1 && p.DNS[0].isName:
		return strings.TrimSuffix(p.DNS[0].Address, ".")
	}
	return ""
}

// Define emits what an object says of a host.
func (r *Resolver) Define(run *memo.Run, host string, d *Definition) {
	r.definitions.Emit(run, host, d)
	r.List(run, d.Key.Namespace, host)
	r.Exceptions.AddHost(run, host, d.Visibility...)
	if d.registry() == entryRegistry { // a namespace prefers its own
		r.Exceptions.AddHost(run, host, d.Key.Namespace)
	}
}

// Port prefers, of two with one number, the one for TCP. The definition may be nil.
func (d *Definition) Port(number uint16) (found Port, ok bool) {
	if d == nil {
		return Port{}, false
	}
	for _, p := range d.Ports {
		if p.Number == number && (!ok || found.Protocol == Datagrams) {
			found, ok = p, true
		}
	}
	return found, ok
}

// IsKubernetes reports whether it comes from a Service or a ServiceImport.
func (d *Definition) IsKubernetes() bool { return d.registry() == kubernetesRegistry }

// IsIn reports whether it is of a cluster, or of none.
func (d *Definition) IsIn(cluster string) bool { return isIn(d.Key, cluster) }

func isIn(key model.Key, cluster string) bool { return key.ClusterID == cluster || key.ClusterID == "" }

// Registries are in the order in which they win a host.
const (
	kubernetesRegistry = iota
	neutralRegistry
	entryRegistry
)

func (d *Definition) registry() int {
	switch d.Key.Group {
	case kind.NeutralGroup:
		return neutralRegistry
	case kind.IstioGroup, kind.McpBridge.Group:
		return entryRegistry
	}
	return kubernetesRegistry
}

func compareDefinitions(a, b *Definition) int {
	if a.registry() == entryRegistry && b.registry() == entryRegistry {
		return a.Compare(b.Origin)
	}
	return cmp.Or(cmp.Compare(a.registry(), b.registry()), a.Key.Compare(b.Key))
}
