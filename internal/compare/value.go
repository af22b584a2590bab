package compare

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"slices"
	"strings"
)

type shape int

const (
	// literal is a number, a boolean or null.
	literal shape = iota
	text
	object
	list
)

// value is JSON with its fields in order. A nil one is absent, and may be read.
type value struct {
	shape shape
	// key is the name of the field that has this value, or its list.
	key      string
	scalar   string
	children []*value
	// hidden is a digest of what redaction took out here. It is compared, and never shown.
	hidden string
	// embedded is the object that a text holds as JSON, if part of that is hidden.
	embedded *value
	// sum holds the digest, once it is asked for.
	sum string
}

func parse(encoded []byte) (*value, error) {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	return parseNext(decoder, "")
}

func parseNext(decoder *json.Decoder, key string) (*value, error) {
	token, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	v := &value{key: key, shape: list}
	switch token := token.(type) {
	case json.Delim:
		if token == '{' {
			v.shape = object
		}
	case string:
		return &value{key: key, shape: text, scalar: token}, nil
	case nil:
		return &value{key: key, scalar: "null"}, nil
	default:
		return &value{key: key, scalar: fmt.Sprint(token)}, nil
	}
	for decoder.More() {
		if v.shape == object {
			name, err := decoder.Token()
			if err != nil {
				return nil, err
			}
			key = fmt.Sprint(name)
		}
		child, err := parseNext(decoder, key)
		if err != nil {
			return nil, err
		}
		v.children = append(v.children, child)
	}
	_, err = decoder.Token() // the closing bracket
	return v, err
}

// parseRedacted returns what is shown, marked wherever the unredacted form has more.
func parseRedacted(shown, unredacted []byte) (*value, error) {
	v, err := parse(shown)
	if err != nil || bytes.Equal(shown, unredacted) {
		return v, err
	}
	whole, err := parse(unredacted)
	if err != nil {
		return nil, err
	}
	v.markHidden(whole)
	return v, nil
}

func (v *value) markHidden(whole *value) {
	if v.shape != whole.shape || v.scalar != whole.scalar || v.shape == list && len(v.children) != len(whole.children) {
		v.hidden = whole.digest()
		if shown, all := v.embeddedObject(), whole.embeddedObject(); shown != nil && all != nil {
			shown.markHidden(all)
			v.embedded = shown
		}
		return
	}
	for i, child := range whole.children {
		if v.shape == list {
			v.children[i].markHidden(child)
		} else if shown := v.get(child.key); shown != nil {
			shown.markHidden(child)
		} else {
			v.hidden += child.digest()
		}
	}
}

// embeddedObject reads a text as JSON, which a plugin's configuration is. It is nil for any other.
func (v *value) embeddedObject() *value {
	if v.embedded != nil || !strings.HasPrefix(v.scalar, "{") || !json.Valid([]byte(v.scalar)) {
		return v.embedded
	}
	parsed, _ := parse([]byte(v.scalar)) // it is valid
	return parsed
}

// get follows a path of field names.
func (v *value) get(path ...string) *value {
	for _, key := range path {
		if v == nil || v.shape != object {
			return nil
		}
		i := slices.IndexFunc(v.children, func(child *value) bool { return child.key == key })
		if i < 0 {
			return nil
		}
		v = v.children[i]
	}
	return v
}

func (v *value) scalarAt(path ...string) string {
	if found := v.get(path...); found != nil {
		return found.scalar
	}
	return ""
}

// elements returns a list's items or an object's fields.
func (v *value) elements() []*value {
	if v == nil {
		return nil
	}
	return v.children
}

// without returns an object less some fields.
func (v *value) without(keys ...string) *value {
	kept := slices.DeleteFunc(slices.Clone(v.children), func(child *value) bool { return slices.Contains(keys, child.key) })
	return &value{shape: v.shape, key: v.key, children: kept, hidden: v.hidden}
}

// digest is equal for equal values, their hidden parts included.
func (v *value) digest() string {
	if v == nil {
		return ""
	}
	if v.sum == "" {
		content := fmt.Appendf(nil, "%d%q%q%q", v.shape, v.key, v.scalar, v.hidden)
		for _, child := range v.children {
			content = append(content, child.digest()...)
		}
		sum := sha256.Sum256(content)
		v.sum = string(sum[:])
	}
	return v.sum
}

// label is what people call a resource or an item of a list. It is empty if there is no such thing.
func (v *value) label() string {
	if socket := v.get("endpoint", "address", "socket_address"); socket != nil {
		return net.JoinHostPort(socket.scalarAt("address"), socket.scalarAt("port_value"))
	}
	if locality := v.get("locality"); locality != nil {
		return strings.TrimRight(locality.scalarAt("region")+"/"+locality.scalarAt("zone")+"/"+locality.scalarAt("sub_zone"), "/")
	}
	return cmp.Or(v.scalarAt("name"), v.scalarAt("cluster_name"), v.scalarAt("header", "key"), v.scalarAt("host"))
}
