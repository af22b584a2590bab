package kind

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	strictjson "sigs.k8s.io/json"

	"github.com/xdskit/xdskit/internal/api"
	"github.com/xdskit/xdskit/internal/check"
)

// Decode fills the empty struct that into points to from JSON. It leaves out the fields that are unknown
// or of the wrong type, and returns those as faults.
func Decode(encoded []byte, into any) (check.Faults, error) {
	holder, hasProto := into.(api.ProtoHolder)
	if !hasProto {
		return decodeStruct(encoded, into)
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(encoded, &fields); err != nil {
		return nil, err
	}
	spec := fields["spec"]
	delete(fields, "spec")
	rest, _ := json.Marshal(fields) // of JSON that has just been parsed
	faults, err := decodeStruct(rest, into)
	faults.Add("spec", DecodeProto(spec, holder.NewSpec()))
	return faults, err
}

func decodeStruct(encoded []byte, into any) (check.Faults, error) {
	if unknown, err := strictjson.UnmarshalStrict(encoded, into, strictjson.DisallowUnknownFields); err == nil && len(unknown) == 0 {
		return nil, nil
	}
	var faults check.Faults
	target := reflect.ValueOf(into).Elem()
	target.SetZero()
	pruned, err := json.Marshal(prune(encoded, target.Type(), "", &faults))
	if err != nil {
		return nil, err
	}
	faults = slices.DeleteFunc(faults, func(f check.Fault) bool { return strings.HasPrefix(f.Field+".", "status.") })
	return faults, json.Unmarshal(pruned, into)
}

// prune returns a value without its parts that do not fit a type. They become null,
// so that the items of a list keep their places.
func prune(value json.RawMessage, t reflect.Type, path string, faults *check.Faults) json.RawMessage {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	var fields map[string]json.RawMessage
	var items []json.RawMessage
	custom := reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
	switch {
	case !custom && t.Kind() == reflect.Struct && json.Unmarshal(value, &fields) == nil:
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if fieldType := fieldNamed(t, name); fieldType != nil {
				fields[name] = prune(fields[name], fieldType, check.Path(path, name), faults)
			} else {
				faults.Require(false, check.Path(path, name), "is not a known field")
				delete(fields, name)
			}
		}
		value, _ = json.Marshal(fields) // of JSON that has just been parsed
	case !custom && t.Kind() == reflect.Slice && json.Unmarshal(value, &items) == nil:
		for i := range items {
			items[i] = prune(items[i], t.Elem(), check.Item(path, i), faults)
		}
		value, _ = json.Marshal(items)
	case json.Unmarshal(value, reflect.New(t).Interface()) != nil:
		faults.Require(false, path, "has the wrong type, or is out of range, for a field of type "+t.Kind().String())
		return json.RawMessage("null")
	}
	return value
}

func fieldNamed(t reflect.Type, name string) reflect.Type {
	for field := range t.Fields() {
		tagged, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous && tagged == "" && field.Type.Kind() == reflect.Struct {
			if inlined := fieldNamed(field.Type, name); inlined != nil {
				return inlined
			}
		} else if tagged == name || tagged == "" && strings.EqualFold(field.Name, name) {
			return field.Type
		}
	}
	return nil
}
