package istio

import (
	"cmp"
	"errors"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	networking "istio.io/api/networking/v1alpha3"

	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

func (s *Source) addWorkloadEntry(run *memo.Run, object input.Object[api.WorkloadEntry]) {
	problems := report.Report{Object: object.Key, Unread: object.Unread}
	if w := lowerWorkload(object.Value.Spec, report.At("spec"), &problems); w != nil {
		w.Labels = maps.Collect(maps.All(w.Labels))
		maps.Copy(w.Labels, object.Value.Labels)
		s.Services.AddWorkload(run, w)
	}
	problems.TakeUnread(nil, model.Ignored)
	s.Table.ReportToAll(run, problems.Problems)
}

// lowerWorkload returns nil for one that cannot be used.
func lowerWorkload(written *networking.WorkloadEntry, at *report.Field, problems *report.Report) *service.Workload {
	if problems.TakeUnread(at, model.Dropped) {
		return nil
	}
	w := &service.Workload{
		Source:    problems.Object,
		Addresses: []string{written.Address},
		Labels:    written.Labels,
		Locality:  endpoint.ParseLocality(written.Locality),
		Network:   written.Network,
		Account:   written.ServiceAccount,
		Weight:    written.Weight,
		Ports:     map[string]uint16{},
	}
	var v values
	v.Add("address", check.Address(written.Address))
	v.Add("locality", w.Locality.Validate())
	for _, name := range slices.Sorted(maps.Keys(written.Ports)) {
		w.Ports[name] = v.port("ports."+name, written.Ports[name])
	}
	if problems.Invalid(at, model.Dropped, v.Err()) {
		return nil
	}
	return w
}

// An entry is a ServiceEntry while it is lowered.
type entry struct {
	*networking.ServiceEntry
	problems   *report.Report
	definition service.Definition
	// targets has, for each port of the definition, the one that was written.
	targets   []*networking.ServicePort
	workloads []*service.Workload
}

func (s *Source) addServiceEntry(run *memo.Run, object input.Object[api.ServiceEntry]) {
	problems := report.Report{Object: object.Key, Unread: object.Unread}
	defer func() {
		problems.TakeUnread(nil, model.Ignored)
		s.Table.ReportToAll(run, problems.Problems)
	}()
	spec, at := object.Value.Spec, report.At("spec")
	// Without any of these, traffic would go to other addresses, or come from more namespaces.
	if problems.TakeLost(at, model.Dropped, "addresses", "exportTo", "resolution", "subjectAltNames", "workloadSelector") {
		return
	}
	e := entry{ServiceEntry: spec, problems: &problems}
	e.definition.Origin = originOf(object)
	if !e.lowerDefinition() {
		return
	}
	e.lowerPorts()
	e.lowerEndpoints()
	if spec.WorkloadSelector != nil && e.definition.Resolution != service.ByClient {
		e.workloads = s.Services.Select(run, object.Key.Namespace, spec.WorkloadSelector.Labels)
	}
	shards := e.shards()
	for i, written := range spec.Hosts {
		host := strings.ToLower(strings.TrimSuffix(written, "."))
		if slices.Index(spec.Hosts, written) < i || problems.Invalid(at.Child("hosts").Item(i), model.Dropped, e.checkHost(host)) {
			continue
		}
		s.Services.Define(run, host, e.define(host, object.Value.Status))
		for _, shard := range shards {
			s.Services.AddShard(run, host, shard)
		}
	}
}

func (e *entry) lowerDefinition() (ok bool) {
	d, at := &e.definition, report.At("spec")
	d.External = e.Location == networking.ServiceEntry_MESH_EXTERNAL
	d.Visibility = hosts.ExportTo(e.ExportTo, d.Key.Namespace, at.Child("exportTo"), e.problems)
	switch e.Resolution {
	case networking.ServiceEntry_STATIC:
		d.Resolution = service.ByShards
	case networking.ServiceEntry_DNS:
		d.Resolution = service.ByDNS
	case networking.ServiceEntry_DNS_ROUND_ROBIN:
		d.Resolution = service.ByLogicalDNS
	case networking.ServiceEntry_DYNAMIC_DNS:
		e.problems.Addf(at.Child("resolution"), model.Unsupported, model.Approximated,
			"DYNAMIC_DNS is carried out as NONE: traffic goes to the address that the client resolved")
		fallthrough
	default:
		d.Resolution = service.ByClient
	}
	var v values
	v.known("resolution", e.Resolution)
	v.Require(len(e.Hosts) > 0, "hosts", "must not be empty")
	v.Require(e.WorkloadSelector == nil || len(e.Endpoints) == 0, "workloadSelector", "cannot be combined with endpoints")
	d.Names = v.names("subjectAltNames", e.SubjectAltNames)
	for i, address := range e.Addresses { // without a bad one, the entry would take its ports on every address
		d.Addresses = append(d.Addresses, v.prefix(check.Item("addresses", i), address))
	}
	return !e.problems.Invalid(at, model.Dropped, v.Err())
}

func (e *entry) lowerPorts() {
	for i, written := range e.Ports {
		at := report.At("spec.ports").Item(i)
		var v values
		port := service.Port{Number: v.port("number", written.Number), Protocol: service.ParseProtocol(written.Protocol)}
		port.Name = strconv.Itoa(int(port.Number))
		v.optionalPort("targetPort", written.TargetPort)
		v.Require(written.Protocol == "" || port.Protocol != service.Detect, "protocol", "must be HTTP, HTTPS, GRPC, HTTP2, MONGO, TCP or TLS")
		if _, taken := e.definition.Port(port.Number); taken {
			v.Require(false, "number", "is that of an earlier port")
		}
		if !e.problems.TakeUnread(at, model.Dropped) && !e.problems.Invalid(at, model.Dropped, v.Err()) {
			e.definition.Ports, e.targets = append(e.definition.Ports, port), append(e.targets, written)
		}
	}
}

func (e *entry) lowerEndpoints() {
	for i, written := range e.Endpoints {
		at := report.At("spec.endpoints").Item(i)
		switch w := lowerWorkload(written, at, e.problems); {
		case w == nil:
		case e.definition.Resolution == service.ByClient:
			e.problems.Addf(at, model.InvalidValue, model.Ignored, "the resolution NONE uses no endpoints; set STATIC or DNS")
		case e.definition.Resolution == service.ByShards && w.Members(0)[0].IsName():
			e.problems.Addf(at.Child("address"), model.InvalidValue, model.Dropped, "%.80q is not an IP address; set the resolution DNS to use names", written.Address)
		default:
			e.workloads = append(e.workloads, w)
		}
	}
}

// resolvesItsHost reports whether the host is the name for DNS.
func (e *entry) resolvesItsHost() bool {
	return e.usesDNS() && len(e.Endpoints) == 0 && e.WorkloadSelector == nil
}

func (e *entry) usesDNS() bool {
	return e.definition.Resolution == service.ByDNS || e.definition.Resolution == service.ByLogicalDNS
}

func (e *entry) checkHost(host string) error {
	if e.resolvesItsHost() && strings.HasPrefix(host, "*") {
		return errors.New("a wildcard cannot be resolved by DNS; list endpoints, or set the resolution NONE")
	}
	if e.resolvesItsHost() {
		return check.Address(host)
	}
	return check.HostPattern(host)
}

func members(workloads []*service.Workload, port *networking.ServicePort) []service.Member {
	var all []service.Member
	for _, w := range workloads {
		all = append(all, w.Members(cmp.Or(w.Ports[port.Name], uint16(port.TargetPort), uint16(port.Number)))...)
	}
	return all
}

func (e *entry) shards() []*service.Shard {
	if e.definition.Resolution != service.ByShards {
		return nil
	}
	shards := make([]*service.Shard, len(e.targets))
	for i, target := range e.targets {
		shards[i] = &service.Shard{
			Source:  e.definition.Key,
			Ports:   []service.ShardPort{{Name: e.definition.Ports[i].Name}},
			Members: slices.DeleteFunc(members(e.workloads, target), service.Member.IsName), // a selected one may be
		}
	}
	return shards
}

// define returns the definition of one host.
func (e *entry) define(host string, status api.IstioStatus) *service.Definition {
	d := e.definition
	for _, given := range status.Addresses {
		if address, err := check.IP(given.Value); err == nil && len(e.Addresses) == 0 && strings.EqualFold(given.Host, host) {
			d.Addresses = append(d.Addresses, netip.PrefixFrom(address, address.BitLen()))
		}
	}
	if !e.usesDNS() {
		return &d
	}
	workloads := e.workloads
	if e.resolvesItsHost() {
		workloads = []*service.Workload{{Source: d.Key, Addresses: []string{host}}}
	}
	d.Ports = slices.Clone(d.Ports)
	for i, target := range e.targets {
		d.Ports[i].DNS = members(workloads, target)
	}
	return &d
}
