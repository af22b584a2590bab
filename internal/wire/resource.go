package wire

import (
	"encoding/hex"
	"sync"
	"unsafe"
	"weak"
)

// Resource is an encoded xDS resource. Once its [Queue] has filled it, it is
// immutable and safe for concurrent use.
type Resource struct {
	typeURL string
	name    string
	content Part
	// joined is held only for as long as a caller holds it. The classes of a mesh share
	// their parts, and would else each keep a copy of megabytes.
	joining sync.Mutex
	joined  weak.Pointer[byte]
}

// TypeURL returns the resource's type.
func (r *Resource) TypeURL() string { return r.typeURL }

// Name returns the resource's name.
func (r *Resource) Name() string { return r.name }

// Digest returns the hash of the resource's content.
func (r *Resource) Digest() Digest { return r.content.digest }

// Version returns the digest as text.
func (r *Resource) Version() string { return hex.EncodeToString(r.content.digest[:]) }

// Encoded returns the resource's protobuf bytes, which are joined on request.
func (r *Resource) Encoded() string {
	if len(r.content.children) == 0 {
		return r.content.own
	}
	r.joining.Lock()
	defer r.joining.Unlock()
	first := r.joined.Value()
	if first == nil {
		first = unsafe.StringData(r.content.join())
		r.joined = weak.Make(first)
	}
	return unsafe.String(first, r.content.size)
}

// Absent returns a resource with no content, which stands for the lack of one.
func Absent(typeURL, name string) *Resource { return &Resource{typeURL: typeURL, name: name} }

// IsAbsent reports whether a filled resource came from [Absent].
func (r *Resource) IsAbsent() bool { return r.content.digest == Digest{} }

// Equal reports whether two resources, either of which may be nil, hold the same bytes.
func (r *Resource) Equal(other *Resource) bool {
	if r == nil || other == nil {
		return r == other
	}
	return r.content.digest == other.content.digest
}
