package yamlfile

import (
	"encoding"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// fieldTable says how a struct is written.
type fieldTable struct {
	// indexes are for [reflect.Value.FieldByIndex], by written name.
	indexes map[string][]int
	// names are the keys of indexes, sorted.
	names         []string
	decodesItself bool
	isProto       bool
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
		isProto:       pointer.Implements(reflect.TypeFor[protoreflect.ProtoMessage]()),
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
