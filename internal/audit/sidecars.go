package audit

import (
	"slices"

	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

// Sidecars returns one for each namespace that has rules for the mesh, in order.
func Sidecars(set model.Set) []model.Proxy {
	var homes []model.Key
	for key, located := range set.All() {
		if isForMesh(key, located.Object) {
			homes = append(homes, model.Key{Namespace: key.Namespace, Cluster: key.Cluster})
		}
	}
	slices.SortFunc(homes, model.Key.Compare)
	var sidecars []model.Proxy
	for _, home := range slices.Compact(homes) {
		sidecars = append(sidecars, model.Proxy{Kind: model.Sidecar, Namespace: home.Namespace, Cluster: home.Cluster})
	}
	return sidecars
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
