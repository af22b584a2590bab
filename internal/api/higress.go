package api

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// BridgeName is that of the one McpBridge that is read.
const BridgeName = "default"

// McpBridge lists the services and registries outside Kubernetes.
type McpBridge struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              McpBridgeSpec `json:"spec"`
}

// McpBridgeSpec is that of a [McpBridge].
type McpBridgeSpec struct {
	Registries []Registry `json:"registries,omitempty"`
	// Proxies are forward proxies, which are not supported.
	Proxies json.RawMessage `json:"proxies,omitempty"`
}

// Registry is a service of the type "static" or "dns", or else the address of a registry.
type Registry struct {
	Type   string `json:"type"`
	Name   string `json:"name,omitempty"`
	Domain string `json:"domain"`
	Port   uint32 `json:"port"`

	// These are for a service.
	Protocol  string `json:"protocol,omitempty"`
	SNI       string `json:"sni,omitempty"`
	ProxyName string `json:"proxyName,omitempty"`

	AuthSecretName string       `json:"authSecretName,omitempty"`
	VirtualPort    *VirtualPort `json:"vport,omitempty"`

	NacosNamespaceID   string   `json:"nacosNamespaceId,omitempty"`
	NacosNamespace     string   `json:"nacosNamespace,omitempty"`
	NacosGroups        []string `json:"nacosGroups,omitempty"`
	NacosAddressServer string   `json:"nacosAddressServer,omitempty"`
	NacosAccessKey     string   `json:"nacosAccessKey,omitempty"`
	NacosSecretKey     string   `json:"nacosSecretKey,omitempty"`
	// NacosTimeout is in milliseconds, and the intervals are in nanoseconds.
	NacosTimeout         int64 `json:"nacosTimeout,omitempty"`
	NacosRefreshInterval int64 `json:"nacosRefreshInterval,omitempty"`

	ConsulDatacenter      string `json:"consulDatacenter,omitempty"`
	ConsulNamespace       string `json:"consulNamespace,omitempty"`
	ConsulServiceTag      string `json:"consulServiceTag,omitempty"`
	ConsulRefreshInterval int64  `json:"consulRefreshInterval,omitempty"`

	ZooKeeperPaths []string `json:"zkServicesPath,omitempty"`

	// These import MCP servers from Nacos, which is not supported.
	EnableMCPServer        bool            `json:"enableMCPServer,omitempty"`
	MCPServerBaseURL       string          `json:"mcpServerBaseUrl,omitempty"`
	MCPServerExportDomains []string        `json:"mcpServerExportDomains,omitempty"`
	EnableScopeMCPServers  bool            `json:"enableScopeMcpServers,omitempty"`
	AllowMCPServers        []string        `json:"allowMcpServers,omitempty"`
	Metadata               json.RawMessage `json:"metadata,omitempty"`
}

// VirtualPort fixes the port of a registry's services.
type VirtualPort struct {
	Default  uint32 `json:"default,omitempty"`
	Services []struct {
		// Name is a service's host.
		Name  string `json:"name"`
		Value uint32 `json:"value"`
	} `json:"services,omitempty"`
}

// HTTP2RPC maps HTTP requests to the methods of one Dubbo service.
type HTTP2RPC struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Dubbo *DubboService `json:"dubbo,omitempty"`
		GRPC  *struct{}     `json:"grpc,omitempty"`
	} `json:"spec"`
}

// DubboService is one interface that a provider exports.
type DubboService struct {
	Service string        `json:"service"`
	Version string        `json:"version"`
	Group   string        `json:"group,omitempty"`
	Methods []DubboMethod `json:"methods"`
}

// DubboMethod says which requests call a method, and with what.
type DubboMethod struct {
	ServiceMethod       string       `json:"serviceMethod"`
	HTTPPath            string       `json:"httpPath"`
	HTTPMethods         []string     `json:"httpMethods"`
	HeadersAttach       string       `json:"headersAttach,omitempty"`
	Params              []DubboParam `json:"params,omitempty"`
	ParamFromEntireBody *struct {
		ParamType string `json:"paramType"`
	} `json:"paramFromEntireBody,omitempty"`
}

// DubboParam is one argument of a method.
type DubboParam struct {
	ParamSource string `json:"paramSource"`
	ParamKey    string `json:"paramKey"`
	ParamType   string `json:"paramType"`
}

// HigressPlugin is Higress's WasmPlugin.
type HigressPlugin struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              HigressPluginSpec `json:"spec"`
}

// HigressPluginSpec is that of a [HigressPlugin]. Each config is a JSON object.
type HigressPluginSpec struct {
	URL             string `json:"url"`
	SHA256          string `json:"sha256,omitempty"`
	ImagePullPolicy string `json:"imagePullPolicy,omitempty"`
	ImagePullSecret string `json:"imagePullSecret,omitempty"`
	VerificationKey string `json:"verificationKey,omitempty"`
	PluginName      string `json:"pluginName,omitempty"`
	Phase           string `json:"phase,omitempty"`
	Priority        int32  `json:"priority,omitempty"`
	FailStrategy    string `json:"failStrategy,omitempty"`
	VMConfig        struct {
		Env []PluginVariable `json:"env,omitempty"`
	} `json:"vmConfig,omitzero"`

	PluginConfig         json.RawMessage `json:"pluginConfig,omitempty"`
	DefaultConfig        json.RawMessage `json:"defaultConfig,omitempty"`
	DefaultConfigDisable bool            `json:"defaultConfigDisable,omitempty"`
	MatchRules           []MatchRule     `json:"matchRules,omitempty"`
}

// PluginVariable is one of a plugin's environment.
type PluginVariable struct {
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
	// ValueFrom is "INLINE" or "HOST".
	ValueFrom string `json:"valueFrom,omitempty"`
}

// MatchRule gives some requests a config of their own.
type MatchRule struct {
	Ingress       []string        `json:"ingress,omitempty"`
	Domain        []string        `json:"domain,omitempty"`
	Service       []string        `json:"service,omitempty"`
	RouteType     string          `json:"routeType,omitempty"`
	Config        json.RawMessage `json:"config,omitempty"`
	ConfigDisable bool            `json:"configDisable,omitempty"`
}
