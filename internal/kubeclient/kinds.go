package kubeclient

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/kind"
)

// Kinds are those that translation needs.
type Kinds []schema.GroupKind

// NewKinds returns the built-in kinds, and then those of hooks.
func NewKinds(ofHooks []schema.GroupKind) Kinds {
	kinds := kind.Kubernetes()
	for _, added := range ofHooks {
		if !slices.Contains(kinds, added) {
			kinds = append(kinds, added)
		}
	}
	return kinds
}

// Needs reports whether a kind is among them.
func (w Kinds) Needs(k schema.GroupKind) bool { return slices.Contains(w, k) }

// watches adds the kinds that are read only to be reported as unsupported.
func (w Kinds) watches(k schema.GroupKind) bool {
	return w.Needs(k) || kind.ShapesTraffic(k)
}

// NeedsGroup reports whether any of them is in a group.
func (w Kinds) NeedsGroup(group string) bool {
	return slices.ContainsFunc(w, func(k schema.GroupKind) bool { return k.Group == group })
}
