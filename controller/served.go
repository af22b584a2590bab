package controller

import (
	"cmp"
	"log/slog"
	"reflect"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

// served is the set that the cache gets: the watched objects that are ours, and their states.
type served struct {
	set    model.Set
	fronts *fronts
	owner  ownership
	logger *slog.Logger
}

func newServed(config Config) *served {
	f := newFronts(config)
	owner := ownership{controller: cmp.Or(config.Options.ControllerName, model.DefaultControllerName), fronts: f}
	return &served{fronts: f, owner: owner, logger: config.Logger}
}

// follow takes in the watcher's next set. It returns the Gateways whose addresses may have changed.
func (s *served) follow(watched model.Set) (readdressed []model.Key) {
	previous := s.owner.set
	s.owner.set = watched
	var changed, classes []model.Key
	regroup := false
	for key, after := range watched.Changes(previous) {
		changed = append(changed, key)
		before, _ := previous.Get(key)
		for _, owner := range s.fronts.replace(key, before.Object, after.Object) {
			if owner.GroupKind() == kind.Gateway {
				readdressed = append(readdressed, owner)
			} else {
				classes = append(classes, owner)
			}
		}
		switch key.GroupKind() {
		case kind.IngressClass:
			classes, regroup = append(classes, key), true
		case kind.GatewayClass:
			regroup = true
		}
	}
	for _, class := range classes {
		regroup = s.restateClass(class) || regroup
	}
	if regroup { // classes seldom change, so their members are not indexed
		s.owner.findDefaults()
		for key, located := range watched.All() {
			if _, has := s.set.Get(key); has != s.owner.serves(key, located.Object) {
				changed = append(changed, key)
			}
		}
	}
	s.copy(watched, changed)
	return readdressed
}

func (s *served) copy(watched model.Set, keys []model.Key) {
	var present []model.Object
	var absent []model.Key
	for _, key := range keys {
		if located, exists := watched.Get(key); exists && s.owner.serves(key, located.Object) {
			present = append(present, located)
		} else if _, has := s.set.Get(key); has {
			absent = append(absent, key)
		}
	}
	s.edit(present, absent)
}

// restateClass reports whether the class has become ours, or has ceased to be.
func (s *served) restateClass(class model.Key) bool {
	key := class.Sibling(kind.IngressState, "", class.Name)
	_, wasOurs := s.set.Get(key)
	isOurs := s.owner.ownsIngressClass(class)
	if isOurs {
		s.putState(key, new(s.fronts.ingressState(class)))
	} else {
		s.dropState(key)
	}
	return isOurs != wasOurs
}

// restate brings the state of a Gateway or Knative Ingress up to date with its rollout, which may be nil.
func (s *served) restate(key model.Key, r *rollout) {
	switch key.GroupKind() {
	case kind.Gateway:
		if state := key.Sibling(kind.GatewayState, key.Namespace, key.Name); r == nil {
			s.dropState(state)
		} else {
			s.putState(state, &model.GatewayState{
				Namespace: key.Namespace, Name: key.Name, Addresses: addressesOf(s.fronts.of(key)), Ready: r.done, Generation: r.generation,
			})
		}
	case kind.KnativeIngress:
		if state := key.Sibling(kind.KnativeState, key.Namespace, key.Name); r == nil || !r.done {
			s.dropState(state)
		} else {
			s.putState(state, &model.KnativeState{Namespace: key.Namespace, Name: key.Name, Generation: r.generation})
		}
	}
}

func (s *served) putState(key model.Key, state model.Object) {
	if before, _ := s.set.Get(key); !reflect.DeepEqual(before.Object, state) {
		s.edit([]model.Object{model.Located{Object: state, ClusterID: key.ClusterID}}, nil)
	}
}

func (s *served) dropState(key model.Key) {
	if _, has := s.set.Get(key); has {
		s.edit(nil, []model.Key{key})
	}
}

// edit leaves the set equal to what it was if given nothing.
func (s *served) edit(present []model.Object, absent []model.Key) {
	if len(present)+len(absent) == 0 {
		return
	}
	var err error
	if s.set, err = s.set.Without(absent...).With(present...); err != nil {
		s.logger.Error("objects were left out", "error", err)
	}
}
