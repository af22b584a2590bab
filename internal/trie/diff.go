package trie

import "iter"

// Change is a key with its value in two maps. A value is nil where the key is absent.
// All three point into the maps, and must not be modified.
type Change[K comparable, V any] struct {
	Key      *K
	Old, New *V
}

// Diff yields each key that was set or deleted between two maps, skipping all that they share.
// A key's two values may be equal all the same.
func Diff[K comparable, V any](from, to Map[K, V]) iter.Seq[Change[K, V]] {
	return func(yield func(Change[K, V]) bool) {
		diff(slot[K, V]{branch: from.root}, slot[K, V]{branch: to.root}, 0, yield)
	}
}

func diff[K comparable, V any](from, to slot[K, V], depth int, yield func(Change[K, V]) bool) bool {
	if from.branch == nil && to.branch == nil {
		return diffLeaves(from.leaf, to.leaf, yield)
	}
	for i := range uint64(fanOut) {
		if a, b := from.child(i, depth), to.child(i, depth); a != b && !diff(a, b, depth+1, yield) {
			return false
		}
	}
	return true
}

// child views a leaf as the branch that would hold it, so that both sides of a
// diff descend together.
func (s slot[K, V]) child(i uint64, depth int) slot[K, V] {
	switch {
	case s.branch != nil:
		return s.branch.slots[i]
	case s.leaf != nil && position(s.leaf.hash, depth) == i:
		return s
	}
	return slot[K, V]{}
}

func diffLeaves[K comparable, V any](from, to *leaf[K, V], yield func(Change[K, V]) bool) bool {
	for l := from; l != nil; l = l.next {
		change := Change[K, V]{Key: &l.key, Old: &l.value}
		if kept := to.find(l.hash, l.key); kept != nil {
			change.New = &kept.value
		}
		if change.Old != change.New && !yield(change) {
			return false
		}
	}
	for l := to; l != nil; l = l.next {
		if from.find(l.hash, l.key) == nil && !yield(Change[K, V]{Key: &l.key, New: &l.value}) {
			return false
		}
	}
	return true
}
