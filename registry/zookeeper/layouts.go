package zookeeper

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/go-zookeeper/zk"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/registry/internal/record"
)

const (
	dubboRoot          = "/dubbo"
	defaultDubboWeight = 100
)

// readDubbo gives a service for each provider of an interface, since its URL has the version and group.
func readDubbo(t *tree, node string) []registry.Service {
	name := path.Base(node)
	if unescaped, err := url.QueryUnescape(name); err == nil {
		name = unescaped
	}
	hostOf := func(parameters record.Metadata) string {
		return "providers:" + name + ":" + cmp.Or(parameters["version"], "0.0.0") + ":" + parameters["group"] + ".zookeeper"
	}
	providers, err := t.children(node + "/providers")
	if err != nil {
		return []registry.Service{{Host: hostOf(nil), Err: err}}
	}
	var services []registry.Service
	for _, provider := range providers {
		instance, isReadable := parseProvider(provider)
		service := registry.Service{Host: hostOf(instance.Labels)}
		switch {
		case !isReadable:
			service.Unreadable = 1
		case instance.Weight > 0 && instance.Labels["enabled"] != "false" && instance.Labels["disabled"] != "true":
			service.Instances = []registry.Instance{instance}
		}
		services = append(services, service)
	}
	return services
}

// parseProvider splits the query itself: Dubbo escapes the URL as a whole, and not its parts.
func parseProvider(escaped string) (instance registry.Instance, isReadable bool) {
	text, err := url.QueryUnescape(escaped)
	if err != nil {
		return instance, false
	}
	location, query, _ := strings.Cut(text, "?")
	instance.Labels = map[string]string{}
	for parameter := range strings.SplitSeq(query, "&") {
		if key, value, _ := strings.Cut(parameter, "="); key != "" {
			instance.Labels[key] = value
		}
	}
	parsed, err := url.Parse(location)
	if err != nil {
		return instance, false
	}
	port, err := strconv.ParseUint(parsed.Port(), 10, 16)
	instance.Address, instance.Port, instance.Protocol, instance.Weight = parsed.Hostname(), uint16(port), parsed.Scheme, defaultDubboWeight
	if weight, err := strconv.ParseUint(instance.Labels["weight"], 10, 32); err == nil {
		instance.Weight = uint32(weight)
	}
	return instance, err == nil
}

// readSpringCloud reads the layout of Apache Curator, in which Dubbo 3 registers its applications too.
func readSpringCloud(t *tree, node string) []registry.Service {
	host := path.Base(node) + ".zookeeper"
	ids, err := t.children(node)
	var records []json.RawMessage
	for _, id := range ids {
		data, failure := t.data(node + "/" + id)
		if failure == nil || errors.Is(failure, zk.ErrNoAuth) { // which counts as unreadable
			records = append(records, data)
		} else if !errors.Is(failure, zk.ErrNoNode) {
			err = failure
		}
	}
	service := record.Service(host, records, instanceOf)
	service.Err = err
	return []registry.Service{service}
}

type curatorInstance struct {
	Address string `json:"address"`
	Port    uint16 `json:"port"`
	TLSPort uint16 `json:"sslPort"`
	Enabled *bool  `json:"enabled"`
	Payload struct {
		Metadata record.Metadata `json:"metadata"`
	} `json:"payload"`
}

func instanceOf(written curatorInstance) (_ registry.Instance, isServing bool) {
	instance := record.Instance(written.Address, written.Port, written.Payload.Metadata)
	if written.TLSPort != 0 && (written.Port == 0 || written.Port == written.TLSPort) {
		instance.Protocol = "https"
	}
	return instance, ptr.Deref(written.Enabled, true) && cmp.Or(instance.Labels["instance_status"], "UP") == "UP"
}
