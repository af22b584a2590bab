package wire

import (
	"encoding/hex"
	"sync"
)

// Resource is an encoded xDS resource. Once its [Queue] has filled it, it is
// immutable and safe for concurrent use.
type Resource struct {
	typeURL string
	name    string
	content Part
	join    sync.Once
	joined  string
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
	if len(r.content.children) == 0 {
		return r.content.own
	}
	r.join.Do(func() { r.joined = r.content.join() })
	return r.joined
}

// Equal reports whether two resources, either of which may be nil, hold the same bytes.
func (r *Resource) Equal(other *Resource) bool {
	if r == nil || other == nil {
		return r == other
	}
	return r.content.digest == other.content.digest
}
