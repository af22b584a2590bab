package wire

import (
	"crypto/sha256"
	"hash"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

// A small part is joined at once. Its parent is joined again after every edit, and
// copying one string is much faster than visiting several.
const maxFlatSize = 1024

const nameField = 1

// Encoder makes parts, which keep the slices of children that they are given. It
// reuses its buffers, so it has one user at a time. The zero value is ready to use.
//
// Messages must hold only UTF-8 text, as validated ones do.
type Encoder struct {
	body, framed, flat, digests []byte
	hasher                      hash.Hash
}

// Message encodes the fields of message, which may be nil, followed by children.
func (e *Encoder) Message(message proto.Message, children []*Part) Part {
	return e.assemble(e.marshal(message), children, e.gather(children))
}

// Field encodes the same as the given field of a parent.
func (e *Encoder) Field(number protowire.Number, message proto.Message, children []*Part) Part {
	body := e.marshal(message)
	childrenSize := e.gather(children)
	e.framed = protowire.AppendTag(e.framed[:0], number, protowire.BytesType)
	e.framed = protowire.AppendVarint(e.framed, uint64(len(body)+childrenSize))
	e.framed = append(e.framed, body...)
	return e.assemble(e.framed, children, childrenSize)
}

// Named encodes a message that has a name as its first field, and then rest.
func (e *Encoder) Named(name string, rest *Part) Part {
	e.body = protowire.AppendString(protowire.AppendTag(e.body[:0], nameField, protowire.BytesType), name)
	children := []*Part{rest}
	return e.assemble(e.body, children, e.gather(children))
}

// Sequence joins parts into one that many parents can share. A parent's digest is the
// same as if they were its own children, so equal bytes have equal digests.
func (e *Encoder) Sequence(children []*Part) Part {
	size := e.gather(children)
	members := string(e.digests)
	part := e.assemble(nil, children, size)
	part.members = members
	return part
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
		if child.members != "" {
			e.digests = append(e.digests, child.members...)
		} else {
			e.digests = append(e.digests, child.digest[:]...)
		}
		size += child.size
	}
	return size
}

func (e *Encoder) assemble(own []byte, children []*Part, childrenSize int) Part {
	part := Part{size: len(own) + childrenSize}
	if part.size <= maxFlatSize {
		e.flat = append(e.flat[:0], own...)
		for _, child := range children {
			e.flat = append(e.flat, child.own...) // smaller still, so flat too
		}
		own, children, e.digests = e.flat, nil, e.digests[:0]
	}
	if e.hasher == nil {
		e.hasher = sha256.New()
	}
	e.hasher.Reset()
	e.hasher.Write(own)
	// The length tells where the own bytes end and the digests start.
	e.digests = protowire.AppendFixed64(e.digests, uint64(len(own)))
	e.hasher.Write(e.digests)
	e.digests = e.hasher.Sum(e.digests[:0])
	part.digest, part.own, part.children = Digest(e.digests), string(own), children
	return part
}
