package service

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

func (r *Resolver) addService(run *memo.Run, service input.Object[corev1.Service]) {
	spec, host := &service.Value.Spec, r.Host(service.Key.Namespace, service.Key.Name)
	problems := report.Report{Object: service.Key}
	defined := &definition{source: service.Key, ports: make([]port, 0, len(spec.Ports))}
	if spec.Type == corev1.ServiceTypeExternalName {
		defined.alias = cmp.Or(spec.ExternalName, ".")
	}
	if r.options.Backends.Discovery == model.ByClusterIP {
		defined.clusterIPs = clusterIPs(spec, &problems)
	}
	for i, p := range spec.Ports {
		if problems.Invalid(report.At("spec.ports").Item(i).Child("port"), model.Dropped, check.Port(p.Port)) {
			continue
		}
		lowered := port{number: uint16(p.Port), name: p.Name}
		lowered.protocol, lowered.unspeakable = protocolOf(p)
		if r.options.Backends.Discovery == model.ByDNS && defined.alias == "" {
			lowered.dns = []endpoint.Endpoint{{Address: host, Port: dnsPort(spec, p)}}
		}
		defined.ports = append(defined.ports, lowered)
	}
	defined.problems = problems.Problems
	r.definitions.Emit(run, host, defined)
}

func clusterIPs(spec *corev1.ServiceSpec, problems *report.Report) []string {
	written, field := spec.ClusterIPs, "spec.clusterIPs"
	if len(written) == 0 {
		written, field = []string{spec.ClusterIP}, "spec.clusterIP"
	}
	var addresses []string
	for _, text := range written {
		if text == "" || text == corev1.ClusterIPNone {
			continue
		}
		if address, err := check.IP(text); !problems.Invalid(report.At(field), model.Ignored, err) {
			addresses = append(addresses, address.String())
		}
	}
	return addresses
}

func protocolOf(p corev1.ServicePort) (protocol cluster.Protocol, unspeakable string) {
	if p.Protocol != "" && p.Protocol != corev1.ProtocolTCP {
		return cluster.HTTP1, string(p.Protocol)
	}
	switch app := ptr.Deref(p.AppProtocol, ""); app {
	case "kubernetes.io/h2c", "h2c", "http2", "grpc":
		return cluster.HTTP2, ""
	case "kubernetes.io/wss", "https", "HTTPS":
		return cluster.HTTP1, app
	}
	return cluster.HTTP1, ""
}

// The name of a headless Service resolves to its pods, so nothing maps the port.
func dnsPort(spec *corev1.ServiceSpec, p corev1.ServicePort) uint16 {
	if spec.ClusterIP == corev1.ClusterIPNone && check.Port(p.TargetPort.IntVal) == nil {
		return uint16(p.TargetPort.IntVal)
	}
	return uint16(p.Port)
}

func (r *Resolver) addEndpointSlice(run *memo.Run, slice input.Object[discoveryv1.EndpointSlice]) {
	service := slice.Value.Labels[discoveryv1.LabelServiceName]
	if service == "" {
		return
	}
	problems := report.Report{Object: slice.Key, Unread: slice.Unread}
	lowered := &shard{source: slice.Key, members: make([]member, 0, len(slice.Value.Endpoints))}
	for i, p := range slice.Value.Ports {
		if p.Port != nil && !problems.Invalid(report.At("ports").Item(i).Child("port"), model.Dropped, check.Port(*p.Port)) {
			lowered.ports = append(lowered.ports, shardPort{name: ptr.Deref(p.Name, ""), number: uint16(*p.Port)})
		}
	}
	for i := range slice.Value.Endpoints {
		if m, ok := sliceMember(&slice.Value.Endpoints[i], report.At("endpoints").Item(i), &problems); ok {
			lowered.members = append(lowered.members, m)
		}
	}
	problems.TakeUnread(nil, model.Ignored)
	lowered.problems = problems.Problems
	r.shards.Emit(run, r.Host(slice.Key.Namespace, service), lowered)
}

func sliceMember(e *discoveryv1.Endpoint, at *report.Field, problems *report.Report) (member, bool) {
	ready := ptr.Deref(e.Conditions.Ready, true)
	draining := ptr.Deref(e.Conditions.Serving, true) && ptr.Deref(e.Conditions.Terminating, false)
	if problems.TakeUnread(at.Child("conditions"), model.Dropped) || !ready && !draining || len(e.Addresses) == 0 {
		return member{}, false
	}
	// Kubernetes gives an endpoint's further addresses no meaning.
	m, err := newMember(endpoint.Endpoint{Address: e.Addresses[0]})
	if problems.Invalid(at.Child("addresses").Item(0), model.Dropped, err) {
		return member{}, false
	}
	if zone := ptr.Deref(e.Zone, ""); zone != "" && !problems.Invalid(at.Child("zone"), model.Ignored, check.Name(zone)) {
		m.Locality.Zone = zone
	}
	m.lastResort = !ready
	return m, true
}
