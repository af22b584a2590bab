package wire

import (
	"encoding/hex"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"
)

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
	r := &Resource{typeURL: typeURL, name: name}
	r.content = e.assemble(e.marshal(message), children, e.gather(children))
	if len(children) > 0 {
		r.joined = sync.OnceValue(func() string {
			var b strings.Builder
			b.Grow(r.content.size)
			r.content.writeTo(&b)
			return b.String()
		})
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
