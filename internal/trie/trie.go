// Package trie is a persistent hash map whose versions share structure, so that
// two related versions are compared in time proportional to their difference.
package trie

import (
	"hash/maphash"
	"iter"
)

const (
	// Most branches are nearly empty, so wider ones cost memory, and make an edit copy more.
	bitsPerLevel = 3
	fanOut       = 1 << bitsPerLevel
)

// One seed serves all maps, so that unrelated maps have the same shape. It
// decides iteration order only.
var seed = maphash.MakeSeed()

// Map is an immutable map, safe for concurrent use. The zero value is empty.
// Iteration order is unspecified.
type Map[K comparable, V any] struct {
	root *branch[K, V]
	size int
}

type branch[K comparable, V any] struct {
	draft *draft
	slots [fanOut]slot[K, V]
}

// A slot holds a branch, a chain of leaves with one hash, or nothing.
type slot[K comparable, V any] struct {
	branch *branch[K, V]
	leaf   *leaf[K, V]
}

type leaf[K comparable, V any] struct {
	hash  uint64
	key   K
	value V
	next  *leaf[K, V]
}

func position(hash uint64, depth int) uint64 {
	return hash >> (depth * bitsPerLevel) % fanOut
}

// Len returns the number of keys.
func (m Map[K, V]) Len() int { return m.size }

// Get returns the value of key.
func (m Map[K, V]) Get(key K) (V, bool) {
	return m.get(maphash.Comparable(seed, key), key)
}

func (m Map[K, V]) get(hash uint64, key K) (value V, ok bool) {
	at := slot[K, V]{branch: m.root}
	for depth := 0; at.branch != nil; depth++ {
		at = at.branch.slots[position(hash, depth)]
	}
	if found := at.leaf.find(hash, key); found != nil {
		return found.value, true
	}
	return value, false
}

func (l *leaf[K, V]) find(hash uint64, key K) *leaf[K, V] {
	for ; l != nil; l = l.next {
		if l.hash == hash && l.key == key {
			return l
		}
	}
	return nil
}

// All yields every key and value.
func (m Map[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		slot[K, V]{branch: m.root}.walk(yield)
	}
}

func (s slot[K, V]) walk(yield func(K, V) bool) bool {
	if s.branch != nil {
		for _, child := range &s.branch.slots {
			if !child.walk(yield) {
				return false
			}
		}
	}
	for l := s.leaf; l != nil; l = l.next {
		if !yield(l.key, l.value) {
			return false
		}
	}
	return true
}
