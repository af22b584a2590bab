package model

import (
	"errors"
	"iter"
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
	objects trie.Map[Key, *Located]
}

// NewSet returns the set of the given objects. See [Set.With].
func NewSet(objects ...Object) (Set, error) { return Set{}.With(objects...) }

// With returns a set that also has the given objects, each in place of any earlier
// one with its key.
//
// The error lists the objects that have no name or kind, or do not fit their kind's
// type. The set is valid all the same, and has the others.
func (s Set) With(objects ...Object) (Set, error) {
	editor := s.objects.Edit()
	var errs []error
	for _, object := range objects {
		entry, ok := object.(Located)
		if !ok {
			entry = Located{Object: object}
		}
		key, err := KeyOf(entry.Object)
		if err == nil {
			entry.Object, err = canonical(key, entry.Object)
		}
		if err != nil {
			errs = append(errs, err)
			continue
		}
		editor.Set(key, &entry)
	}
	return Set{editor.Map()}, errors.Join(errs...)
}

// Without returns a set that lacks the given keys.
func (s Set) Without(keys ...Key) Set {
	editor := s.objects.Edit()
	for _, key := range keys {
		editor.Delete(key)
	}
	return Set{editor.Map()}
}

// Len returns the number of objects.
func (s Set) Len() int { return s.objects.Len() }

// Get returns the object with the given key. A kind that xdskit reads comes as a
// pointer to its current Go type, however it was added. Origin may be nil.
func (s Set) Get(key Key) (Located, bool) {
	if entry, ok := s.objects.Get(key); ok {
		return *entry, true
	}
	return Located{}, false
}

// All yields every object as [Set.Get] gives it, in no particular order.
func (s Set) All() iter.Seq2[Key, Located] {
	return func(yield func(Key, Located) bool) {
		for key, entry := range s.objects.All() {
			if !yield(key, *entry) {
				return
			}
		}
	}
}

// Changes yields the keys that were added, removed or changed since another set,
// in no particular order. Moving an object in its file is no change, and neither
// is a new resourceVersion, managedFields, or a status that xdskit writes.
func (s Set) Changes(since Set) iter.Seq[Key] {
	return func(yield func(Key) bool) {
		for change := range trie.Diff(since.objects, s.objects) {
			if !sameInput(change.Key, change.Old, change.New) && !yield(change.Key) {
				return
			}
		}
	}
}

func sameInput(key Key, a, b *Located) bool {
	if a == nil || b == nil || !slices.Equal(a.Origin.unread(), b.Origin.unread()) {
		return false
	}
	ownStatus := kind.HasOwnStatus(key.GroupKind())
	return reflect.DeepEqual(withoutBookkeeping(a.Object, ownStatus), withoutBookkeeping(b.Object, ownStatus))
}

// withoutBookkeeping returns a copy without the fields that translation ignores.
func withoutBookkeeping(object Object, dropStatus bool) Object {
	if generic, ok := object.(*unstructured.Unstructured); ok {
		generic = generic.DeepCopy()
		generic.SetResourceVersion("")
		generic.SetManagedFields(nil)
		return generic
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
