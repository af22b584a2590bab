package main

import (
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

const (
	base = `package base
type Name string`

	shop = `package shop
import "m/base"
const Limit = 5
type Item struct { Name base.Name; count int }
func (*Item) Rename(to string) error
type Sealed interface { Get() Item; seal() }
type Open interface { Get() Item }
type List[T any] struct { items []T }
func (List[T]) First() T
func Find[T any](List[T]) T {}
func New() Item`
)

// compile takes each package's path, and then its source.
func compile(t *testing.T, pathsAndSources ...string) (public []*types.Package) {
	known := importer{}
	for i := 0; i < len(pathsAndSources); i += 2 {
		pkg, err := typeCheck(txtar.File{Name: pathsAndSources[i], Data: []byte(pathsAndSources[i+1])}, known)
		if err != nil {
			t.Fatal(err)
		}
		if known[pkg.Path()] = pkg; !isInternal(pkg.Path()) {
			public = append(public, pkg)
		}
	}
	return public
}

func TestChanges(t *testing.T) {
	record, err := recordOf(compile(t, "m/base", base, "m/shop", shop))
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct{ from, to, added, broken string }{
		"an unexported field":     {from: "count int", to: "size uint"},
		"a new function":          {from: "func New", to: "func Old()\nfunc New", added: "Old: added"},
		"a new field":             {from: "count int", to: "Count int", added: "Item.Count: added"},
		"a sealed one's method":   {from: "seal()", to: "seal(); Put()", added: "Sealed.Put: added"},
		"a removed function":      {from: "func New() Item", broken: "New: removed"},
		"a renamed field":         {from: "Name", to: "Title", added: "Title: added", broken: "Item.Name: removed"},
		"a removed method":        {from: "func (List[T]) First() T", broken: "First: removed"},
		"another parameter":       {from: "to string", to: "to base.Name", broken: "Rename: changed"},
		"another value":           {from: "= 5", to: "= 6", broken: "Limit: value changed"},
		"an open one's method":    {from: "Item }", to: "Item; Put() }", broken: "Open.Put: added"},
		"a loss of comparability": {from: "count int", to: "count []int", broken: "old is comparable"},
		"a renamed type":          {from: "Name", to: "Title", added: "Title: added", broken: "undefined: base.Name"},
	} {
		edit := func(source string) string { return strings.ReplaceAll(source, c.from, c.to) }
		added, broken := compare(record, compile(t, "m/base", edit(base), "m/shop", edit(shop)))
		if !tells(added, c.added) || !tells(broken, c.broken) {
			t.Errorf("%s: added %q, and broke %q", name, added, broken)
		}
	}
	if _, broken := compare(record, compile(t, "m/base", base)); !tells(broken, "m/shop: removed") {
		t.Errorf("a removed package broke %q", broken)
	}
}

func tells(messages []string, want string) bool {
	return (len(messages) == 0) == (want == "") && strings.Contains(strings.Join(messages, "\n"), want)
}

func TestWhatWouldGoUncheckedIsNotRecorded(t *testing.T) {
	for _, source := range []string{
		`import "m/internal/base"; func New() base.Name`,
		`type item struct{}; func New() item`,
		`type item struct{ Name string }; type Item struct{ item }`,
	} {
		if _, err := recordOf(compile(t, "m/internal/base", base, "m/shop", "package shop; "+source)); err == nil {
			t.Errorf("%s is recorded", source)
		}
	}
}
