package service

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// Refusal says why a backend cannot be used.
type Refusal struct {
	Reason  model.Reason
	Message string
}

// Refuse returns a refusal with a formatted message.
func Refuse(reason model.Reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Check returns nil if routes may send requests to a cluster. One with no
// endpoints may be used: it answers 503.
func (r *Resolver) Check(run *memo.Run, name cluster.Name) *Refusal {
	if r.inBootstrap[name] {
		return nil
	}
	if name != (cluster.Name{Port: name.Port, Host: name.Host}) {
		return Refuse(model.ServiceNotFound, "no service has the cluster %q; if the bootstrap defines it, list it in the option bootstrap.clusters", name)
	}
	service, found := r.definitions.First(run, name.Host)
	p, hasPort := service.port(name.Port)
	switch {
	case len(r.overrides[name]) > 0:
	case !found && r.options.AssumeRefs && check.Hostname(name.Host) == nil:
	case !found:
		return Refuse(model.ServiceNotFound, "%s is not found; add it, or correct the name", r.keyOf(name.Host))
	case service.alias != "" && !r.options.Backends.AllowExternalName:
		return Refuse(model.UnsupportedKind, "%s has the type ExternalName; to allow that, set the option backends.allowExternalName", service.source)
	case service.alias != "" && check.Address(service.alias) != nil:
		return Refuse(model.ServiceNotFound, "the externalName of %s is not a host name; correct it", service.source)
	case !hasPort && service.alias == "": // an ExternalName Service need not list its ports
		return Refuse(model.PortNotFound, "%s has no port %d; %s", service.source, name.Port, service.suggestPorts())
	case p.unspeakable != "":
		return Refuse(model.UnsupportedProtocol, "port %d of %s is for %s; use one that takes HTTP without TLS", name.Port, service.source, p.unspeakable)
	}
	return r.tlsPolicies.check(run, name.Host, p.name)
}

func (d *definition) suggestPorts() string {
	var numbers []string
	for _, p := range d.ports {
		if p.unspeakable == "" {
			numbers = append(numbers, strconv.Itoa(int(p.number)))
		}
	}
	if len(numbers) == 0 {
		return "give it one for HTTP"
	}
	return "use " + strings.Join(numbers, " or ")
}
