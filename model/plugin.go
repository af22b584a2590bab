package model

import (
	"encoding/hex"
	"maps"
	"net/url"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
)

// Plugin runs a Proxy-Wasm module on the requests of a neutral gateway. Its key has Gateway for a namespace.
type Plugin struct {
	Gateway string
	Name    string
	Module  Module
	// RootID picks one of several plugins in the module.
	RootID string
	Phase  PluginPhase
	// Priority puts it before those of its phase with a lower one.
	Priority  int32
	OnFailure PluginFailure
	// Env is the module's environment. HostEnv names the proxy's own variables that it gets too.
	Env     map[string]string
	HostEnv []string
	// Rules are tried in order, and a request that none matches skips the plugin. With
	// no rules at all, it runs on every request.
	Rules []PluginRule
}

// PluginRule gives a plugin's configuration for some requests. Each list that is not
// empty must have an entry that matches.
type PluginRule struct {
	// Routes are the names of the gateway's routes.
	Routes []string
	// Hostnames may start or end with "*".
	Hostnames []string
	// Services are written "HOST" or "HOST:PORT".
	Services []string
	// Config reaches the module as it is.
	Config string
}

// PluginPhase is a plugin's place among the HTTP filters. The zero value is after them all.
type PluginPhase string

const (
	// PhaseAuthn is Istio's AUTHN: before any filter that authenticates.
	PhaseAuthn PluginPhase = "authn"
	// PhaseAuthz is Istio's AUTHZ: after those, and before any that authorizes.
	PhaseAuthz PluginPhase = "authz"
	// PhaseStats is Istio's STATS: after the filters of every [FilterPosition].
	PhaseStats PluginPhase = "stats"
)

// PluginFailure says what becomes of the requests of a plugin that cannot run.
type PluginFailure string

const (
	// FailClosed answers them with an error. It is the default.
	FailClosed PluginFailure = "closed"
	// FailOpen lets them pass.
	FailOpen PluginFailure = "open"
	// FailReload is FailClosed, but a module that has crashed is started again.
	FailReload PluginFailure = "reload"
)

// Module says where a proxy finds a plugin's code. It has either a File or a URL.
type Module struct {
	// File is a path on the proxy's machine.
	File string `yaml:"file"`
	// URL is fetched by the proxy, over HTTP or HTTPS. What it gives must have the digest SHA256, in hex.
	URL    string `yaml:"url"`
	SHA256 string `yaml:"sha256"`
}

// ModuleRef is what a WasmPlugin says of its code.
type ModuleRef struct {
	// URL has a scheme, such as "oci://".
	URL string
	// SHA256, if set, is the digest of the module, or of the image.
	SHA256 string
	// PullPolicy is "Always", "IfNotPresent" or empty. PullSecret may be zero.
	PullPolicy string
	PullSecret Key
}

// PluginOptions are for the WasmPlugins of Istio and Higress.
type PluginOptions struct {
	// Modules stand in for the URLs that are their keys, such as those of images.
	Modules map[string]Module `yaml:"modules"`
	// AllowCrossNamespace lets a plugin's configuration name the Secrets of other namespaces.
	AllowCrossNamespace bool `yaml:"allowCrossNamespace"`
}

// GetNamespace returns Gateway.
func (p Plugin) GetNamespace() string { return p.Gateway }

// GetName returns Name.
func (p Plugin) GetName() string { return p.Name }

func (Plugin) neutralKind() schema.GroupKind { return kind.NeutralPlugin }
func (p Plugin) pointer() Object             { return &p }

// Validate reports all that keeps a proxy from looking for the module. It never quotes the URL, which may hold a token.
func (m Module) Validate() error {
	var faults check.Faults
	if m.URL == "" {
		faults.Add("file", check.Name(m.File))
		faults.Require(m.SHA256 == "", "sha256", "is not checked for a file; remove it")
		return faults.Err()
	}
	faults.Require(m.File == "", "file", "cannot be combined with a URL")
	faults.Require(isFetchable(m.URL), "url", "must be http://HOST/PATH or https://HOST/PATH, with no user name")
	digest, err := hex.DecodeString(m.SHA256)
	faults.Require(err == nil && len(digest) == 32, "sha256", "must be the module's digest, as 64 hexadecimal digits")
	return faults.Err()
}

func isFetchable(text string) bool {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.User != nil {
		return false
	}
	port, err := strconv.ParseUint(parsed.Port(), 10, 16)
	return (parsed.Port() == "" || err == nil && port > 0) && check.Address(parsed.Hostname()) == nil && check.Target(parsed.RequestURI()) == nil
}

func (o PluginOptions) validate() error {
	var faults check.Faults
	for _, written := range slices.Sorted(maps.Keys(o.Modules)) {
		faults.Add("modules."+written, o.Modules[written].Validate())
	}
	return faults.Err()
}
