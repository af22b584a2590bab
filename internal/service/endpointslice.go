package service

import (
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/endpoint"
	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// importLabel marks the EndpointSlices of a ServiceImport.
const importLabel = "multicluster.kubernetes.io/service-name"

// ServesAService reports whether a slice says whose endpoints it has.
func ServesAService(slice *discoveryv1.EndpointSlice) bool {
	return slice.Labels[discoveryv1.LabelServiceName] != "" || slice.Labels[importLabel] != ""
}

func (r *Resolver) addEndpointSlice(run *memo.Run, slice input.Object[discoveryv1.EndpointSlice]) {
	if !ServesAService(slice.Value) {
		return
	}
	problems := report.Report{Object: slice.Key, Unread: slice.Unread}
	shard := &Shard{Source: slice.Key, Members: make([]Member, 0, len(slice.Value.Endpoints))}
	for i, p := range slice.Value.Ports {
		if p.Port != nil && !problems.Invalid(report.At("ports").Item(i).Child("port"), model.Dropped, check.Port(*p.Port)) {
			shard.Ports = append(shard.Ports, ShardPort{Name: ptr.Deref(p.Name, ""), Number: uint16(*p.Port)})
		}
	}
	pods := r.podsNear(run, slice.Key)
	for i := range slice.Value.Endpoints {
		e := &slice.Value.Endpoints[i]
		if m, ok := sliceMember(e, report.At("endpoints").Item(i), &problems); ok {
			pods.describe(&m, e.TargetRef, ptr.Deref(e.NodeName, ""))
			shard.Members = append(shard.Members, m)
		}
	}
	problems.TakeUnread(nil, model.Ignored)
	shard.Problems = problems.Problems
	if name := slice.Value.Labels[discoveryv1.LabelServiceName]; name != "" {
		r.AddShard(run, r.Host(slice.Key.Namespace, name), shard)
	}
	if name := slice.Value.Labels[importLabel]; name != "" {
		r.AddShard(run, r.HostOf(model.NewKey(kind.ServiceImport, slice.Key.Namespace, name)), shard)
	}
}

func sliceMember(e *discoveryv1.Endpoint, at *report.Field, problems *report.Report) (Member, bool) {
	ready := ptr.Deref(e.Conditions.Ready, true)
	draining := ptr.Deref(e.Conditions.Serving, true) && ptr.Deref(e.Conditions.Terminating, false)
	if problems.TakeUnread(at.Child("conditions"), model.Dropped) || !ready && !draining || len(e.Addresses) == 0 {
		return Member{}, false
	}
	// Kubernetes gives an endpoint's further addresses no meaning.
	m, err := newMember(endpoint.Endpoint{Address: e.Addresses[0]})
	if problems.Invalid(at.Child("addresses").Item(0), model.Dropped, err) {
		return Member{}, false
	}
	if zone := ptr.Deref(e.Zone, ""); zone != "" && !problems.Invalid(at.Child("zone"), model.Ignored, check.Name(zone)) {
		m.Locality.Zone = zone
	}
	m.hostname, m.lastResort = ptr.Deref(e.Hostname, ""), !ready
	return m, true
}

func (r *Resolver) addEndpoints(run *memo.Run, object input.Object[api.Endpoints]) {
	pods := r.podsNear(run, object.Key)
	for i, subset := range object.Value.Subsets {
		at, problems := report.At("subsets").Item(i), report.Report{Object: object.Key}
		shard := &Shard{Source: object.Key, Index: i}
		for i, p := range subset.Ports {
			if !problems.Invalid(at.Child("ports").Item(i).Child("port"), model.Dropped, check.Port(p.Port)) {
				shard.Ports = append(shard.Ports, ShardPort{Name: p.Name, Number: uint16(p.Port)})
			}
		}
		for i, address := range subset.Addresses {
			m, err := newMember(endpoint.Endpoint{Address: address.IP})
			if !problems.Invalid(at.Child("addresses").Item(i).Child("ip"), model.Dropped, err) {
				m.hostname = address.Hostname
				pods.describe(&m, address.TargetRef, ptr.Deref(address.NodeName, ""))
				shard.Members = append(shard.Members, m)
			}
		}
		shard.Problems = problems.Problems
		r.AddShard(run, r.Host(object.Key.Namespace, object.Key.Name), shard)
	}
}
