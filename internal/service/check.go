package service

import (
	"slices"
	"strconv"
	"strings"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// Check returns nil if a proxy's routes may send requests to a cluster. One with no
// endpoints may be used: it answers 503.
func (r *Resolver) Check(run *memo.Run, viewer model.Proxy, name cluster.Name) *report.Refusal {
	service, refusal := r.checkCluster(run, viewer, name)
	if service == nil || refusal != nil || viewer.Kind != model.Gateway {
		return refusal
	}
	if port, _ := service.Port(name.Port); !port.takesHTTP() && len(r.overridesOf(name)) == 0 && r.tlsPolicyOf(run, viewer, name) == nil {
		return report.Refuse(model.UnsupportedProtocol,
			"port %d of %s has an appProtocol with TLS; add a BackendTLSPolicy for it, or use a port without TLS", name.Port, service.Key)
	}
	return nil
}

// CheckStream is [Resolver.Check] for connections or datagrams, whatever they carry.
func (r *Resolver) CheckStream(run *memo.Run, viewer model.Proxy, name cluster.Name) *report.Refusal {
	_, refusal := r.checkCluster(run, viewer, name)
	return refusal
}

func (r *Resolver) checkCluster(run *memo.Run, viewer model.Proxy, name cluster.Name) (*Definition, *report.Refusal) {
	if r.inBootstrap[name] {
		return nil, nil
	}
	if name.Direction != cluster.Outbound {
		return nil, report.Refuse(model.ServiceNotFound, "no service has the cluster %q; if the bootstrap defines it, list it in the option bootstrap.clusters", name)
	}
	service := r.serviceOf(run, viewer, name)
	if refusal := r.checkService(service, name); refusal != nil || isDatagrams(name) {
		return service, refusal
	}
	return service, r.checkSubset(run, viewer, name)
}

// takesHTTP is false where the port itself says that a gateway cannot use it.
func (p Port) takesHTTP() bool { return p.Guessed || p.Protocol != TLS && p.Protocol != Datagrams }

func (r *Resolver) checkService(service *Definition, name cluster.Name) *report.Refusal {
	port, hasPort := service.Port(name.Port)
	switch {
	case len(r.overridesOf(name)) > 0:
	case service == nil && r.options.AssumeRefs && check.Hostname(name.Host) == nil:
	case service == nil:
		return report.Refuse(model.ServiceNotFound, "%s is not found; add it, or correct the name", r.describe(name.Host))
	case service.Alias != "" && !r.options.Backends.AllowExternalName:
		return report.Refuse(model.UnsupportedKind, "%s has the type ExternalName; to allow that, set the option backends.allowExternalName", service.Key)
	case service.Alias != "" && check.Address(service.Alias) != nil:
		return report.Refuse(model.ServiceNotFound, "the externalName of %s is not a host name; correct it", service.Key)
	case !hasPort && service.Alias == "" && isDatagrams(name):
		return report.Refuse(model.PortNotFound, "%s has no port %d for UDP; add one, or correct the number", service.Key, name.Port)
	case !hasPort && service.Alias == "": // an ExternalName Service need not list its ports
		return report.Refuse(model.PortNotFound, "%s has no port %d; %s", service.Key, name.Port, service.suggestPorts())
	case port.Protocol == Datagrams && !isDatagrams(name):
		return report.Refuse(model.UnsupportedProtocol, "port %d of %s is for datagrams; use one for TCP", name.Port, service.Key)
	}
	return nil
}

func (r *Resolver) describe(host string) string {
	if key := r.KeyOf(host); key.Namespace != "" {
		return key.String()
	}
	return "a service with the host " + host
}

func (r *Resolver) checkSubset(run *memo.Run, viewer model.Proxy, name cluster.Name) *report.Refusal {
	if name.Subset == "" {
		return nil
	}
	merged, _ := mergeRules(r.rulesFor(run, viewer, name.Host))
	if slices.ContainsFunc(merged.Subsets, func(s Subset) bool { return s.Name == name.Subset }) {
		return nil
	}
	return report.Refuse(model.SubsetNotFound, "no DestinationRule that the proxy sees gives %s a subset %q; add it, or correct the name", name.Host, name.Subset)
}

func (d *Definition) suggestPorts() string {
	var numbers []string
	for _, p := range d.Ports {
		if p.takesHTTP() {
			numbers = append(numbers, strconv.Itoa(int(p.Number)))
		}
	}
	if len(numbers) == 0 {
		return "give it one for HTTP"
	}
	return "use " + strings.Join(numbers, " or ")
}
