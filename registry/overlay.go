package registry

import (
	"maps"
	"slices"

	"github.com/xdskit/xdskit/model"
)

// An overlay keeps joined equal to the input with the discovered services, at the cost of what changes in either.
type overlay struct {
	input, joined model.Set
	services      map[model.Key]*model.Service
	// hidden has the services whose keys the input has too.
	hidden    map[model.Key]bool
	fromFiles bool
}

func newOverlay() *overlay {
	return &overlay{services: map[model.Key]*model.Service{}, hidden: map[model.Key]bool{}}
}

// follow takes the next input, and returns the keys that changed.
func (o *overlay) follow(input model.Set) (changed []model.Key) {
	for key, located := range input.Changes(o.input) {
		changed = append(changed, key)
		o.fromFiles = o.fromFiles || located.Origin != nil && located.Origin.File != ""
	}
	previous := o.input
	o.input = input
	// No diff shows that an object has moved in its file, so files cost the number of services.
	if len(o.services) == 0 || o.fromFiles {
		o.joined = input
		o.refresh(slices.Collect(maps.Keys(o.services)))
	} else {
		o.refresh(slices.AppendSeq(slices.Clone(changed), input.Rewritten(previous)))
	}
	return changed
}

// apply takes changed services, with nil for those that are gone.
func (o *overlay) apply(changes map[model.Key]*model.Service) {
	for key, service := range changes {
		if o.services[key] = service; service == nil {
			delete(o.services, key)
		}
	}
	o.refresh(slices.Collect(maps.Keys(changes)))
}

func (o *overlay) refresh(keys []model.Key) {
	if len(keys) == 0 {
		return
	}
	var present []model.Object
	var absent []model.Key
	for _, key := range keys {
		given, isGiven := o.input.Get(key)
		service := o.services[key]
		if delete(o.hidden, key); isGiven && service != nil {
			o.hidden[key] = true
		}
		switch {
		case isGiven:
			present = append(present, given)
		case service != nil:
			present = append(present, model.Located{Object: service, ClusterID: key.ClusterID})
		default:
			absent = append(absent, key)
		}
	}
	o.joined, _ = o.joined.Without(absent...).With(present...) // each is from a set, or has a checked host
}

func (o *overlay) problems() (problems []model.Problem) {
	for key := range o.hidden {
		problems = append(problems, model.Problem{
			Object: key, Reason: model.Conflict, Effect: model.Ignored,
			Message: "a registry has this host too, and its instances are not used; rename one",
		})
	}
	return problems
}
