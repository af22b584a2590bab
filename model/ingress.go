package model

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
)

// Dialect is the controller whose reading of an Ingress a proxy follows. The same
// annotation can mean different things to the two.
type Dialect string

const (
	// Nginx is that of ingress-nginx.
	Nginx Dialect = "nginx"
	// Higress is that of Higress.
	Higress Dialect = "higress"
)

// The ConfigMaps that empty options stand for.
const (
	DefaultNginxConfigMap   = "ingress-nginx/ingress-nginx-controller"
	DefaultHigressConfigMap = "higress-system/higress-config"
)

// IngressOptions hold what an ingress controller has as flags. Objects are named "NAMESPACE/NAME".
type IngressOptions struct {
	// Listeners are by default 80, 443 with TLS, and 8090 for cluster-local hosts.
	Listeners []IngressListener `yaml:"listeners"`
	// DefaultCertificate is the Secret for the hosts that have no usable one of their own.
	// Without it, their handshakes fail.
	DefaultCertificate string `yaml:"defaultCertificate"`
	// DefaultBackend is the Service, at its first port, for the requests that nothing
	// matches, and for error pages.
	DefaultBackend string `yaml:"defaultBackend"`
	// NginxConfigMap and HigressConfigMap hold each dialect's settings.
	NginxConfigMap   string `yaml:"nginxConfigMap"`
	HigressConfigMap string `yaml:"higressConfigMap"`
	// WithoutClass has every ingress proxy serve the Ingresses that have no class, where
	// no IngressClass is the default.
	WithoutClass bool `yaml:"withoutClass"`
	// AllowCrossNamespace lets annotations name the Secrets, ConfigMaps and Services of other namespaces.
	AllowCrossNamespace bool `yaml:"allowCrossNamespace"`
	// DisableLua is for an Envoy that must run no script. Authentication then closes its paths.
	DisableLua bool `yaml:"disableLua"`
}

// HigressNamespace returns that of HigressConfigMap. Higress's own kinds count only there.
func (o IngressOptions) HigressNamespace() string {
	namespace, _, _ := strings.Cut(cmp.Or(o.HigressConfigMap, DefaultHigressConfigMap), "/")
	return namespace
}

// IngressListener is one port of an ingress proxy.
type IngressListener struct {
	Port uint16 `yaml:"port"`
	TLS  bool   `yaml:"tls"`
	// ClusterLocal has it serve Knative's hosts of every visibility, and no others. Only
	// the cluster's own workloads should be able to reach it.
	ClusterLocal bool `yaml:"clusterLocal"`
	// ProxyProtocol has each connection open with a PROXY header, which names its client.
	ProxyProtocol bool `yaml:"proxyProtocol"`
}

func (o IngressOptions) validate(portMap map[uint16]uint16) error {
	var faults check.Faults
	taken := map[uint16]bool{}
	for i, l := range o.Listeners {
		field, bound := check.Item("listeners", i)+".port", cmp.Or(portMap[l.Port], l.Port)
		faults.Add(field, check.Port(l.Port))
		faults.Require(!taken[bound], field, "binds the same port as an earlier listener")
		taken[bound] = true
	}
	for _, named := range [...]struct{ field, object string }{
		{"defaultCertificate", o.DefaultCertificate}, {"defaultBackend", o.DefaultBackend},
		{"nginxConfigMap", o.NginxConfigMap}, {"higressConfigMap", o.HigressConfigMap},
	} {
		namespace, name, _ := strings.Cut(named.object, "/")
		faults.Require(named.object == "" || check.Label(namespace) == nil && check.Hostname(name) == nil, named.field, "must be NAMESPACE/NAME")
	}
	return faults.Err()
}

// IngressState tells what only a controller knows of the proxies of an ingress class. It
// affects statuses alone. Without one, Ingresses have no address, and a Knative Ingress is
// ready once it translates.
type IngressState struct {
	Class string
	// Addresses are the IP addresses or host names by which clients reach the proxies.
	Addresses []string
	// PublicService and ClusterLocalService are, for Knative, the hosts of the Services in
	// front of their listeners.
	PublicService, ClusterLocalService string
}

// KnativeState tells how far proxies have come with the Knative Ingress of its name. It
// affects that object's status alone, and counts where its class has an [IngressState].
type KnativeState struct {
	Namespace, Name string
	// Generation is the newest that every proxy serves.
	Generation int64
}

// GetNamespace returns "".
func (s IngressState) GetNamespace() string { return "" }

// GetName returns Class.
func (s IngressState) GetName() string { return s.Class }

func (IngressState) neutralKind() schema.GroupKind { return kind.IngressState }
func (s IngressState) pointer() Object             { return &s }

// GetNamespace returns Namespace.
func (s KnativeState) GetNamespace() string { return s.Namespace }

// GetName returns Name.
func (s KnativeState) GetName() string { return s.Name }

func (KnativeState) neutralKind() schema.GroupKind { return kind.KnativeState }
func (s KnativeState) pointer() Object             { return &s }
