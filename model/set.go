package model

import (
	"cmp"
	"errors"
	"iter"
	"maps"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/trie"
)

// Set is an immutable collection of objects, safe for concurrent use. The zero
// value is empty. Sets made from one another share structure, so an edit is cheap,
// and so is finding it again.
type Set struct {
	objects trie.Map[Key, *member]
	// added counts the objects that were ever put into this set and its ancestors.
	added uint64
}

type member struct {
	Located
	key   Key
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
		editor.Set(key, &member{entry, key, s.added})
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
		if key.Cluster == cluster {
			keys = append(keys, key)
		}
	}
	return s.Without(keys...)
}

// Len returns the number of objects.
func (s Set) Len() int { return s.objects.Len() }

// Get returns the object with the given key. A kind that xdskit reads comes as a
// pointer to its current Go type, however it was added. Those of Istio's kinds and
// ServiceImport are internal: read them with [As].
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
			order uint64
			*member
		}
		arrivals := make([]arrival, 0, max(s.Len()-since.Len(), 1))
		for c := range trie.Diff(since.objects, s.objects) {
			switch {
			case c.New == nil && !yield(c.Key, Located{}):
				return
			case c.New != nil && !sameInput(c.Old, c.New):
				arrivals = append(arrivals, arrival{c.New.order, c.New})
			}
		}
		// Objects that arrived together lie together in memory, so a large translation
		// is much faster in that order than in the order of their hashes.
		slices.SortFunc(arrivals, func(a, b arrival) int { return cmp.Compare(a.order, b.order) })
		for _, a := range arrivals {
			if !yield(a.key, a.Located) {
				return
			}
		}
	}
}

func sameInput(a, b *member) bool {
	if a == nil || !slices.Equal(a.Origin.unread(), b.Origin.unread()) {
		return false
	}
	ownStatus := kind.HasOwnStatus(b.key.GroupKind())
	return reflect.DeepEqual(withoutBookkeeping(a.Object, ownStatus), withoutBookkeeping(b.Object, ownStatus))
}

// withoutBookkeeping returns a copy without the fields that translation ignores.
func withoutBookkeeping(object Object, dropStatus bool) Object {
	if generic, ok := object.(*unstructured.Unstructured); ok {
		fields := maps.Clone(generic.Object)
		if metadata, ok := fields["metadata"].(map[string]any); ok {
			metadata = maps.Clone(metadata)
			delete(metadata, "resourceVersion")
			delete(metadata, "managedFields")
			fields["metadata"] = metadata
		}
		return &unstructured.Unstructured{Object: fields}
	}
	original := reflect.ValueOf(object)
	if _, ok := object.(metav1.ObjectMetaAccessor); !ok || original.Kind() != reflect.Pointer {
		return object
	}
	shallow := reflect.New(original.Type().Elem())
	shallow.Elem().Set(original.Elem())
	meta := shallow.Interface().(metav1.ObjectMetaAccessor).GetObjectMeta()
	if meta == object.(metav1.ObjectMetaAccessor).GetObjectMeta() { // held by pointer, so not copied
		return object
	}
	meta.SetResourceVersion("")
	meta.SetManagedFields(nil)
	if dropStatus {
		shallow.Elem().FieldByName("Status").SetZero()
	}
	return shallow.Interface().(Object)
}
