package wire

import (
	"encoding/hex"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

const nameField = 1

// Resource is an encoded xDS resource. It is immutable and safe for concurrent use.
type Resource struct {
	typeURL string
	name    string
	content Part
	// joined is nil for a resource without children.
	joined func() string
}

// Resource encodes message, followed by children, as a whole resource.
func (e *Encoder) Resource(typeURL, name string, message proto.Message, children []*Part) *Resource {
	return e.resource(typeURL, name, e.marshal(message), children)
}

// Named returns the resource that has a name as its first field, and then rest.
func (e *Encoder) Named(typeURL, name string, rest *Part) *Resource {
	e.body = protowire.AppendString(protowire.AppendTag(e.body[:0], nameField, protowire.BytesType), name)
	return e.resource(typeURL, name, e.body, []*Part{rest})
}

func (e *Encoder) resource(typeURL, name string, own []byte, children []*Part) *Resource {
	r := &Resource{typeURL: typeURL, name: name, content: e.assemble(own, children, e.gather(children))}
	if len(r.content.children) > 0 {
		r.joined = sync.OnceValue(r.content.join)
	}
	return r
}

// TypeURL returns the resource's type.
func (r *Resource) TypeURL() string { return r.typeURL }

// Name returns the resource's name.
func (r *Resource) Name() string { return r.name }

// Digest returns the hash of the resource's content.
func (r *Resource) Digest() Digest { return r.content.digest }

// Version returns the digest as text.
func (r *Resource) Version() string { return hex.EncodeToString(r.content.digest[:]) }

// Encoded returns the resource's protobuf bytes, which are joined on first request.
func (r *Resource) Encoded() string {
	if r.joined != nil {
		return r.joined()
	}
	return r.content.own
}

// Equal reports whether two resources, either of which may be nil, hold the same bytes.
func (r *Resource) Equal(other *Resource) bool {
	if r == nil || other == nil {
		return r == other
	}
	return r.content.digest == other.content.digest
}
