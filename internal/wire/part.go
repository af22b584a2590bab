package wire

import (
	"crypto/sha256"
	"hash"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

// A small part is joined at once. Its parent is joined again after every edit, and
// copying one string is much faster than visiting several.
const maxFlatSize = 1024

// Digest is the first half of a SHA-256 sum.
type Digest [16]byte

// Part is a run of protobuf bytes: its own, then those of its children. Protobuf
// reads concatenated fields as one message, so a route configuration is encoded
// from its virtual hosts' parts without marshalling them again.
//
// A Part is immutable.
type Part struct {
	digest   Digest
	size     int
	own      string
	children []*Part
}

// Equal reports whether two parts, either of which may be nil, hold the same bytes.
func (p *Part) Equal(other *Part) bool {
	if p == nil || other == nil {
		return p == other
	}
	return p.digest == other.digest
}

func (p *Part) join() string {
	var b strings.Builder
	b.Grow(p.size)
	p.writeTo(&b)
	return b.String()
}

func (p *Part) writeTo(b *strings.Builder) {
	b.WriteString(p.own)
	for _, child := range p.children {
		child.writeTo(b)
	}
}

// Encoder makes parts and resources. It reuses its buffers, so it has one user
// at a time. The zero value is ready to use.
//
// Messages must hold only UTF-8 text, as validated ones do.
type Encoder struct {
	body, framed, digests []byte
	hasher                hash.Hash
}

// Field encodes message, followed by children, as the given field of its parent.
// The part keeps the children slice.
func (e *Encoder) Field(number protowire.Number, message proto.Message, children []*Part) *Part {
	body := e.marshal(message)
	childrenSize := e.gather(children)
	e.framed = protowire.AppendTag(e.framed[:0], number, protowire.BytesType)
	e.framed = protowire.AppendVarint(e.framed, uint64(len(body)+childrenSize))
	e.framed = append(e.framed, body...)
	part := e.assemble(e.framed, children, childrenSize)
	return &part
}

// Fields encodes the fields of a message, for another of its type to end in.
func (e *Encoder) Fields(message proto.Message) *Part {
	part := e.assemble(e.marshal(message), nil, e.gather(nil))
	return &part
}

// Sequence joins parts into one that many parents can share.
func (e *Encoder) Sequence(children []*Part) *Part {
	part := e.assemble(nil, children, e.gather(children))
	return &part
}

func (e *Encoder) marshal(message proto.Message) []byte {
	// On invalid UTF-8 the bytes are cut short, and Envoy rejects the resource.
	e.body, _ = proto.MarshalOptions{Deterministic: true}.MarshalAppend(e.body[:0], message)
	return e.body
}

// gather collects the children's digests for assemble, and returns their total size.
func (e *Encoder) gather(children []*Part) (size int) {
	e.digests = e.digests[:0]
	for _, child := range children {
		e.digests = append(e.digests, child.digest[:]...)
		size += child.size
	}
	return size
}

func (e *Encoder) assemble(own []byte, children []*Part, childrenSize int) Part {
	if e.hasher == nil {
		e.hasher = sha256.New()
	}
	e.hasher.Reset()
	e.hasher.Write(own)
	// The count tells where the own bytes end and the digests start.
	e.digests = protowire.AppendFixed32(e.digests, uint32(len(children)))
	e.hasher.Write(e.digests)
	e.digests = e.hasher.Sum(e.digests[:0])
	part := Part{digest: Digest(e.digests), size: len(own) + childrenSize}
	if part.size > maxFlatSize {
		part.own, part.children = string(own), children
		return part
	}
	var flat strings.Builder
	flat.Grow(part.size)
	flat.Write(own)
	for _, child := range children {
		flat.WriteString(child.own) // smaller still, so flat too
	}
	part.own = flat.String()
	return part
}
