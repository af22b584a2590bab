package model

import (
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/listener"
)

// The values that empty options stand for.
const (
	DefaultControllerName = "xdskit.dev/controller"
	DefaultClusterDomain  = "cluster.local"
	DefaultRootNamespace  = "istio-system"
	DefaultSystemCAFile   = "/etc/ssl/certs/ca-certificates.crt"
)

// ErrInvalidOptions is wrapped by every error about [Options].
var ErrInvalidOptions = errors.New("invalid options")

// Options hold all that a translation takes from neither the objects nor the
// proxy. The zero value suits a gateway in a Kubernetes cluster. The tags are the
// keys of a configuration file.
//
// Nobody may modify what options point to once a cache has them.
type Options struct {
	// ControllerName picks the GatewayClasses and IngressClasses whose objects get a status.
	ControllerName string `yaml:"controllerName"`
	// ClusterDomain ends the host of every Kubernetes Service.
	ClusterDomain string `yaml:"clusterDomain"`
	// IPFamily picks among a backend's addresses, and sets the default bind address.
	IPFamily cluster.IPFamily `yaml:"ipFamily"`
	// AssumeRefs treats missing Services and Secrets as present, for manifests that
	// lack what a cluster adds. Such a Service has no endpoints, and such a Secret
	// is named by its listener but is not in the output.
	AssumeRefs bool `yaml:"assumeRefs"`

	Backends  BackendOptions   `yaml:"backends"`
	Listeners ListenerOptions  `yaml:"listeners"`
	Ingress   IngressOptions   `yaml:"ingress"`
	Mesh      MeshOptions      `yaml:"mesh"`
	Plugins   PluginOptions    `yaml:"plugins"`
	Bootstrap BootstrapOptions `yaml:"bootstrap"`

	Hooks Hooks `yaml:"-"`

	// MaxClasses is how many proxy classes a cache keeps. Zero means 1024.
	MaxClasses int `yaml:"maxClasses"`
}

// BackendOptions say how a proxy reaches services.
type BackendOptions struct {
	Discovery Discovery `yaml:"discovery"`
	// AllowExternalName lets routes use ExternalName Services. Whoever can create
	// one can then have the proxy connect to any host, its own included.
	AllowExternalName bool `yaml:"allowExternalName"`
	// Resolve supplies endpoints in place of those in the set. A service port that
	// it names need not be in the set.
	Resolve []Resolution `yaml:"resolve"`
	// SystemCAFile is the file, on the proxy's machine, of the authorities that a
	// backend's certificate is checked against where no policy names others.
	SystemCAFile string `yaml:"systemCAFile"`
	// ConnectTimeout is 5 seconds if zero.
	ConnectTimeout time.Duration `yaml:"connectTimeout"`
	// IdleTimeout closes a connection that carries no request. Nil means an hour,
	// and zero means never.
	IdleTimeout *time.Duration `yaml:"idleTimeout"`
}

// Discovery says where the addresses of a Kubernetes Service come from.
type Discovery string

const (
	// ByEndpoints uses its EndpointSlices. It is the default.
	ByEndpoints Discovery = "endpoints"
	// ByClusterIP uses its cluster IP, or its EndpointSlices if it has none.
	ByClusterIP Discovery = "clusterIP"
	// ByDNS has the proxy resolve its host.
	ByDNS Discovery = "dns"
)

// Resolution is one endpoint of a service's port.
type Resolution struct {
	// Host is the service's whole host, such as "web.default.svc.cluster.local".
	Host string `yaml:"host"`
	Port uint16 `yaml:"port"`
	// Address is an IP address or a name to resolve.
	Address string `yaml:"address"`
	// TargetPort is Port if zero.
	TargetPort uint16 `yaml:"targetPort"`
}

// ListenerOptions say how a proxy accepts connections.
type ListenerOptions struct {
	// Address is the one to bind. By default it is every address of the IP family.
	Address netip.Addr `yaml:"address"`
	// GatewayAddresses override Address, by "NAMESPACE/NAME", a neutral gateway's name or an ingress class.
	GatewayAddresses map[string]netip.Addr `yaml:"gatewayAddresses"`
	// PortMap gives the port to bind for a listener's port, such as 8080 for 80.
	// Names and redirects keep the listener's own.
	PortMap map[uint16]uint16     `yaml:"portMap"`
	TLS     listener.TLSSettings  `yaml:"tls"`
	HTTP    listener.HTTPSettings `yaml:"http"`
	// ScopedRoutes splits the hosts of each plain port of a gateway or ingress proxy among 64 route
	// configurations, so that an edit has Envoy rebuild only one. Wildcard hosts are in all of them.
	ScopedRoutes bool `yaml:"scopedRoutes"`
}

// BootstrapOptions describe a bootstrap that xdskit did not write.
type BootstrapOptions struct {
	// ConfigSource is where endpoints, routes and secrets come from.
	ConfigSource cluster.ConfigSource `yaml:"configSource"`
	// Clusters are those that it defines. They may be used, and are never built.
	Clusters []string `yaml:"clusters"`
	// StockRegexLimit says that it leaves re2.max_program_size.error_level at 100.
	StockRegexLimit bool `yaml:"stockRegexLimit"`
}

// Validate reports every bad option, by its key in a configuration file.
func (o Options) Validate() error {
	var faults check.Faults
	if o.ControllerName != "" {
		domain, path, _ := strings.Cut(o.ControllerName, "/")
		faults.Require(check.Hostname(domain) == nil && check.Name(path) == nil, "controllerName", "must be DOMAIN/PATH, such as example.com/gateway")
	}
	if o.ClusterDomain != "" {
		faults.Add("clusterDomain", check.Hostname(o.ClusterDomain))
	}
	faults.Add("ipFamily", o.IPFamily.Validate())
	faults.Add("backends", o.Backends.validate())
	faults.Add("listeners", o.Listeners.validate())
	faults.Add("ingress", o.Ingress.validate(o.Listeners.PortMap))
	faults.Add("mesh", o.Mesh.validate())
	faults.Add("plugins", o.Plugins.validate())
	faults.Add("bootstrap", o.Bootstrap.validate())
	faults.Add("hooks", o.Hooks.validate())
	if tracing := o.Listeners.HTTP.Tracing; tracing != nil && !slices.Contains(o.Bootstrap.Clusters, tracing.Cluster) {
		name, err := cluster.ParseName(tracing.Cluster)
		faults.Require(err == nil && name.Direction == cluster.Outbound && check.Address(name.Host) == nil,
			"listeners.http.tracing.cluster", "must be outbound|PORT||HOST, or one of bootstrap.clusters")
	}
	faults.Require(o.MaxClasses >= 0, "maxClasses", "must not be negative")
	if len(faults) > 0 {
		return fmt.Errorf("%w: %w", ErrInvalidOptions, faults)
	}
	return nil
}

func (o BackendOptions) validate() error {
	var faults check.Faults
	faults.Require(slices.Contains([]Discovery{"", ByEndpoints, ByClusterIP, ByDNS}, o.Discovery), "discovery", "must be endpoints, clusterIP or dns")
	for i, r := range o.Resolve {
		field := check.Item("resolve", i)
		faults.Add(field+".host", check.Hostname(r.Host))
		faults.Add(field+".port", check.Port(r.Port))
		faults.Add(field+".address", check.Address(r.Address))
	}
	if o.SystemCAFile != "" {
		faults.Add("systemCAFile", check.FilePath(o.SystemCAFile))
	}
	faults.Add("connectTimeout", check.Timeout(&o.ConnectTimeout))
	faults.Add("idleTimeout", check.Timeout(o.IdleTimeout))
	return faults.Err()
}

func (o ListenerOptions) validate() error {
	var faults check.Faults
	faults.Require(o.Address.Zone() == "", "address", "must have no zone")
	for _, gateway := range slices.Sorted(maps.Keys(o.GatewayAddresses)) {
		address := o.GatewayAddresses[gateway]
		faults.Require(address.IsValid() && address.Zone() == "", "gatewayAddresses."+gateway, "must be an IP address with no zone")
	}
	taken := map[uint16]bool{}
	for _, port := range slices.Sorted(maps.Keys(o.PortMap)) {
		field, bound := fmt.Sprint("portMap.", port), o.PortMap[port]
		faults.Add(field, check.Port(min(port, bound)))
		faults.Require(!taken[bound], field, "binds the same port as another entry")
		taken[bound] = true
	}
	faults.Add("tls", o.TLS.Validate())
	faults.Add("http", o.HTTP.Validate())
	return faults.Err()
}

func (b BootstrapOptions) validate() error {
	var faults check.Faults
	faults.Add("configSource", b.ConfigSource.Validate())
	for i, name := range b.Clusters {
		faults.AddItem("clusters", i, check.Name(name))
	}
	return faults.Err()
}
