package engine

import (
	"cmp"

	"github.com/xdskit/xdskit/internal/trie"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// A draft is a proxy's output while the graph changes it.
type draft struct {
	byType map[string]*trie.Editor[string, *wire.Resource]
	// problems is nil once the proxy is no longer in use.
	problems []model.Problem
	edited   bool
	last     *Output
}

func (e *Engine) editDraft(proxy model.Proxy) *draft {
	d := e.drafts[proxy]
	if d == nil {
		d = &draft{byType: map[string]*trie.Editor[string, *wire.Resource]{}}
		e.drafts[proxy] = d
	}
	d.edited = true
	return d
}

func (e *Engine) discardIfUnused(proxy model.Proxy, d *draft) {
	if len(d.byType) == 0 && d.problems == nil {
		delete(e.drafts, proxy)
	}
}

// publish replaces a resource by another of its name. Either may be nil.
func (e *Engine) publish(proxy model.Proxy, from, to *wire.Resource) {
	if from.Equal(to) {
		return
	}
	d, typeURL := e.editDraft(proxy), cmp.Or(to, from).TypeURL()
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
		e.discardIfUnused(proxy, d)
	}
}

func (e *Engine) publishProblems(proxy model.Proxy, _, problems []model.Problem) {
	d := e.editDraft(proxy)
	d.problems = problems
	e.discardIfUnused(proxy, d)
}

// Output returns an acquired proxy's current output. It is the same value for as
// long as nothing in it can have changed.
func (e *Engine) Output(proxy model.Proxy) *Output {
	d := e.drafts[proxy]
	switch {
	case d.edited:
		d.last, d.edited = newOutput(d.snapshot(), d.problems, e.set), false
	case len(d.problems) > 0 && d.last.set != e.set: // their lines may have moved
		d.last = newOutput(d.last.tables, d.problems, e.set)
	}
	return d.last
}

func (d *draft) snapshot() map[string]*Table {
	tables := make(map[string]*Table, len(d.byType))
	for typeURL, editor := range d.byType {
		resources := editor.Map()
		if d.last != nil && d.last.Table(typeURL).byName == resources {
			tables[typeURL] = d.last.Table(typeURL)
		} else {
			tables[typeURL] = &Table{byName: resources}
		}
	}
	return tables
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
