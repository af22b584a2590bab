package service

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

const exportToAnnotation = "networking.istio.io/exportTo"

func (r *Resolver) addService(run *memo.Run, object input.Object[corev1.Service]) {
	spec, host := &object.Value.Spec, r.HostOf(object.Key)
	if r.isMisnamed(run, object.Key) {
		return
	}
	problems := report.Report{Object: object.Key}
	defined := &Definition{
		Origin:    hosts.OriginOf(object.Key, object.Value),
		Ports:     lowerPorts(spec.Ports, &problems),
		Addresses: clusterIPs(spec, &problems),
		Local:     ptr.Deref(spec.InternalTrafficPolicy, "") == corev1.ServiceInternalTrafficPolicyLocal,
	}
	if exportTo, ok := object.Value.Annotations[exportToAnnotation]; ok {
		namespaces := strings.FieldsFunc(exportTo, func(r rune) bool { return r == ',' || r == ' ' })
		defined.Visibility = hosts.ExportTo(namespaces, object.Key.Namespace, report.At("metadata.annotations."+exportToAnnotation), &problems)
	}
	switch {
	case spec.Type == corev1.ServiceTypeExternalName:
		defined.Alias = cmp.Or(spec.ExternalName, ".")
	case r.options.Backends.Discovery == model.ByDNS:
		defined.resolveByDNS(host, spec)
	case spec.ClusterIP == corev1.ClusterIPNone:
		defined.Resolution = Headless
	}
	r.addNetworkGateway(run, object)
	defined.Problems = problems.Problems
	r.Define(run, host, defined)
	if len(spec.Selector) > 0 && r.workloads.hasEntries.Get(run, object.Key.Namespace) {
		r.addSelectedEntries(run, host, object.Key, spec)
	}
}

// checkNames refuses what an API server would: a host is made of the two.
func checkNames(key model.Key) error {
	var faults check.Faults
	faults.Add("name", check.Label(key.Name))
	faults.Add("namespace", check.Label(key.Namespace))
	return faults.Err()
}

func lowerPorts(written []corev1.ServicePort, problems *report.Report) []Port {
	ports := make([]Port, 0, len(written))
	for i, p := range written {
		if !problems.Invalid(report.At("spec.ports").Item(i).Child("port"), model.Dropped, check.Port(p.Port)) {
			lowered := Port{Number: uint16(p.Port), Target: uint16(p.TargetPort.IntVal), Name: p.Name}
			lowered.Protocol, lowered.Guessed = protocolOf(p)
			if slices.ContainsFunc(ports, lowered.clashesWith) {
				problems.Addf(report.At("spec.ports").Item(i).Child("port"), model.Conflict, model.Dropped, "an earlier port has the number %d too; remove one", p.Port)
				continue
			}
			ports = append(ports, lowered)
		}
	}
	return ports
}

// clashesWith allows one number for both TCP and UDP.
func (p Port) clashesWith(other Port) bool {
	return p.Number == other.Number && p.Protocol != Datagrams && other.Protocol != Datagrams
}

func clusterIPs(spec *corev1.ServiceSpec, problems *report.Report) []netip.Prefix {
	if len(spec.ClusterIPs) > 0 {
		return parseAddresses(spec.ClusterIPs, "spec.clusterIPs", problems)
	}
	return parseAddresses([]string{spec.ClusterIP}, "spec.clusterIP", problems)
}

func parseAddresses(written []string, field string, problems *report.Report) []netip.Prefix {
	var addresses []netip.Prefix
	for _, text := range written {
		if text == "" || text == corev1.ClusterIPNone {
			continue
		}
		if address, err := check.IP(text); !problems.Invalid(report.At(field), model.Ignored, err) {
			addresses = append(addresses, netip.PrefixFrom(address, address.BitLen()))
		}
	}
	return addresses
}

func (d *Definition) resolveByDNS(host string, spec *corev1.ServiceSpec) {
	d.Resolution = ByDNS
	for i := range d.Ports {
		p := &d.Ports[i]
		target := p.Number
		// The name of a headless Service resolves to its pods, so nothing maps the port.
		written := spec.Ports[slices.IndexFunc(spec.Ports, func(w corev1.ServicePort) bool { return w.Port == int32(p.Number) })]
		if spec.ClusterIP == corev1.ClusterIPNone && check.Port(written.TargetPort.IntVal) == nil {
			target = uint16(written.TargetPort.IntVal)
		}
		p.DNS = []Member{{Endpoint: endpoint.Endpoint{Address: host, Port: target}}}
	}
}

// addSelectedEntries gives a Service the workloads outside Kubernetes that it selects.
func (r *Resolver) addSelectedEntries(run *memo.Run, host string, key model.Key, spec *corev1.ServiceSpec) {
	selected := selectFrom(r.workloads.entries.Values(run, key.Namespace), spec.Selector)
	for _, p := range spec.Ports {
		shard := &Shard{Source: key, Ports: []ShardPort{{Name: p.Name}}}
		for _, w := range selected {
			port := cmp.Or(int32(w.Ports[cmp.Or(p.TargetPort.StrVal, p.Name)]), p.TargetPort.IntVal, p.Port)
			if check.Port(port) == nil {
				shard.Members = append(shard.Members, slices.DeleteFunc(w.Members(uint16(port)), Member.IsName)...)
			}
		}
		r.AddShard(run, host, shard)
	}
}

// isMisnamed reports an object whose name or namespace cannot be part of a host.
func (r *Resolver) isMisnamed(run *memo.Run, key model.Key) bool {
	problems := report.Report{Object: key}
	if !problems.Invalid(report.At("metadata"), model.Dropped, checkNames(key)) {
		return false
	}
	r.table.ReportToAll(run, problems.Problems)
	return true
}

func (r *Resolver) addServiceImport(run *memo.Run, object input.Object[api.ServiceImport]) {
	spec := &object.Value.Spec
	if r.isMisnamed(run, object.Key) {
		return
	}
	problems := report.Report{Object: object.Key}
	defined := &Definition{
		Origin:    hosts.OriginOf(object.Key, object.Value),
		Ports:     lowerPorts(spec.Ports, &problems),
		Addresses: parseAddresses(spec.IPs, "spec.ips", &problems),
	}
	if spec.Type == "Headless" {
		defined.Resolution = Headless
	}
	defined.Problems = problems.Problems
	r.Define(run, r.HostOf(object.Key), defined)
}
