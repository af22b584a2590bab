package kube

import (
	"reflect"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

// inventory holds what has been read of one cluster, and which of it is yet to be published.
// It shares each object with the published sets.
type inventory struct {
	scope scope
	wake  func()

	mu      sync.Mutex
	shelves map[shelf]map[types.NamespacedName]*item
	// changes has nil for an object that is gone or out of scope.
	changes map[model.Key]*item
}

// A shelf has the objects of one watch. Its namespace is empty if that covers all.
type shelf struct {
	kind      schema.GroupKind
	namespace string
}

type item struct {
	key     model.Key
	located model.Located
	// meta is the object in located.
	meta kind.Object
}

func (i *item) isSameAs(other *item) bool {
	if version := i.meta.GetResourceVersion(); version != "" {
		return version == other.meta.GetResourceVersion() &&
			i.meta.GetObjectKind().GroupVersionKind() == other.meta.GetObjectKind().GroupVersionKind()
	}
	return reflect.DeepEqual(i.meta, other.meta)
}

func newInventory(scope scope, wake func()) *inventory {
	return &inventory{scope: scope, wake: wake, shelves: map[shelf]map[types.NamespacedName]*item{}, changes: map[model.Key]*item{}}
}

// put adds or replaces an object, or removes it if next is nil.
func (v *inventory) put(on shelf, name types.NamespacedName, next *item) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.putLocked(on, name, next)
}

// replace makes some objects the only ones of a shelf.
func (v *inventory) replace(on shelf, items map[types.NamespacedName]*item) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for name := range v.shelves[on] {
		if items[name] == nil {
			v.putLocked(on, name, nil)
		}
	}
	for name, next := range items {
		v.putLocked(on, name, next)
	}
}

func (v *inventory) putLocked(on shelf, name types.NamespacedName, next *item) {
	previous := v.shelves[on][name]
	if previous == next || previous != nil && next != nil && previous.isSameAs(next) {
		return
	}
	home := name.Namespace
	if on.kind == kind.Namespace {
		home = name.Name
	}
	wasInScope := v.inScope(home)
	if v.shelves[on] == nil {
		v.shelves[on] = map[types.NamespacedName]*item{}
	}
	if next == nil {
		delete(v.shelves[on], name)
	} else {
		v.shelves[on][name] = next
	}
	isInScope := v.inScope(home)
	switch {
	case isInScope && next != nil:
		v.note(next, true)
	case wasInScope && previous != nil:
		v.note(previous, false)
	}
	if isInScope != wasInScope {
		v.noteNamespace(home, isInScope)
	}
}

// inScope is true of the empty namespace, which cluster-scoped objects have.
func (v *inventory) inScope(name string) bool {
	var namespace metav1.Object
	if found := v.shelves[shelf{kind: kind.Namespace}][types.NamespacedName{Name: name}]; found != nil {
		namespace = found.meta
	}
	return name == "" || v.scope.includes(name, namespace)
}

func (v *inventory) noteNamespace(namespace string, isPresent bool) {
	for _, items := range v.shelves {
		for name, item := range items {
			if name.Namespace == namespace {
				v.note(item, isPresent)
			}
		}
	}
}

func (v *inventory) note(changed *item, isPresent bool) {
	v.changes[changed.key] = nil
	if isPresent {
		v.changes[changed.key] = changed
	}
	v.wake()
}

// takeChanges returns what came, changed or went since the last call.
func (v *inventory) takeChanges() (present []model.Object, absent []model.Key) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for key, item := range v.changes {
		if item == nil {
			absent = append(absent, key)
		} else {
			present = append(present, item.located)
		}
	}
	v.changes = map[model.Key]*item{}
	return present, absent
}
