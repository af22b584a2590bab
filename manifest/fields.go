package manifest

import (
	"encoding"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// fieldTable says how a struct is written.
type fieldTable struct {
	// indexes are for [reflect.Value.FieldByIndex], by written name.
	indexes map[string][]int
	// names are the keys of indexes, sorted.
	names         []string
	decodesItself bool
}

type fieldTableKey struct {
	structType reflect.Type
	tag        string
}

// fieldTables only saves work: a table depends on nothing but its key.
var fieldTables sync.Map

func fieldTableOf(structType reflect.Type, tag string) *fieldTable {
	key := fieldTableKey{structType, tag}
	if table, ok := fieldTables.Load(key); ok {
		return table.(*fieldTable)
	}
	pointer := reflect.PointerTo(structType)
	table := &fieldTable{
		indexes:       map[string][]int{},
		decodesItself: pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()),
	}
	table.addFields(structType, tag, nil)
	table.names = slices.Sorted(maps.Keys(table.indexes))
	fieldTables.Store(key, table)
	return table
}

func (t *fieldTable) addFields(structType reflect.Type, tag string, parent []int) {
	for field := range structType.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get(tag), ",")
		index := slices.Concat(parent, field.Index)
		switch {
		case name == "" && field.Anonymous && field.Type.Kind() == reflect.Struct:
			t.addFields(field.Type, tag, index)
		case name != "" && name != "-":
			t.indexes[name] = index
		}
	}
}

// unknownMessage suggests the name that a slip is nearest to, or else lists them all.
func (t *fieldTable) unknownMessage(written string) string {
	nearest, limit := "", min(len(written)/3+1, 3)
	for _, name := range t.names {
		if max(len(name)-len(written), len(written)-len(name)) > limit {
			continue
		}
		if distance := editDistance(strings.ToLower(written), strings.ToLower(name)); distance <= limit {
			nearest, limit = name, distance-1
		}
	}
	if nearest != "" {
		return "is not a known field; did you mean " + nearest + "?"
	}
	return "is not a known field; those here are " + strings.Join(t.names, ", ")
}

// editDistance counts the bytes to add, remove or replace to turn a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
