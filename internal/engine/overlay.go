package engine

import (
	"cmp"

	"github.com/xdskit/xdskit/internal/trie"
	"github.com/xdskit/xdskit/internal/wire"
)

type resourceMap = trie.Map[string, *wire.Resource]

// An overlay lays a layer's resources of one type over those below. Most are the same as
// there, and with no others the class shares the table below as it is.
type overlay struct {
	own, below resourceMap
	// differing has the own resources that are not as below.
	differing map[string]*wire.Resource
	table     *Table
}

// update returns the table for the given state. Below may be nil, and always is for the lowest layer.
func (o *overlay) update(own resourceMap, below *Table, hasBelow bool) *Table {
	below = cmp.Or(below, &noResources)
	switch {
	case o.table != nil && own == o.own && below.byName == o.below:
		return o.table
	case !hasBelow:
		o.own, o.table = own, &Table{byName: own}
		return o.table
	case o.table == nil:
		o.below, o.differing = below.byName, map[string]*wire.Resource{}
	}
	compare := func(name string) {
		mine, has := own.Get(name)
		if theirs := below.Get(name); !has || mine.Equal(theirs) || mine.IsAbsent() && theirs == nil {
			delete(o.differing, name)
		} else {
			o.differing[name] = mine
		}
	}
	for change := range trie.Diff(o.own, own) {
		compare(*change.Key)
	}
	for change := range trie.Diff(o.below, below.byName) {
		compare(*change.Key)
	}
	o.own, o.below, o.table = own, below.byName, o.layOver(below)
	return o.table
}

func (o *overlay) layOver(below *Table) *Table {
	if len(o.differing) == 0 {
		return below
	}
	editor := below.byName.Edit()
	for name, resource := range o.differing {
		if resource.IsAbsent() {
			editor.Delete(name)
		} else {
			editor.Set(name, resource)
		}
	}
	return &Table{byName: editor.Map()}
}
