package model

import (
	"cmp"
	"net/netip"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
)

// MeshOptions are for Istio's kinds, and for a set with several clusters.
type MeshOptions struct {
	// RootNamespace holds the DestinationRules and the Sidecar that apply to all others.
	RootNamespace string `yaml:"rootNamespace"`
	// RegistryOnly refuses a sidecar's traffic for unknown destinations, unless its Sidecar allows it.
	RegistryOnly bool `yaml:"registryOnly"`
	// Statuses has HTTPRoutes get a status for the Services among their parents.
	Statuses bool `yaml:"statuses"`
	// Identity, if set, says that proxies have certificates for mutual TLS.
	Identity *Identity `yaml:"identity"`

	// ConfigClusters are those whose routing objects count for the proxies of every cluster.
	ConfigClusters []string `yaml:"configClusters"`
	// ClusterLocal are hosts, or wildcards, that a proxy reaches only in its own cluster.
	// The API server and the Services of kube-system always are.
	ClusterLocal []string  `yaml:"clusterLocal"`
	Networks     []Network `yaml:"networks"`
}

// Identity says where a proxy gets its workload's certificate, and the authorities of the
// mesh. xdskit issues neither. The zero value asks for Istio's names over ADS, where
// [Hooks.Resources] can supply them.
type Identity struct {
	// Certificate and CA name the secrets, and are "default" and "ROOTCA" if empty.
	// For a gRPC client, Certificate names the certificate provider of both.
	Certificate string `yaml:"certificate"`
	CA          string `yaml:"ca"`
	// Source serves them, such as the bootstrap's cluster for an agent.
	Source cluster.ConfigSource `yaml:"source"`
	// Files, if set, hold them instead.
	Files *IdentityFiles `yaml:"files"`
	// TrustDomain is that of the SPIFFE names in certificates. It is "cluster.local" if empty.
	TrustDomain string `yaml:"trustDomain"`
}

// IdentityFiles name PEM files on the proxy's machine.
type IdentityFiles struct {
	Chain string `yaml:"chain"`
	Key   string `yaml:"key"`
	CA    string `yaml:"ca"`
}

// Network is a group of workloads that can reach each other. Those of another network
// are reached through its gateways, if it has any. The label topology.istio.io/network
// also puts a Pod or a root Namespace's cluster on a network, and makes a Service its gateway.
type Network struct {
	Name string `yaml:"name"`
	// An endpoint without the label is on the network that has its address, or else its cluster.
	CIDRs      []netip.Prefix   `yaml:"cidrs"`
	ClusterIDs []string         `yaml:"clusterIDs"`
	Gateways   []NetworkGateway `yaml:"gateways"`
}

// NetworkGateway passes mutual TLS on to the workloads of a network.
type NetworkGateway struct {
	Address netip.Addr `yaml:"address"`
	// Port is 15443 if zero.
	Port uint16 `yaml:"port"`
	// ClusterID, if set, makes it the one to prefer for that cluster's workloads.
	ClusterID string `yaml:"clusterID"`
}

func (o MeshOptions) validate() error {
	var faults check.Faults
	if o.RootNamespace != "" {
		faults.Add("rootNamespace", check.Label(o.RootNamespace))
	}
	if o.Identity != nil {
		faults.Add("identity", o.Identity.validate())
	}
	for i, host := range o.ClusterLocal {
		if host != "*" {
			faults.AddItem("clusterLocal", i, check.HostPattern(host))
		}
	}
	for i, network := range o.Networks {
		faults.AddItem("networks", i, network.validate())
	}
	return faults.Err()
}

func (i Identity) validate() error {
	var faults check.Faults
	faults.Add("certificate", check.Name(cmp.Or(i.Certificate, "default")))
	faults.Add("ca", check.Name(cmp.Or(i.CA, "default")))
	faults.Add("source", i.Source.Validate())
	faults.Add("trustDomain", check.Hostname(cmp.Or(i.TrustDomain, DefaultClusterDomain)))
	if i.Files != nil {
		faults.Require(i.Source == cluster.ConfigSource{}, "files", "cannot be combined with source")
		faults.Add("files.chain", check.FilePath(i.Files.Chain))
		faults.Add("files.key", check.FilePath(i.Files.Key))
		faults.Add("files.ca", check.FilePath(i.Files.CA))
	}
	return faults.Err()
}

func (n Network) validate() error {
	var faults check.Faults
	faults.Add("name", check.Name(n.Name))
	for i, cidr := range n.CIDRs {
		faults.Require(cidr.IsValid(), check.Item("cidrs", i), "must be an IP address with a prefix length")
	}
	for i, gateway := range n.Gateways {
		faults.Require(gateway.Address.IsValid() && gateway.Address.Zone() == "", check.Item("gateways", i)+".address", "must be an IP address with no zone")
	}
	return faults.Err()
}
