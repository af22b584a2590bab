package model

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Key identifies an object in a [Set], whatever its API version.
type Key struct {
	// ClusterID is empty for objects that were given none. See [Located].
	ClusterID   string
	Group, Kind string
	// Namespace is empty for a cluster-scoped kind.
	Namespace, Name string
}

// NewKey returns the key of an object of the given kind.
func NewKey(kind schema.GroupKind, namespace, name string) Key {
	return Key{Group: kind.Group, Kind: kind.Kind, Namespace: namespace, Name: name}
}

// Sibling returns the key of another object in the same cluster.
func (k Key) Sibling(kind schema.GroupKind, namespace, name string) Key {
	return Key{ClusterID: k.ClusterID, Group: kind.Group, Kind: kind.Kind, Namespace: namespace, Name: name}
}

// GroupKind returns the key's group and kind.
func (k Key) GroupKind() schema.GroupKind { return schema.GroupKind{Group: k.Group, Kind: k.Kind} }

// String returns "Kind/namespace/name", or "Kind/name" without a namespace, and then
// "@cluster" if it has one.
func (k Key) String() string {
	text := k.Kind + "/" + k.Name
	if k.Namespace != "" {
		text = k.Kind + "/" + k.Namespace + "/" + k.Name
	}
	if k.ClusterID != "" {
		text += "@" + k.ClusterID
	}
	return text
}

// Compare orders keys by kind, group, namespace, name and cluster.
func (k Key) Compare(other Key) int {
	return cmp.Or(
		strings.Compare(k.Kind, other.Kind),
		strings.Compare(k.Group, other.Group),
		strings.Compare(k.Namespace, other.Namespace),
		strings.Compare(k.Name, other.Name),
		strings.Compare(k.ClusterID, other.ClusterID),
	)
}
