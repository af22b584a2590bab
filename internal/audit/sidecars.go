package audit

import (
	"cmp"
	"slices"

	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

// Sidecars returns, in order, one for each namespace that has rules for the mesh, and one for each
// kind of workload that a Sidecar or an HTTP match singles out.
func Sidecars(set model.Set) []model.Proxy {
	var sidecars []model.Proxy
	for key, located := range set.All() {
		if !isForMesh(key, located.Object) {
			continue
		}
		for _, w := range append(singledOut(located.Object), workload{}) {
			sidecar := model.Proxy{Kind: model.Sidecar, Namespace: cmp.Or(w.namespace, key.Namespace), ClusterID: key.ClusterID, Labels: model.LabelsOf(w.labels)}
			if sidecar.Validate() == nil { // else the object has a problem of its own
				sidecars = append(sidecars, sidecar)
			}
		}
	}
	slices.SortFunc(sidecars, func(a, b model.Proxy) int {
		return cmp.Or(cmp.Compare(a.ClusterID, b.ClusterID), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Labels, b.Labels))
	})
	return slices.Compact(sidecars)
}

// A workload without a namespace is in that of the object which names it.
type workload struct {
	namespace string
	labels    map[string]string
}

func singledOut(object model.Object) (workloads []workload) {
	switch object := object.(type) {
	case *api.Sidecar:
		workloads = append(workloads, workload{labels: object.Spec.GetWorkloadSelector().GetLabels()})
	case *api.VirtualService:
		for _, rule := range object.Spec.GetHttp() {
			for _, match := range rule.GetMatch() {
				workloads = append(workloads, workload{match.GetSourceNamespace(), match.GetSourceLabels()})
			}
		}
	}
	return workloads
}

func isForMesh(key model.Key, object model.Object) bool {
	isService := func(parent gatewayv1.ParentReference) bool { return parent.Kind != nil && *parent.Kind == "Service" }
	switch object := object.(type) {
	case *gatewayv1.HTTPRoute:
		return slices.ContainsFunc(object.Spec.ParentRefs, isService)
	case *gatewayv1.GRPCRoute:
		return slices.ContainsFunc(object.Spec.ParentRefs, isService)
	case *api.VirtualService:
		gateways := object.Spec.GetGateways()
		return len(gateways) == 0 && len(object.Spec.GetHosts()) > 0 || slices.Contains(gateways, "mesh")
	}
	return key.GroupKind() == kind.Sidecar || key.GroupKind() == kind.DestinationRule || key.GroupKind() == kind.ServiceEntry
}
