package engine

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"sync"

	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/internal/trie"
	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/model"
)

// Output is all that one proxy gets. It is immutable, safe for concurrent use,
// and holds nothing of the graph. Nil is empty. It is also translate.Result, so its fields stay unexported.
type Output struct {
	tables   map[string]*Table
	problems []model.Problem
	// set gives the problems their files and lines. It is empty without problems.
	set model.Set
}

func newOutput(tables map[string]*Table, problems []model.Problem, set model.Set) *Output {
	if len(problems) == 0 {
		return &Output{tables: tables}
	}
	return &Output{tables: tables, problems: problems, set: set}
}

// TypeURLs returns the types that have resources, in order.
func (o *Output) TypeURLs() []string {
	if o == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(o.tables))
}

// ChangedTypes yields, in no order, those whose tables another output does not share.
func (o *Output) ChangedTypes(since *Output) iter.Seq[string] {
	return func(yield func(string) bool) {
		now, before := cmp.Or(o, &noOutput).tables, cmp.Or(since, &noOutput).tables
		for typeURL, table := range now {
			if table != before[typeURL] && !yield(typeURL) {
				return
			}
		}
		for typeURL := range before {
			if now[typeURL] == nil && !yield(typeURL) {
				return
			}
		}
	}
}

var (
	noOutput    Output
	noResources Table
)

// Table returns the resources of one type.
func (o *Output) Table(typeURL string) *Table {
	if o == nil {
		return &noResources
	}
	return cmp.Or(o.tables[typeURL], &noResources)
}

// SameContent reports whether two outputs differ at most in the lines of their problems.
func (o *Output) SameContent(other *Output) bool {
	return o == other || slices.Equal(o.problems, other.problems) && maps.EqualFunc(o.tables, other.tables, func(a, b *Table) bool {
		for range a.Changes(b) {
			return false
		}
		return true
	})
}

// Problems returns a sorted copy of the problems, with their files and lines.
func (o *Output) Problems() []model.Problem {
	if o == nil {
		return nil
	}
	problems := slices.Clone(o.problems)
	for i := range problems {
		p := &problems[i]
		if object, _ := o.set.Get(p.Object); object.Origin != nil {
			p.File, p.Line = object.Origin.File, object.Origin.Line
			if object.Origin.FieldLine != nil && p.Field != "" {
				p.Line = object.Origin.FieldLine(p.Field)
			}
		}
	}
	slices.SortFunc(problems, model.Problem.Compare)
	return problems
}

// Table is the resources of one type. Outputs share it while those are unchanged.
type Table struct {
	byName trie.Map[string, *wire.Resource]
	sort   sync.Once
	sorted []*wire.Resource
}

// Get returns the resource with a name, or nil.
func (t *Table) Get(name string) *wire.Resource {
	resource, _ := t.byName.Get(name)
	return resource
}

// Sorted returns every resource, by name. The caller must not modify the slice.
func (t *Table) Sorted() []*wire.Resource {
	t.sort.Do(func() {
		t.sorted = make([]*wire.Resource, 0, t.byName.Len())
		for _, resource := range t.byName.All() {
			t.sorted = append(t.sorted, resource)
		}
		slices.SortFunc(t.sorted, func(a, b *wire.Resource) int { return cmp.Compare(a.Name(), b.Name()) })
	})
	return t.sorted
}

// Changes yields, in no order, each name whose content differs in an older table,
// with its resource here or nil. It skips all that the two share.
func (t *Table) Changes(since *Table) iter.Seq2[string, *wire.Resource] {
	return func(yield func(string, *wire.Resource) bool) {
		for change := range trie.Diff(since.byName, t.byName) {
			from, to := ptr.Deref(change.Old, nil), ptr.Deref(change.New, nil)
			if !from.Equal(to) && !yield(*change.Key, to) {
				return
			}
		}
	}
}

// Len returns the number of resources.
func (t *Table) Len() int { return t.byName.Len() }
