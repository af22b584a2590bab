package yamlfile

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"reflect"
	"strings"
	"time"

	"gopkg.in/yaml.v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

var errOtherForm = errors.New("does not have the form that this field needs")

func (d *Decoder) decodeScalar(node *yaml.Node, out reflect.Value) error {
	switch {
	case out.Kind() == reflect.String:
		return d.decodeString(node, out)
	case out.Kind() == reflect.Slice:
		return decodeBase64(node, out)
	case out.Type() == reflect.TypeFor[time.Duration]():
		duration, err := time.ParseDuration(node.Value)
		if err != nil {
			return errors.New("must be a duration with a unit, such as 30s or 1h30m")
		}
		out.SetInt(int64(duration))
	case out.CanInt(), out.CanUint():
		return decodeInteger(node, out)
	case out.CanFloat():
		value, ok := floatOf(node)
		if !ok {
			return mismatch("a number", node)
		}
		out.SetFloat(value)
	case out.Kind() == reflect.Bool:
		value, ok := boolOf(node)
		if !ok {
			return mismatch("true or false", node)
		}
		out.SetBool(value)
	default:
		return errOtherForm
	}
	return nil
}

func (d *Decoder) decodeString(node *yaml.Node, out reflect.Value) error {
	unquoted := isNumber(node) || node.Tag == boolTag
	switch {
	case isText(node), unquoted && d.unquotedText:
		out.SetString(node.Value)
		return nil
	case unquoted:
		return fmt.Errorf("%w; quote it", mismatch("a string", node))
	}
	return mismatch("a string", node)
}

func decodeBase64(node *yaml.Node, out reflect.Value) error {
	if !isText(node) && node.Tag != binaryTag {
		return mismatch("a string in base64", node)
	}
	data, err := base64.StdEncoding.DecodeString(node.Value)
	if err != nil {
		return errors.New("must be base64; encode it, or move it to stringData")
	}
	out.SetBytes(data)
	return nil
}

func decodeInteger(node *yaml.Node, out reflect.Value) error {
	value, whole := intOf(node)
	unusedBits := 64 - out.Type().Bits()
	switch {
	case !isNumber(node):
		return mismatch("a whole number", node)
	case out.CanInt() && whole && !out.OverflowInt(value):
		out.SetInt(value)
	case out.CanInt():
		highest := int64(1<<63-1) >> unusedBits
		return fmt.Errorf("must be a whole number from %d to %d", -highest-1, highest)
	case whole && value >= 0 && !out.OverflowUint(uint64(value)):
		out.SetUint(uint64(value))
	default:
		return fmt.Errorf("must be a whole number from 0 to %d", uint64(1<<64-1)>>unusedBits)
	}
	return nil
}

// decodeOpaque sets a struct that is not written as its fields.
func decodeOpaque(node *yaml.Node, out reflect.Value) error {
	switch target := out.Addr().Interface().(type) {
	case *intstr.IntOrString:
		if isText(node) {
			*target = intstr.FromString(node.Value)
			return nil
		}
		if !isNumber(node) {
			return mismatch("a number or a name", node)
		}
		return decodeInteger(node, reflect.ValueOf(&target.IntVal).Elem())
	case *metav1.Time:
		parsed, err := time.Parse(time.RFC3339, node.Value)
		if err != nil {
			return errors.New("must be a time such as 2026-01-31T09:00:00Z")
		}
		target.Time = parsed.UTC()
	case *netip.Addr:
		if !isText(node) || target.UnmarshalText([]byte(node.Value)) != nil {
			return errors.New("must be an IP address")
		}
	case *netip.Prefix:
		if !isText(node) || target.UnmarshalText([]byte(node.Value)) != nil {
			return errors.New("must be an IP address with a prefix length, such as 10.1.0.0/16")
		}
	default:
		text, err := json.Marshal(unstructuredOf(node))
		if err != nil || json.Unmarshal(text, target) != nil {
			return errOtherForm
		}
	}
	return nil
}

// mismatch says what a node should have been, and what sort of thing it is.
func mismatch(want string, node *yaml.Node) error {
	got := "a value with a YAML tag"
	switch {
	case node.Kind == yaml.MappingNode:
		got = "a mapping"
	case node.Kind == yaml.SequenceNode:
		got = "a list"
	case node.Tag == boolTag:
		got = "a boolean"
	case isNumber(node):
		got = "a number"
	case isText(node) && strings.Contains(node.Value, ":\u00a0"):
		got = "a string; replace the no-break space (U+00A0) after the colon"
	case isText(node):
		got = "a string"
	}
	return fmt.Errorf("must be %s, not %s", want, got)
}
