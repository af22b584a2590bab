// Package input feeds the objects of a set into the graph. Units reach objects
// only through it, so every read is recorded, a miss included.
package input

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/model"
)

// Feed holds the current set, and tells units when their objects change.
type Feed struct {
	graph *memo.Graph
	set   model.Set
	// derived has the objects that hooks make. The set's own hide them.
	derived map[model.Key]model.Located
	// stored reads the set alone, and lookups the derived objects too.
	stored, lookups *memo.Unit[model.Key, lookup]
	byKind          map[schema.GroupKind][]follower
	anyKind         []follower
}

// A follower is told of a changed key. The object is zero if it is gone.
type follower func(model.Key, model.Located)

type lookup struct{ model.Located }

// Equal is false since a lookup reruns only when its object has changed.
func (lookup) Equal(lookup) bool { return false }

// Object is an object as the Go type of its kind.
type Object[T any] struct {
	Key model.Key
	// Value is nil if the set has no such object.
	Value  *T
	Unread []model.UnreadField
}

// New returns a feed of the empty set.
func New(graph *memo.Graph) *Feed {
	f := &Feed{graph: graph, derived: map[model.Key]model.Located{}, byKind: map[schema.GroupKind][]follower{}}
	f.stored = memo.NewUnit(graph, func(_ *memo.Run, key model.Key) lookup {
		object, _ := f.set.Get(key)
		return lookup{object}
	})
	f.lookups = memo.NewUnit(graph, func(_ *memo.Run, key model.Key) lookup { return lookup{f.find(key)} })
	return f
}

// Store makes set the current one. The graph must then settle.
func (f *Feed) Store(set model.Set) {
	previous := f.set
	f.set = set
	for key, object := range set.Changes(previous) {
		f.stored.Invalidate(key)
		if object.Object == nil {
			object = f.derived[key]
		}
		f.changed(key, object)
	}
}

// SetDerived adds or replaces an object that a hook made, or removes it if it is zero.
func (f *Feed) SetDerived(key model.Key, object model.Located) {
	if object.Object != nil {
		f.derived[key] = object
	} else if _, found := f.derived[key]; found {
		delete(f.derived, key)
	} else {
		return
	}
	f.changed(key, f.find(key))
}

// Lookup is Get for an object of any kind.
func (f *Feed) Lookup(run *memo.Run, key model.Key) model.Located {
	return f.lookups.Get(run, key).Located
}

// Stored is Lookup without the objects that hooks made.
func (f *Feed) Stored(run *memo.Run, key model.Key) model.Located {
	return f.stored.Get(run, key).Located
}

// IsDerived reports whether an object that exists was made by a hook, and so has nowhere for a status to be written.
func (f *Feed) IsDerived(run *memo.Run, key model.Key) bool { return f.Stored(run, key).Object == nil }

func (f *Feed) changed(key model.Key, object model.Located) {
	f.lookups.Invalidate(key)
	for _, follow := range f.byKind[key.GroupKind()] {
		follow(key, object)
	}
	for _, follow := range f.anyKind {
		follow(key, object)
	}
}

func (f *Feed) find(key model.Key) model.Located {
	if object, found := f.set.Get(key); found {
		return object
	}
	return f.derived[key]
}

// Get returns the object with the given key, and has run repeated when it comes,
// changes or goes.
func Get[T any](f *Feed, run *memo.Run, key model.Key) Object[T] {
	return typed[T](key, f.Lookup(run, key))
}

func typed[T any](key model.Key, located model.Located) Object[T] {
	object := Object[T]{Key: key}
	object.Value, _ = any(located.Object).(*T)
	if located.Origin != nil {
		object.Unread = located.Origin.Unread
	}
	return object
}

// Derive declares a unit that computes a value from one object, for those who ask.
// The value of a missing object is zero.
func Derive[T, V any](f *Feed, kind schema.GroupKind, compute func(*memo.Run, Object[T]) V) *memo.Unit[model.Key, V] {
	unit := newUnit(f, compute)
	f.byKind[kind] = append(f.byKind[kind], func(key model.Key, _ model.Located) { unit.Invalidate(key) })
	return unit
}

// Watch is Derive for a unit that runs for every object of its kind, asked or not.
func Watch[T, V any](f *Feed, kind schema.GroupKind, compute func(*memo.Run, Object[T]) V) *memo.Unit[model.Key, V] {
	unit := newUnit(f, compute)
	f.byKind[kind] = append(f.byKind[kind], func(key model.Key, object model.Located) {
		rerun(unit, key, object.Object != nil)
	})
	return unit
}

func newUnit[T, V any](f *Feed, compute func(*memo.Run, Object[T]) V) *memo.Unit[model.Key, V] {
	return memo.NewUnit(f.graph, func(run *memo.Run, key model.Key) (value V) {
		if object := typed[T](key, f.find(key)); object.Value != nil {
			value = compute(run, object)
		}
		return value
	})
}

// Each runs visit for every object of a kind, for the sake of what it emits.
func Each[T any](f *Feed, kind schema.GroupKind, visit func(*memo.Run, Object[T])) {
	Watch(f, kind, func(run *memo.Run, object Object[T]) struct{} {
		visit(run, object)
		return struct{}{}
	})
}

// EachWhere is Each for the objects of any kind that selects picks.
func EachWhere(f *Feed, selects func(model.Key, model.Located) bool, visit func(*memo.Run, model.Key, model.Located)) {
	unit := memo.NewUnit(f.graph, func(run *memo.Run, key model.Key) struct{} {
		visit(run, key, f.find(key))
		return struct{}{}
	})
	f.anyKind = append(f.anyKind, func(key model.Key, object model.Located) {
		rerun(unit, key, object.Object != nil && selects(key, object))
	})
}

// rerun has a unit that is not wanted for itself run only if another reads it.
func rerun[V any](unit *memo.Unit[model.Key, V], key model.Key, wanted bool) {
	if wanted {
		unit.Renew(key)
		return
	}
	unit.Invalidate(key)
	unit.Unpin(key)
}
