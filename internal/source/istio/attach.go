package istio

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
)

// attach emits where a VirtualService is served.
func (s *Source) attach(run *memo.Run, object input.Object[api.VirtualService]) {
	vs := s.expanded.Get(run, object.Key)
	problems := report.Report{Object: object.Key}
	inMesh, onGateway := false, false
	for i, name := range vs.gateways {
		at := report.At("spec.gateways").Item(i)
		switch {
		case len(vs.hosts) == 0 || slices.Index(vs.gateways, name) < i:
		case name == meshGateway:
			inMesh = true
			s.attachToMesh(run, vs, &problems)
		default:
			onGateway = s.attachToGateway(run, vs, name, at, &problems) || onGateway
		}
	}
	for when := range vs.conditions {
		s.Table.AddSelector(run, when.labels)
	}
	// A gateway is told when it binds the rules. Sidecars may be too many to know of.
	if inMesh || !onGateway {
		s.Table.ReportToAll(run, vs.problems)
	}
	s.Table.ReportToAll(run, problems.Problems)
}

func (s *Source) attachToMesh(run *memo.Run, vs *virtualService, problems *report.Report) {
	var singledOut []string
	for when := range vs.conditions {
		if when.namespace != "" || len(when.labels) > 0 {
			singledOut = append(singledOut, cmp.Or(when.namespace, hosts.Any))
		}
	}
	slices.Sort(singledOut)
	singledOut = slices.Compact(singledOut)
	for _, host := range vs.hosts {
		if host == hosts.Any {
			problems.Addf(report.At("spec.hosts"), model.InvalidValue, model.Dropped, "* is only for gateways, not for the mesh; name the hosts, or a gateway")
			continue
		}
		s.Table.AddMeshRoute(run, host, hosts.MeshRoute{Origin: vs.Origin, Visibility: vs.visibility, Hosts: vs.hosts, Lowering: s})
		s.Table.RouteExceptions.AddPattern(run, host, singledOut...)
		s.Services.List(run, vs.Key.Namespace, host)
		s.Table.Describe(run, sidecarOf(vs.Key))
	}
}

// attachToGateway reports whether any server takes the VirtualService.
func (s *Source) attachToGateway(run *memo.Run, vs *virtualService, name string, at *report.Field, problems *report.Report) (attached bool) {
	namespace, short, _ := strings.Cut(name, "/")
	key := vs.Key.Sibling(kind.IstioGateway, namespace, short)
	clusters := s.Table.ParentClusters(run, proxyOf(key))
	switch {
	case len(clusters) == 0:
		problems.Addf(at, model.GatewayNotFound, model.Dropped, "Istio's %s is not found; add it, or correct the name", key)
		return false
	case !vs.visibility.Includes(namespace):
		problems.Addf(at, model.NotAttached, model.Dropped, "it is not exported to the namespace of %s; add that to exportTo", key)
		return false
	}
	for _, key.ClusterID = range clusters {
		g := s.gateways.Get(run, key)
		if g == nil { // it has just gone, and this runs again
			continue
		}
		for _, held := range g.sites {
			bindings := g.bind(held, vs.Key.Namespace, vs.hosts)
			if len(bindings) == 0 || !vs.has(held.traffic) || held.relays {
				continue
			}
			attached = true
			if held.Closed {
				bindings = nil // only its problems are wanted
			}
			s.Table.Attachments.Emit(run, proxyOf(key), hosts.Attachment{Route: vs.Key, Bindings: bindings, Traffic: held.traffic, Lowering: s})
		}
	}
	if !attached {
		problems.Addf(at, model.NotAttached, model.Dropped, "no server of %s takes any of its hosts with a protocol that it has routes for; change one side", key)
	}
	return attached
}

func (vs *virtualService) has(traffic hosts.Traffic) bool {
	return [...]int{hosts.HTTP: len(vs.http), hosts.PassedTLS: len(vs.tls), hosts.TCP: len(vs.tcp)}[traffic] > 0
}
