package trie

import "hash/maphash"

// A draft marks the branches that no Map has seen yet, which may be changed in
// place. It has a size so that each has its own address.
type draft struct{ _ byte }

// Editor derives new versions of a map. It copies a branch at most once between
// two calls of Map, so a batch of edits is cheap. The zero value starts empty.
// An Editor is not safe for concurrent use.
type Editor[K comparable, V any] struct {
	current Map[K, V]
	draft   *draft
}

// Edit returns an editor that starts from m.
func (m Map[K, V]) Edit() *Editor[K, V] { return &Editor[K, V]{current: m} }

// Map returns the present version. Later edits do not alter it.
func (e *Editor[K, V]) Map() Map[K, V] {
	e.draft = nil
	return e.current
}

// Len returns the number of keys.
func (e *Editor[K, V]) Len() int { return e.current.size }

// Set adds or replaces a key.
func (e *Editor[K, V]) Set(key K, value V) {
	e.set(maphash.Comparable(seed, key), key, value)
}

// Delete removes a key, if it is there.
func (e *Editor[K, V]) Delete(key K) {
	e.delete(maphash.Comparable(seed, key), key)
}

func (e *Editor[K, V]) set(hash uint64, key K, value V) {
	e.current.root = e.writable(e.current.root)
	parent := e.current.root
	for depth := 0; ; depth++ {
		at := &parent.slots[position(hash, depth)]
		switch {
		case at.branch != nil:
			at.branch = e.writable(at.branch)
		case at.leaf == nil || at.leaf.hash == hash:
			if at.leaf.find(hash, key) == nil {
				e.current.size++
			}
			at.leaf = &leaf[K, V]{hash: hash, key: key, value: value, next: at.leaf.without(key)}
			return
		default:
			split := e.writable(nil)
			split.slots[position(at.leaf.hash, depth+1)].leaf = at.leaf
			*at = slot[K, V]{branch: split}
		}
		parent = at.branch
	}
}

func (e *Editor[K, V]) delete(hash uint64, key K) {
	if _, ok := e.current.get(hash, key); ok {
		e.current.root = e.remove(slot[K, V]{branch: e.current.root}, hash, key, 0).branch
		e.current.size--
	}
}

func (e *Editor[K, V]) remove(from slot[K, V], hash uint64, key K, depth int) slot[K, V] {
	if from.branch == nil {
		return slot[K, V]{leaf: from.leaf.without(key)}
	}
	parent := e.writable(from.branch)
	at := &parent.slots[position(hash, depth)]
	*at = e.remove(*at, hash, key, depth+1)
	if parent.slots == [fanOut]slot[K, V]{} {
		return slot[K, V]{}
	}
	return slot[K, V]{branch: parent}
}

func (e *Editor[K, V]) writable(b *branch[K, V]) *branch[K, V] {
	if e.draft == nil {
		e.draft = new(draft)
	}
	if b == nil {
		return &branch[K, V]{draft: e.draft}
	}
	if b.draft == e.draft {
		return b
	}
	return &branch[K, V]{draft: e.draft, slots: b.slots}
}

func (l *leaf[K, V]) without(key K) *leaf[K, V] {
	if l == nil {
		return nil
	}
	if l.key == key {
		return l.next
	}
	kept := *l
	kept.next = l.next.without(key)
	return &kept
}
