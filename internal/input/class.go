package input

import (
	"cmp"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// IngressStateOf returns the state of an ingress class, which may be nil, and whether its
// objects get a status from us: it has a state, names our controller, or is adopted.
func IngressStateOf(f *Feed, run *memo.Run, class model.Key, options model.Options, adopted []model.Proxy) (state *model.IngressState, owned bool) {
	state = Get[model.IngressState](f, run, class.Sibling(kind.IngressState, "", class.Name)).Value
	written := Get[networkingv1.IngressClass](f, run, class).Value
	isOurs := written != nil && written.Spec.Controller == cmp.Or(options.ControllerName, model.DefaultControllerName)
	isAdopted := slices.ContainsFunc(adopted, func(proxy model.Proxy) bool {
		return proxy.Kind == model.Ingress && proxy.Name == class.Name && proxy.ClusterID == class.ClusterID
	})
	return state, state != nil || isOurs || isAdopted
}
