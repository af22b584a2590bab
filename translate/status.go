package translate

import (
	"reflect"
	"slices"

	"github.com/xdskit/xdskit/internal/engine"
	"github.com/xdskit/xdskit/internal/trie"
	"github.com/xdskit/xdskit/model"
)

// StatusSet is the statuses of one set, by key. It is immutable and safe for
// concurrent use, and all that its methods return belongs to the caller. The zero
// value is empty.
type StatusSet engine.Statuses

// Statuses returns the status of each GatewayClass that names the options' controller, of its
// Gateways, and of their ListenerSets, routes and policies; and of each Ingress and Knative
// Ingress whose class is the controller's or has a [model.IngressState]. The objects of any
// adopted proxies count as ours too, whatever their class. The error wraps [model.ErrInvalidOptions].
func Statuses(set model.Set, options model.Options, adopted ...model.Proxy) (StatusSet, error) {
	e, err := engine.New(options, engine.Scope{Statuses: true, Adopted: adopted})
	if err != nil {
		return StatusSet{}, err
	}
	e.Store(set)
	return StatusSet(e.Statuses()), nil
}

// Get returns the status of an object.
func (s StatusSet) Get(key model.Key) (model.Status, bool) {
	if status, ok := engine.Statuses(s).Get(key); ok {
		return status.DeepCopy(), true
	}
	return model.Status{}, false
}

// All returns every status, in the order of [model.Key.Compare].
func (s StatusSet) All() []model.Status {
	var all []model.Status
	for _, status := range engine.Statuses(s).All() {
		all = append(all, status.DeepCopy())
	}
	slices.SortFunc(all, func(a, b model.Status) int { return a.Object.Compare(b.Object) })
	return all
}

// Changes returns the keys whose status is new, different or gone since an earlier set, in the
// order of [model.Key.Compare]. For two sets of one cache it takes time in proportion to those.
func (s StatusSet) Changes(since StatusSet) []model.Key {
	var keys []model.Key
	for change := range trie.Diff(engine.Statuses(since), engine.Statuses(s)) {
		if !reflect.DeepEqual(change.Old, change.New) {
			keys = append(keys, *change.Key)
		}
	}
	slices.SortFunc(keys, model.Key.Compare)
	return keys
}
