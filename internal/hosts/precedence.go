package hosts

import (
	"cmp"
	"math"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/xdskit/xdskit/model"
)

// Origin is what ranks a route object among others.
type Origin struct {
	Key     model.Key
	Created time.Time
}

// OriginOf returns that of an object with the given key.
func OriginOf(key model.Key, object metav1.Object) Origin {
	return Origin{Key: key, Created: object.GetCreationTimestamp().Time}
}

// Compare puts the oldest first, and then goes by "namespace/name".
func (o Origin) Compare(other Origin) int {
	if order := CompareAge(o.Created, other.Created); order != 0 {
		return order
	}
	if o.Key.Namespace != other.Key.Namespace {
		return cmp.Compare(o.Key.Namespace+"/", other.Key.Namespace+"/") // as "namespace/name" sorts
	}
	return cmp.Or(cmp.Compare(o.Key.Name, other.Key.Name), o.Key.Compare(other.Key))
}

// NewestFirst is the order in which an API server picks among default IngressClasses.
func (o Origin) NewestFirst(other Origin) int {
	return cmp.Or(CompareAge(other.Created, o.Created), o.Key.Compare(other.Key))
}

// CompareAge puts the oldest first. An object with no creation time has yet to be
// created, so it is the youngest.
func CompareAge(a, b time.Time) int {
	if a.IsZero() || b.IsZero() {
		return b.Compare(a)
	}
	return a.Compare(b)
}

// Ranks of an ingress proxy's rules, from the last. A path's length and conditions fill the bits below them.
const (
	// NoMatchRank is for what a host answers if none of its rules matches.
	NoMatchRank uint64 = iota << 56
	// DefaultBackendRank is for an Ingress's default backend.
	DefaultBackendRank
	// KnativeRank and ProbeRank are for Knative's paths, which so cannot take an Ingress's requests.
	KnativeRank
	ProbeRank
	// RootRank, RegexRank, PrefixRank and ExactRank are for paths.
	RootRank
	RegexRank
	PrefixRank
	ExactRank
	// HostRank is for what a host does before any path is looked at.
	HostRank
	// GuardRank is for what keeps a request from all of a host's rules.
	GuardRank
)

// PathRank returns the rank of a path of one kind: the longest first, then by its further conditions.
func PathRank(kind uint64, length int, conditions ...int) uint64 {
	rank := kind | uint64(min(length, math.MaxUint16))<<40
	for i, count := range conditions {
		rank |= uint64(min(count, math.MaxUint8)) << (32 - 8*i)
	}
	return rank
}

// FalseFirst orders booleans.
func FalseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
