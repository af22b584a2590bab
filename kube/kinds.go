package kube

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/kind"
)

// wantedKinds are those that translation needs.
type wantedKinds []schema.GroupKind

func newWantedKinds(ofHooks []schema.GroupKind) wantedKinds {
	kinds := kind.Kubernetes()
	for _, added := range ofHooks {
		if !slices.Contains(kinds, added) {
			kinds = append(kinds, added)
		}
	}
	return kinds
}

func (w wantedKinds) needs(k schema.GroupKind) bool { return slices.Contains(w, k) }

// watches adds the kinds that are read only to be reported as unsupported.
func (w wantedKinds) watches(k schema.GroupKind) bool {
	return w.needs(k) || kind.ShapesTraffic(k)
}

func (w wantedKinds) needsGroup(group string) bool {
	return slices.ContainsFunc(w, func(k schema.GroupKind) bool { return k.Group == group })
}
