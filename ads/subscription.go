package ads

import (
	"slices"
	"time"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/wire"
)

const wildcard = "*"

type nameSet map[string]struct{}

func (s nameSet) has(name string) bool {
	_, found := s[name]
	return found
}

func (s nameSet) add(name string) { s[name] = struct{}{} }

// A subscription is what one stream asks for and holds of one type. What it holds is
// a shared entry and a few exceptions, so a change costs a stream only its size.
type subscription struct {
	generator
	delta bool

	// opened is set by the first request.
	opened bool
	all    bool
	names  nameSet
	// named ends the old form of wildcard, which is a list that was always empty.
	named bool
	// resumed is the first request of a proxy that reconnects, until it has been
	// compared with an entry.
	resumed *request
	// owed says that a response is due even if it is empty, as Envoy's start-up awaits one.
	owed bool

	// base is the entry that the proxy holds, once the unsent names have gone out.
	base   *cache.Entry
	unsent nameSet
	// leftovers are the resources that the proxy holds and base lacks.
	leftovers map[string]*leftover

	// nonce is that of the response that awaits an answer, if one does.
	nonce   string
	sentAt  time.Time
	unacked nameSet
	// rejected are the names whose last form the proxy refused.
	rejected nameSet
	// retries are names that shared a refused response, and get one of their own.
	retries []string
	// retrying is set while the awaited response is such a one.
	retrying bool
	// earlier has the form in which the proxy still holds each rejected resource, or nil
	// where it has none. A response that must list everything lists that in its place.
	earlier map[string]*wire.Resource

	plugins pluginTrial

	// judged is the newest entry that the proxy has answered for, and accepted the newest
	// of which it refused nothing. Of acked it has also asked for all that it will.
	judged, accepted, acked *cache.Entry
}

// A leftover is a resource that outlives its entry, for the requests that still use it.
type leftover struct {
	// from is the last entry that had it, and nil if it was held before this stream.
	from *cache.Entry
	// resource is nil if its content is unknown.
	resource *wire.Resource
	// goneAt is the first revision that lacks it.
	goneAt cache.Revision
	// unusedSince is zero while a route may name it.
	unusedSince time.Time
	// inChains says, once it is known, whether a filter chain may call the cluster itself.
	inChains *bool
}

func newSubscription(typeURL string, delta bool) *subscription {
	return &subscription{
		generator: generatorFor(typeURL), delta: delta,
		names: nameSet{}, unsent: nameSet{}, unacked: nameSet{}, rejected: nameSet{},
		leftovers: map[string]*leftover{}, earlier: map[string]*wire.Resource{},
		plugins: pluginTrial{accepted: map[string]*wire.Resource{}},
	}
}

func (s *subscription) wants(name string) bool { return s.all || s.names.has(name) }

// update applies the names of a request.
func (s *subscription) update(r request) {
	first, wasAll := !s.opened, s.all
	s.opened, s.named = true, s.named || len(r.subscribe) > 0
	if s.delta {
		s.updateDelta(r, first)
	} else {
		s.updateWhole(r)
	}
	if s.all && !wasAll {
		s.owed = true
		for _, resource := range s.table(s.base).Sorted() {
			s.unsent.add(resource.Name())
		}
	}
	if first && (r.heldVersion != "" || len(r.heldVersions) > 0) {
		s.resumed = &r
	}
}

func (s *subscription) updateDelta(r request, first bool) {
	s.all = s.all || first && !s.named && !s.lingers
	for _, name := range r.unsubscribe {
		s.all = s.all && name != wildcard
		if s.all && s.names.has(name) { // the client cannot tell whether the wildcard covers it
			delete(s.names, name)
			s.unsent.add(name)
		} else {
			s.drop(name)
		}
	}
	for _, name := range r.subscribe {
		s.add(name) // even a repeated one, since the client may have forgotten it
	}
}

func (s *subscription) updateWhole(r request) {
	s.all = !s.named && !s.lingers
	listed := make(nameSet, len(r.subscribe))
	for _, name := range r.subscribe {
		if listed.add(name); !s.names.has(name) {
			s.add(name)
		}
	}
	for name := range s.names {
		if !listed.has(name) {
			s.drop(name)
		}
	}
}

func (s *subscription) add(name string) {
	if name == wildcard {
		s.all = true
		return
	}
	if resource := s.table(s.base).Get(name); resource != nil {
		name = resource.Name() // shared by all streams, unlike the request's copy
	}
	s.names.add(name)
	s.unsent.add(name)
}

func (s *subscription) drop(name string) {
	delete(s.names, name)
	if !s.all {
		delete(s.unsent, name)
		delete(s.leftovers, name)
		delete(s.unacked, name)
		delete(s.rejected, name)
		delete(s.earlier, name)
		delete(s.plugins.accepted, name)
	}
}

// advance makes entry the base, and notes what that leaves to send. If retain is
// set, what the entry lacks becomes a leftover in place of being removed.
func (s *subscription) advance(entry *cache.Entry, retain bool) {
	previous := s.base
	if s.base = entry; !s.opened || previous == entry {
		return
	}
	for name, resource := range s.table(entry).Changes(s.table(previous)) {
		switch kept := s.leftovers[name]; {
		case !s.wants(name):
		case resource == nil && retain:
			s.leftovers[name] = &leftover{from: previous, resource: s.table(previous).Get(name), goneAt: entry.Revision()}
		case kept == nil || !resource.Equal(kept.resource):
			delete(s.leftovers, name)
			s.unsent.add(name)
		default:
			delete(s.leftovers, name) // it is back, as the proxy has it
		}
	}
}

// find returns what the proxy should hold under a name, or nil.
func (s *subscription) find(name string) *wire.Resource {
	if kept := s.leftovers[name]; kept != nil {
		return kept.resource
	}
	return s.table(s.base).Get(name)
}

// holdings returns all that the proxy should hold, in no order.
func (s *subscription) holdings() []*wire.Resource {
	var resources []*wire.Resource
	if s.all {
		resources = append(resources, s.table(s.base).Sorted()...)
	} else {
		for name := range s.names {
			if resource := s.table(s.base).Get(name); resource != nil {
				resources = append(resources, resource)
			}
		}
	}
	for _, kept := range s.leftovers {
		if kept.resource != nil {
			resources = append(resources, kept.resource)
		}
	}
	resources = slices.DeleteFunc(resources, func(resource *wire.Resource) bool { return s.isSubstituted(resource.Name()) })
	for name, resource := range s.earlier {
		if resource != nil && s.isSubstituted(name) {
			resources = append(resources, resource)
		}
	}
	return resources
}

// isSubstituted is false for a rejected resource whose next form is on its way.
func (s *subscription) isSubstituted(name string) bool {
	_, known := s.earlier[name]
	return known && !s.unacked.has(name)
}
