package registry

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

const minInterval = 10 * time.Second

// bridgesAffected returns the McpBridges, present or not, that some changed objects may concern.
func bridgesAffected(changed []model.Key, namespace string) (bridges []model.Key) {
	for _, key := range changed {
		bridge := key.Sibling(kind.McpBridge, namespace, api.BridgeName)
		if (key == bridge || key.GroupKind() == kind.Secret && key.Namespace == namespace) && !slices.Contains(bridges, bridge) {
			bridges = append(bridges, bridge)
		}
	}
	return bridges
}

// readBridge leaves the types that name no registry to translation.
func readBridge(set model.Set, key model.Key, config Config) (entries []entry) {
	located, _ := set.Get(key)
	bridge, exists := located.Object.(*api.McpBridge)
	if !exists {
		return nil
	}
	for i, written := range bridge.Spec.Registries {
		r := reader{entry{field: check.Item("spec.registries", i), written: written}, set, key}
		switch written.Type {
		case "consul":
			link(&r, config.Types.Consul, r.consul)
		case "nacos", "nacos2", "nacos3":
			link(&r, config.Types.Nacos, r.nacos)
		case "eureka":
			link(&r, config.Types.Eureka, r.eureka)
		case "zookeeper":
			link(&r, config.Types.ZooKeeper, r.zooKeeper)
		case "static", "dns":
			continue
		default: // as an invalid entry, it keeps the instances that it had
			r.refuse("type", model.RegistryUnavailable, "a registry of an unknown type is not dialled; correct it")
		}
		entries = append(entries, r.entry)
	}
	return entries
}

// A reader checks one entry. It quotes no value that may be, or hold, a credential.
type reader struct {
	entry
	set    model.Set
	bridge model.Key
}

func link[Settings any](r *reader, newClient func(Settings) Client, read func() Settings) {
	if newClient == nil {
		r.refuse("", model.RegistryUnavailable,
			"a registry of the type %s is not dialled; allow its type with --allow-registries, or in registry.Config.Types", r.written.Type)
	}
	r.checkCommonFields()
	if settings := read(); len(r.refusals) == 0 {
		r.open = func() Client { return newClient(settings) }
	}
}

func (r *reader) refuse(field string, reason model.Reason, format string, args ...any) {
	r.refusals = append(r.refusals, fault{field: field, reason: reason, message: fmt.Sprintf(format, args...)})
}

func (r *reader) remark(field string, reason model.Reason, effect model.Effect, message string) {
	r.remarks = append(r.remarks, fault{field, reason, effect, message})
}

func (r *reader) ignore(field, value, message string) {
	if value != "" {
		r.remark(field, model.Unsupported, model.Ignored, message)
	}
}

func (r *reader) checkCommonFields() {
	w := r.written
	if check.Address(w.Domain) != nil {
		r.refuse("domain", model.InvalidValue, "must be the registry's host name or IP address, with no scheme, user or port")
	}
	if err := check.Port(w.Port); err != nil {
		r.refuse("port", model.InvalidValue, "%v", err)
	}
	if w.ProxyName != "" { // ignoring it would bypass the proxy
		r.refuse("proxyName", model.Unsupported, "forward proxies are not supported; remove it")
	}
	r.ignore("protocol", w.Protocol, "is only for the types static and dns; give the instances the metadata key protocol")
	r.ignore("sni", w.SNI, "is only for the types static and dns; remove it")
	if w.VirtualPort == nil {
		return
	}
	if err := check.Port(w.VirtualPort.Default); err != nil && w.VirtualPort.Default != 0 {
		r.remark("vport.default", model.InvalidValue, model.Ignored, err.Error())
	}
	for i, service := range w.VirtualPort.Services {
		if err := check.Port(service.Value); err != nil {
			r.remark(check.Item("vport.services", i)+".value", model.InvalidValue, model.Ignored, err.Error())
		}
	}
}

func (r *reader) consul() Consul {
	w := r.written
	if w.ConsulDatacenter == "" {
		r.refuse("consulDatacenter", model.InvalidValue, "is required, as host names have it")
	}
	r.ignore("consulNamespace", w.ConsulNamespace, "Consul's namespaces are not supported; remove it")
	return Consul{
		Address: r.address(), Datacenter: w.ConsulDatacenter, Tag: w.ConsulServiceTag,
		Token:    strings.TrimSpace(r.secret("consulToken")[0]), // a header cannot hold the newline that echo adds
		Interval: r.interval("consulRefreshInterval", w.ConsulRefreshInterval),
	}
}

func (r *reader) nacos() Nacos {
	w := r.written
	if w.NacosAddressServer != "" {
		r.refuse("nacosAddressServer", model.Unsupported, "address servers are not supported; remove it, and name Nacos itself in domain")
	}
	if len(w.NacosGroups) == 0 || slices.Contains(w.NacosGroups, "") {
		r.refuse("nacosGroups", model.InvalidValue, "must name the groups to read, such as DEFAULT_GROUP")
	}
	const unsigned = "requests are not signed; use authSecretName, with nacosUsername and nacosPassword"
	r.ignore("nacosAccessKey", w.NacosAccessKey, unsigned)
	r.ignore("nacosSecretKey", w.NacosSecretKey, unsigned)
	timeout := w.NacosTimeout
	if timeout < 0 || timeout > time.Hour.Milliseconds() {
		r.remark("nacosTimeout", model.InvalidValue, model.Ignored, "is in milliseconds, and must be between 1 and 3600000")
		timeout = 0
	}
	login := r.secret("nacosUsername", "nacosPassword")
	return Nacos{
		Address: r.address(), V3: w.Type == "nacos3",
		NamespaceID: w.NacosNamespaceID, Namespace: w.NacosNamespace, Groups: slices.Clone(w.NacosGroups),
		Username: login[0], Password: login[1],
		Timeout: time.Duration(timeout) * time.Millisecond, Interval: r.interval("nacosRefreshInterval", w.NacosRefreshInterval),
	}
}

const noLogin = "is only for Consul and Nacos; remove it"

func (r *reader) eureka() Eureka {
	r.ignore("authSecretName", r.written.AuthSecretName, noLogin)
	return Eureka{Address: r.address()}
}

func (r *reader) zooKeeper() ZooKeeper {
	r.ignore("authSecretName", r.written.AuthSecretName, noLogin)
	settings := ZooKeeper{Address: r.address()}
	for i, root := range r.written.ZooKeeperPaths {
		if !path.IsAbs(root) || check.Name(root) != nil {
			r.remark(check.Item("zkServicesPath", i), model.InvalidValue, model.Ignored, "must be a path that starts with /")
			continue
		}
		settings.Paths = append(settings.Paths, root)
	}
	return settings
}

func (r *reader) interval(field string, nanoseconds int64) time.Duration {
	interval := time.Duration(nanoseconds)
	if interval != 0 && interval < minInterval {
		r.remark(field, model.InvalidValue, model.Approximated, "is in nanoseconds, and is raised to 10 seconds; use 10000000000 or more")
		return minInterval
	}
	return interval
}

// secret returns a value for each key, all empty if the entry names no Secret.
func (r *reader) secret(keys ...string) []string {
	r.credentials = make([]string, len(keys))
	if r.written.AuthSecretName == "" {
		return r.credentials
	}
	key := r.bridge.Sibling(kind.Secret, r.bridge.Namespace, r.written.AuthSecretName)
	located, _ := r.set.Get(key)
	secret, exists := located.Object.(*corev1.Secret)
	if !exists {
		r.refuse("authSecretName", model.SecretNotFound, "%s is not found; create it", key)
		return r.credentials
	}
	for i, name := range keys {
		// An API server would move stringData over data.
		if r.credentials[i] = cmp.Or(secret.StringData[name], string(secret.Data[name])); r.credentials[i] == "" {
			r.refuse("authSecretName", model.InvalidValue, "%s has no %s; add it", key, name)
		}
	}
	return r.credentials
}
