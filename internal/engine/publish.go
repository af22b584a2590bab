package engine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/xdskit/xdskit/internal/trie"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// A draft is a layer's output while the graph changes it.
type draft struct {
	inUse  bool
	byType map[string]*trie.Editor[string, *wire.Resource]
	// problems are a top layer's.
	problems []model.Problem
	edited   bool

	// tables are the layer's own resources over those below, as of generation. That counts
	// the times they were made, and belowGeneration is what the layer below's was then.
	tables                      map[string]*Table
	generation, belowGeneration uint64
	overlays                    map[string]*overlay
	last                        *Output
}

func (e *Engine) editDraft(id layerID) *draft {
	d := e.drafts[id]
	if d == nil {
		d = &draft{byType: map[string]*trie.Editor[string, *wire.Resource]{}, overlays: map[string]*overlay{}}
		e.drafts[id] = d
	}
	d.edited = true
	return d
}

func (e *Engine) discardIfUnused(id layerID, d *draft) {
	if len(d.byType) == 0 && len(d.problems) == 0 && !d.inUse {
		delete(e.drafts, id)
	}
}

func (e *Engine) followLayer(id layerID, _, inUse bool) {
	d := e.editDraft(id)
	d.inUse = inUse
	e.discardIfUnused(id, d)
}

// publish replaces a resource by another of its name. Either may be nil.
func (e *Engine) publish(id layerID, from, to *wire.Resource) {
	if from.Equal(to) {
		return
	}
	d, typeURL := e.editDraft(id), cmp.Or(to, from).TypeURL()
	resources := d.byType[typeURL]
	if resources == nil {
		resources = new(trie.Editor[string, *wire.Resource])
		d.byType[typeURL] = resources
	}
	if to != nil {
		resources.Set(to.Name(), to)
		return
	}
	if resources.Delete(from.Name()); resources.Len() == 0 {
		delete(d.byType, typeURL)
		e.discardIfUnused(id, d)
	}
}

// A resourceList is some resources that one unit gives, by type and name.
type resourceList []*wire.Resource

func (l resourceList) Equal(other resourceList) bool {
	return slices.EqualFunc(l, other, func(x, y *wire.Resource) bool { return compareResources(x, y) == 0 && x.Equal(y) })
}

func compareResources(a, b *wire.Resource) int {
	return cmp.Or(cmp.Compare(a.TypeURL(), b.TypeURL()), cmp.Compare(a.Name(), b.Name()))
}

func (e *Engine) publishList(id layerID, from, to resourceList) {
	for _, resource := range from {
		if _, kept := slices.BinarySearchFunc(to, resource, compareResources); !kept {
			e.publish(id, resource, nil)
		}
	}
	for _, resource := range to {
		var previous *wire.Resource
		if at, existed := slices.BinarySearchFunc(from, resource, compareResources); existed {
			previous = from[at]
		}
		e.publish(id, previous, resource)
	}
}

func (e *Engine) publishProblems(id layerID, _, problems []model.Problem) {
	d := e.editDraft(id)
	d.problems = problems
	e.discardIfUnused(id, d)
}

// Output returns an acquired proxy's current output. It is the same value for as
// long as nothing in it can have changed, and for every proxy of its class.
func (e *Engine) Output(proxy model.Proxy) *Output {
	id := e.tops[proxy]
	d := e.drafts[id]
	// The lines of problems may have moved.
	if before := d.generation; e.snapshot(id).generation != before || len(d.problems) > 0 && d.last.set != e.set {
		d.last = newOutput(d.tables, d.problems, e.set)
	}
	return d.last
}

var noDraft draft

// snapshot brings a layer's tables up to date.
func (e *Engine) snapshot(id layerID) *draft {
	d, below := e.drafts[id], &noDraft
	if under := id.Value().under; under != (layerID{}) {
		below = e.snapshot(under)
	}
	if !d.edited && d.belowGeneration == below.generation {
		return d
	}
	tables := make(map[string]*Table, len(d.byType)+len(below.tables))
	maps.Copy(tables, below.tables)
	maps.DeleteFunc(d.overlays, func(typeURL string, _ *overlay) bool { return d.byType[typeURL] == nil })
	for typeURL, editor := range d.byType {
		if d.overlays[typeURL] == nil {
			d.overlays[typeURL] = &overlay{}
		}
		if tables[typeURL] = d.overlays[typeURL].update(editor.Map(), below.tables[typeURL], id.Value().under != layerID{}); tables[typeURL].Len() == 0 {
			delete(tables, typeURL)
		}
	}
	d.tables, d.edited = tables, false
	d.generation, d.belowGeneration = d.generation+1, below.generation
	return d
}

func (e *Engine) publishStatus(key model.Key, status *model.Status) {
	if status == nil {
		e.statuses.Delete(key)
	} else {
		e.statuses.Set(key, status)
	}
}

// Statuses is an immutable map of shared statuses.
type Statuses = trie.Map[model.Key, *model.Status]

// Statuses returns the current ones, if the engine's scope has them.
func (e *Engine) Statuses() Statuses { return e.statuses.Map() }
