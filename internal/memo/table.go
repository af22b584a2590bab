package memo

import "hash/maphash"

// seed decides only where a node is filed, never an order or a result.
var seed = maphash.MakeSeed()

// A table finds nodes by key. Keys are several strings long and their nodes hold
// them anyway, so it files by hash: a map by key would copy each of them, and hash
// them all again whenever it grew.
type table[K comparable, N keyed[K]] struct {
	byHash map[uint64]N
	// collided has the nodes whose hash another had first.
	collided map[K]N
}

type keyed[K comparable] interface{ has(K) bool }

func hashOf[K comparable](key K) uint64 { return maphash.Comparable(seed, key) }

func (t *table[K, N]) isEmpty() bool { return len(t.byHash)+len(t.collided) == 0 }

func (t *table[K, N]) find(hash uint64, key K) (N, bool) {
	if n, found := t.byHash[hash]; found && n.has(key) {
		return n, true
	}
	n, found := t.collided[key]
	return n, found
}

// add files a node that is not yet in the table.
func (t *table[K, N]) add(hash uint64, key K, n N) {
	if t.byHash == nil {
		t.byHash, t.collided = map[uint64]N{}, map[K]N{}
	}
	if _, taken := t.byHash[hash]; taken {
		t.collided[key] = n
	} else {
		t.byHash[hash] = n
	}
}

// remove takes out a node that is in the table.
func (t *table[K, N]) remove(hash uint64, key K) {
	if _, found := t.collided[key]; found {
		delete(t.collided, key)
	} else {
		delete(t.byHash, hash)
	}
}
