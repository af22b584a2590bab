package kind

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/xdskit/xdskit/internal/check"
)

// DecodeProto is [Decode] for an empty message, in the JSON that Istio reads: protobuf's,
// but with durations such as "500ms". The error lists the faults.
func DecodeProto(encoded json.RawMessage, into proto.Message) error {
	if len(encoded) == 0 || protojson.Unmarshal(encoded, into) == nil {
		return nil
	}
	proto.Reset(into)
	return decodeMessage(encoded, into.ProtoReflect())
}

func decodeMessage(encoded json.RawMessage, into protoreflect.Message) error {
	var written map[string]json.RawMessage
	if json.Unmarshal(encoded, &written) != nil {
		return errors.New("must be a mapping")
	}
	var faults check.Faults
	fields := into.Descriptor().Fields()
	for _, name := range slices.Sorted(maps.Keys(written)) {
		switch field := cmp.Or(fields.ByJSONName(name), fields.ByTextName(name)); {
		case field == nil:
			faults.Require(false, name, check.UnknownField(name, jsonNames(fields)))
		case isNull(written[name]):
		case rival(into, field) != nil:
			faults.Require(false, name, "cannot be combined with "+rival(into, field).JSONName())
		default:
			faults.Add(name, decodeField(written[name], into, field))
		}
	}
	return faults.Err()
}

func isNull(encoded json.RawMessage) bool { return string(encoded) == "null" }

func jsonNames(fields protoreflect.FieldDescriptors) []string {
	names := make([]string, fields.Len())
	for i := range names {
		names[i] = fields.Get(i).JSONName()
	}
	slices.Sort(names)
	return names
}

// rival returns the field that is set already in place of one, if any.
func rival(message protoreflect.Message, field protoreflect.FieldDescriptor) protoreflect.FieldDescriptor {
	if message.Has(field) { // under its other spelling
		return field
	}
	if oneof := field.ContainingOneof(); oneof != nil {
		return message.WhichOneof(oneof)
	}
	return nil
}

func decodeField(encoded json.RawMessage, into protoreflect.Message, field protoreflect.FieldDescriptor) error {
	switch {
	case field.IsMap():
		return decodeMap(encoded, into, field)
	case field.IsList():
		return decodeList(encoded, into, field)
	case hasFields(field):
		return decodeMessage(encoded, into.Mutable(field).Message())
	}
	return mergeLeaf(encoded, "%s", into, field)
}

// decodeList keeps the place of an item that cannot be read.
func decodeList(encoded json.RawMessage, into protoreflect.Message, field protoreflect.FieldDescriptor) error {
	var items []json.RawMessage
	if json.Unmarshal(encoded, &items) != nil {
		return errors.New("must be a list")
	}
	var faults check.Faults
	list := into.Mutable(field).List()
	for i, item := range items {
		var err error
		switch {
		case isNull(item): // its zero value would be, say, a match for every request
			err = errors.New("is empty; fill it in or remove it")
		case hasFields(field):
			err = decodeMessage(item, list.AppendMutable().Message())
		default:
			err = mergeLeaf(item, "[%s]", into, field)
		}
		if faults.AddItem("", i, err); list.Len() == i {
			list.Append(list.NewElement())
		}
	}
	return faults.Err()
}

func decodeMap(encoded json.RawMessage, into protoreflect.Message, field protoreflect.FieldDescriptor) error {
	var entries map[string]json.RawMessage
	if json.Unmarshal(encoded, &entries) != nil {
		return errors.New("must be a mapping")
	}
	var faults check.Faults
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if hasFields(field.MapValue()) {
			faults.Add(key, decodeMessage(entries[key], into.Mutable(field).Map().Mutable(protoreflect.ValueOfString(key).MapKey()).Message()))
		} else {
			entry, _ := json.Marshal(map[string]json.RawMessage{key: entries[key]}) // of JSON that has just been parsed
			faults.Add(key, mergeLeaf(entry, "%s", into, field))
		}
	}
	return faults.Err()
}

// hasFields is false for scalars, and for the messages that are written as one.
func hasFields(field protoreflect.FieldDescriptor) bool {
	return field.Message() != nil && field.Message().FullName().Parent() != "google.protobuf"
}

// mergeLeaf adds a scalar to a message. Frame makes of it the JSON of the whole field.
func mergeLeaf(encoded json.RawMessage, frame string, into protoreflect.Message, field protoreflect.FieldDescriptor) error {
	if field.Message() != nil && field.Message().Name() == "Duration" {
		var text string
		_ = json.Unmarshal(encoded, &text) // any other value is no duration either
		duration, err := time.ParseDuration(text)
		if err != nil {
			return errors.New("must be a duration with a unit, such as 30s or 500ms")
		}
		encoded, _ = protojson.Marshal(durationpb.New(duration)) // every Go duration is in range
	}
	alone := into.New().Interface()
	if protojson.Unmarshal(fmt.Appendf(nil, `{%q:`+frame+`}`, field.JSONName(), encoded), alone) != nil {
		return fmt.Errorf("must be %s", describe(field))
	}
	proto.Merge(into.Interface(), alone)
	return nil
}

func describe(field protoreflect.FieldDescriptor) string {
	switch field.Kind() {
	case protoreflect.MessageKind:
		if value := field.Message().Fields().ByName("value"); value != nil { // a wrapper, or a map's entry
			return describe(value)
		}
		return "a mapping"
	case protoreflect.EnumKind:
		names := make([]string, field.Enum().Values().Len())
		for i := range names {
			names[i] = string(field.Enum().Values().Get(i).Name())
		}
		return "one of " + strings.Join(names, ", ")
	case protoreflect.StringKind:
		return "a string; quote a number or a boolean"
	case protoreflect.BytesKind:
		return "a string in base64"
	case protoreflect.BoolKind:
		return "true or false"
	case protoreflect.DoubleKind, protoreflect.FloatKind:
		return "a number"
	}
	return "a whole number that fits the type " + field.Kind().String()
}
