package gatewayapi

import (
	"slices"
	"unique"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/internal/service"
	"github.com/xdskit/xdskit/model"
)

func isService(key model.Key) bool {
	return key.GroupKind() == kind.Service || key.GroupKind() == kind.ServiceImport
}

// attachToService emits a route for the mesh's traffic to a Service. From another
// namespace than the Service's, it is only for the clients in its own.
func (s *Source) attachToService(run *memo.Run, p *parent, ref gatewayv1.ParentReference, r writtenRoute, at *report.Field, problems *report.Report) {
	origin := hosts.OriginOf(r.key, r.meta)
	refuse := func(reason model.Reason, format string) {
		problems.Addf(at, reason, model.Dropped, format, p.gateway)
		p.refused = finding{string(gatewayv1.RouteReasonNoMatchingParent), lastMessage(problems)}
	}
	host := s.Services.HostOf(p.gateway)
	found := s.Services.View(run, unique.Make(viewerOf(origin.Key))).LookUp(host)
	if found == nil && (!s.Options.AssumeRefs || check.Hostname(host) != nil) {
		refuse(model.ServiceNotFound, "%s is not found; add it, or correct the name")
		return
	}
	attached := hosts.MeshRoute{Origin: origin, Merges: true, Lowering: hosts.Fixed{Unit: r.kind.inMesh}}
	if origin.Key.Namespace != p.gateway.Namespace {
		attached.Visibility = hosts.Visibility{origin.Key.Namespace}
	}
	if found == nil { // it is only assumed
		s.Services.List(run, p.gateway.Namespace, host)
	} else {
		at := slices.IndexFunc(found.Ports, func(port service.Port) bool {
			return port.Protocol.MayBeHTTP() && ptr.Deref(ref.Port, int32(port.Number)) == int32(port.Number) &&
				string(ptr.Deref(ref.SectionName, gatewayv1.SectionName(port.Name))) == port.Name
		})
		if at < 0 {
			refuse(model.NotAttached, "%s has no port for HTTP with this sectionName and port; correct them")
			return
		}
		if ref.Port != nil || ref.SectionName != nil {
			attached.Port = found.Ports[at].Number
		}
	}
	s.Table.AddMeshRoute(run, host, attached)
	s.Table.Describe(run, model.Proxy{Kind: model.Sidecar, Namespace: origin.Key.Namespace, ClusterID: origin.Key.ClusterID})
}

// viewerOf returns the proxy for which a route's references are resolved, whichever serve it.
func viewerOf(route model.Key) model.Proxy {
	return model.Proxy{Kind: model.Gateway, ClusterID: route.ClusterID}
}
