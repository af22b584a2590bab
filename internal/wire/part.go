package wire

import "strings"

// Digest is the first half of a SHA-256 sum.
type Digest [16]byte

// Part is a run of protobuf bytes: its own, then those of its children. Protobuf
// reads concatenated fields as one message, so a route configuration is encoded
// from its virtual hosts' parts without marshalling them again.
//
// A Part is immutable once its [Queue] has filled it.
type Part struct {
	digest   Digest
	size     int
	own      string
	children []*Part
	// members has, for a sequence, the digests of the fields in it.
	members string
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
