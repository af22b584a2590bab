package model

import (
	"cmp"
	"errors"
	"iter"
	"slices"

	"github.com/xdskit/xdskit/internal/trie"
)

// Set is an immutable collection of objects, safe for concurrent use. The zero
// value is empty. Sets made from one another share structure, so an edit is cheap,
// and so is finding it again.
type Set struct {
	objects trie.Map[Key, member]
	// added counts the objects that were ever put into this set and its ancestors.
	added uint64
}

type member struct {
	Located
	order uint64
}

// NewSet returns the set of the given objects. See [Set.With].
func NewSet(objects ...Object) (Set, error) { return Set{}.With(objects...) }

// With returns a set that also has the given objects, each in place of any earlier
// one with its key.
//
// The error lists the objects that have no name or kind. The set is valid all the same,
// and has the others. A field of an unstructured object that does not fit its kind is no
// error: it is left out and becomes a problem, as in a manifest.
func (s Set) With(objects ...Object) (Set, error) {
	editor := s.objects.Edit()
	var errs []error
	for _, object := range objects {
		entry := locate(object)
		key, err := KeyOf(entry)
		if err == nil {
			entry, err = canonical(key, entry)
		}
		if err != nil {
			errs = append(errs, err)
			continue
		}
		s.added++
		editor.Set(key, member{entry, s.added})
	}
	return Set{editor.Map(), s.added}, errors.Join(errs...)
}

// Without returns a set that lacks the given keys.
func (s Set) Without(keys ...Key) Set {
	editor := s.objects.Edit()
	for _, key := range keys {
		editor.Delete(key)
	}
	return Set{editor.Map(), s.added}
}

// WithoutCluster returns a set that lacks the objects of one cluster.
func (s Set) WithoutCluster(cluster string) Set {
	var keys []Key
	for key := range s.objects.All() {
		if key.ClusterID == cluster {
			keys = append(keys, key)
		}
	}
	return s.Without(keys...)
}

// Len returns the number of objects.
func (s Set) Len() int { return s.objects.Len() }

// Get returns the object with the given key. A kind that xdskit reads comes as a
// pointer to its current Go type, however it was added. Those of ServiceImport and of Istio's,
// Knative's and Higress's kinds are internal: read them with [As].
func (s Set) Get(key Key) (Located, bool) {
	if entry, ok := s.objects.Get(key); ok {
		return entry.Located, true
	}
	return Located{}, false
}

// All yields every object as [Set.Get] gives it, in no particular order.
func (s Set) All() iter.Seq2[Key, Located] {
	return func(yield func(Key, Located) bool) {
		for key, entry := range s.objects.All() {
			if !yield(key, entry.Located) {
				return
			}
		}
	}
}

// Changes yields the objects that were added or changed since another set, and the
// keys that were removed, with a zero object. Moving an object in its file is no
// change, and neither is a new resourceVersion, managedFields, or a status that
// xdskit writes. The order is unspecified.
func (s Set) Changes(since Set) iter.Seq2[Key, Located] {
	return func(yield func(Key, Located) bool) {
		type arrival struct {
			order  uint64
			key    *Key
			object *Located
		}
		arrivals := make([]arrival, 0, max(s.Len()-since.Len(), 1))
		for c := range trie.Diff(since.objects, s.objects) {
			switch {
			case c.New == nil && !yield(*c.Key, Located{}):
				return
			case c.New != nil && (c.Old == nil || !sameInput(*c.Key, c.Old.Located, c.New.Located)):
				arrivals = append(arrivals, arrival{c.New.order, c.Key, &c.New.Located})
			}
		}
		// Objects that arrived together lie together in memory, so a large translation
		// is much faster in that order than in the order of their hashes.
		slices.SortFunc(arrivals, func(a, b arrival) int { return cmp.Compare(a.order, b.order) })
		for _, a := range arrivals {
			if !yield(*a.key, *a.object) {
				return
			}
		}
	}
}
