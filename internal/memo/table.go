package memo

import "hash/maphash"

// seed decides only where a node is filed, never an order or a result.
var seed = maphash.MakeSeed()

// A table finds nodes by key. Keys are several strings long and their nodes hold
// them anyway, so it files by hash: a map by key would copy each of them, and hash
// them all again whenever it grew.
type table[K comparable, N any] struct {
	byHash map[uint64]*slot[K, N]
}

// A slot is a node with its key, in one allocation.
type slot[K comparable, N any] struct {
	key K
	// next has the same hash.
	next *slot[K, N]
	node N
}

func (t *table[K, N]) find(key K) *slot[K, N] {
	if len(t.byHash) == 0 {
		return nil
	}
	return t.byHash[maphash.Comparable(seed, key)].find(key)
}

func (s *slot[K, N]) find(key K) *slot[K, N] {
	for s != nil && s.key != key {
		s = s.next
	}
	return s
}

func (t *table[K, N]) findOrAdd(key K) (found *slot[K, N], added bool) {
	hash := maphash.Comparable(seed, key)
	first := t.byHash[hash]
	if found = first.find(key); found != nil {
		return found, false
	}
	if t.byHash == nil {
		t.byHash = map[uint64]*slot[K, N]{}
	}
	found = &slot[K, N]{key: key, next: first}
	t.byHash[hash] = found
	return found, true
}

func (t *table[K, N]) remove(key K) {
	hash := maphash.Comparable(seed, key)
	first := t.byHash[hash]
	link := &first
	for (*link).key != key {
		link = &(*link).next
	}
	if *link = (*link).next; first == nil {
		delete(t.byHash, hash)
	} else {
		t.byHash[hash] = first
	}
}
