package yamlfile

import (
	"cmp"
	"encoding/json"
	"reflect"

	"google.golang.org/protobuf/proto"
	"gopkg.in/yaml.v3"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/model"
)

// RepeatedMessage is about a field that a mapping has twice.
const RepeatedMessage = "is written more than once"

// Decoder fills Go values from nodes. Unlike a library's, it goes on after a bad
// field, and knows that field's path. Its messages never quote a value.
type Decoder struct {
	// Tag is the struct tag that names fields.
	Tag string
	// unquotedText lets a number or boolean stand where a string belongs.
	unquotedText bool
	// Partial says that a struct has only those fields that are of interest.
	Partial bool

	// Unread lists the fields that were left out. It is incomplete once Usage is past a limit.
	Unread []model.UnreadField
	Usage

	path []step
}

// step leads to a field by its name or, if isItem, to a list's item.
type step struct {
	name   string
	index  int
	isItem bool
}

func (d *Decoder) enter(s step) { d.path = append(d.path, s) }
func (d *Decoder) leave()       { d.path = d.path[:len(d.path)-1] }

// report records that the value at the current path is left out.
func (d *Decoder) report(message string) {
	if d.Check() != nil {
		return
	}
	var field string
	for _, s := range d.path {
		if s.isItem {
			field = check.Item(field, s.index)
		} else {
			field = check.Path(field, s.name)
		}
	}
	d.Unread = append(d.Unread, model.UnreadField{Field: field, Message: message})
	d.AddProblem(field, message)
}

// Decode fills the zero value that into points to.
func (d *Decoder) Decode(node *yaml.Node, into any) { d.decode(node, reflect.ValueOf(into).Elem()) }

// decode sets out, which is zero. If the node as a whole does not fit, it reports
// that, leaves out zero and returns false.
func (d *Decoder) decode(node *yaml.Node, out reflect.Value) bool {
	var err error
	switch t := out.Type(); {
	case t.Kind() == reflect.Pointer:
		target := reflect.New(t.Elem())
		if !d.decode(node, target.Elem()) {
			return false
		}
		out.Set(target)
	case t == reflect.TypeFor[json.RawMessage]():
		err = d.decodeFreeForm(node, out)
	case t.Kind() == reflect.Struct:
		err = d.decodeStruct(node, out)
	case t.Kind() == reflect.Map:
		err = d.decodeMap(node, out)
	case t.Kind() == reflect.Slice && t.Elem().Kind() != reflect.Uint8:
		err = d.decodeList(node, out)
	default:
		err = d.decodeScalar(node, out)
	}
	if err != nil {
		out.SetZero()
		d.report(err.Error())
	}
	return err == nil
}

func (d *Decoder) decodeStruct(node *yaml.Node, out reflect.Value) error {
	table := fieldTableOf(out.Type(), d.Tag)
	if table.isProto {
		return d.decodeProto(node, out.Addr().Interface().(proto.Message))
	}
	if table.decodesItself {
		return decodeOpaque(node, out)
	}
	return d.eachField(node, func(key, value *yaml.Node) {
		switch index, known := table.indexes[key.Value]; {
		case known && !IsNull(value):
			d.decode(value, out.FieldByIndex(index))
		case !known && !d.Partial && d.Check() == nil:
			d.report(check.UnknownField(key.Value, table.names))
		}
	})
}

func (d *Decoder) decodeMap(node *yaml.Node, out reflect.Value) error {
	out.Set(reflect.MakeMapWithSize(out.Type(), len(node.Content)/2))
	mapKey, mapValue := reflect.New(out.Type().Key()).Elem(), reflect.New(out.Type().Elem()).Elem()
	return d.eachField(node, func(key, value *yaml.Node) {
		mapValue.SetZero()
		// A key has no type of its own: JSON must quote a number, and YAML need not.
		untyped := yaml.Node{Kind: yaml.ScalarNode, Tag: stringTag, Value: key.Value}
		if mapKey.Kind() != reflect.String {
			untyped.Tag = intTag
		}
		if !IsNull(value) && d.decode(&untyped, mapKey) && d.decode(value, mapValue) {
			out.SetMapIndex(mapKey, mapValue)
		}
	})
}

// eachField visits, at its own path, each field that a mapping has exactly once.
func (d *Decoder) eachField(node *yaml.Node, visit func(key, value *yaml.Node)) error {
	if node.Kind != yaml.MappingNode {
		return mismatch("a mapping", node)
	}
	unreported := repeatedNames(node)
	for key, value := range fieldsOf(node) {
		d.enter(step{name: cmp.Or(key.Value, "?")})
		switch first, repeated := unreported[key.Value]; {
		case key.Value == "": // also a key that is a mapping, as {{ x }} has
			d.report("has no name; if this is a template, render it first")
		case !repeated:
			visit(key, value)
		case first:
			d.report(RepeatedMessage)
			unreported[key.Value] = false
		}
		d.leave()
	}
	return nil
}

// repeatedNames returns the names that a mapping has more than once, or nil.
func repeatedNames(mapping *yaml.Node) map[string]bool {
	var repeated map[string]bool
	seen := map[string]bool{}
	for key := range fieldsOf(mapping) {
		if seen[key.Value] {
			if repeated == nil {
				repeated = map[string]bool{}
			}
			repeated[key.Value] = true
		}
		seen[key.Value] = true
	}
	return repeated
}

func (d *Decoder) decodeList(node *yaml.Node, out reflect.Value) error {
	if node.Kind != yaml.SequenceNode {
		return mismatch("a list", node)
	}
	out.Set(reflect.MakeSlice(out.Type(), len(node.Content), len(node.Content)))
	for i, item := range node.Content {
		d.enter(step{index: i, isItem: true})
		if IsNull(item) { // its zero value would be, say, a match for every request
			d.report("is empty; fill it in or remove it")
		} else {
			d.decode(item, out.Index(i))
		}
		d.leave()
	}
	return nil
}
