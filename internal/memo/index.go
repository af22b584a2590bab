package memo

import "slices"

// Index collects the values that units emit, in buckets. An entry lasts until
// its unit stops emitting it. Reading a bucket is one dependency, however many
// entries it has, and an empty one counts too.
type Index[B comparable, V any] struct {
	stage   *stage
	compare func(a, b V) int
	buckets table[B, *bucket[B, V]]
}

type bucket[B comparable, V any] struct {
	node
	index *Index[B, V]
	key   B
	// entries[:sorted] are in order. Retracted entries stay until the next tidy.
	entries []*Entry[B, V]
	// few backs entries in the many buckets that stay small.
	few     [2]*Entry[B, V]
	sorted  int
	size    int
	walkers []walker[B, V]
}

// Entry is one emitted value.
type Entry[B comparable, V any] struct {
	Value V
	// bucket is nil once the entry is retracted.
	bucket *bucket[B, V]
}

// NewIndex declares an index. Compare must order any two values that differ, or
// their order would depend on history. It may be nil if buckets are only counted or walked.
func NewIndex[B comparable, V any](g *Graph, compare func(a, b V) int) *Index[B, V] {
	return &Index[B, V]{stage: g.newStage(), compare: compare}
}

// Emit adds value to a bucket. Emitting what the last run emitted, in much the same
// order, disturbs no reader. Values are compared as a unit's are.
func (x *Index[B, V]) Emit(run *Run, key B, value V) {
	b := x.bucket(key)
	e := run.reuse(func(previous emission) bool {
		entry, ok := previous.(*Entry[B, V])
		return ok && entry.bucket == b && equal(x.stage.graph, entry.Value, value)
	})
	if e == nil {
		added := &Entry[B, V]{bucket: b, Value: value}
		b.add(added)
		e = added
	}
	run.emissions = append(run.emissions, e)
}

// All returns a bucket's entries in order. The slice is the bucket's own: it is
// valid during the run, and only while nothing is emitted into that bucket.
func (x *Index[B, V]) All(run *Run, key B) []*Entry[B, V] { return x.read(run, key).inOrder() }

// Values returns a copy of a bucket's values, in order.
func (x *Index[B, V]) Values(run *Run, key B) []V {
	entries := x.All(run, key)
	values := make([]V, len(entries))
	for i, e := range entries {
		values[i] = e.Value
	}
	return values
}

// First returns a bucket's first value.
func (x *Index[B, V]) First(run *Run, key B) (value V, ok bool) {
	if entries := x.All(run, key); len(entries) > 0 {
		return entries[0].Value, true
	}
	return value, false
}

// Compare orders two values as a bucket does.
func (x *Index[B, V]) Compare(a, b V) int { return x.compare(a, b) }

// Count returns the number of a bucket's values.
func (x *Index[B, V]) Count(run *Run, key B) int { return x.read(run, key).size }

func (x *Index[B, V]) read(run *Run, key B) *bucket[B, V] {
	b := x.bucket(key)
	b.announced = false
	run.record(&b.node, false)
	return b
}

func (x *Index[B, V]) bucket(key B) *bucket[B, V] {
	hash := hashOf(key)
	b, found := x.buckets.find(hash, key)
	if !found {
		b = &bucket[B, V]{index: x, key: key}
		b.init(x.stage, b)
		x.buckets.add(hash, key, b)
	}
	return b
}

func (b *bucket[B, V]) has(key B) bool { return b.key == key }

// A bucket is never stale, so it never executes.
func (b *bucket[B, V]) execute(*Run) bool { return false }

func (b *bucket[B, V]) forget() { b.index.buckets.remove(hashOf(b.key), b.key) }

func (b *bucket[B, V]) add(e *Entry[B, V]) {
	if b.entries == nil {
		b.entries = b.few[:0]
	}
	if b.entries = append(b.entries, e); len(b.entries) > len(b.few) {
		clear(b.few[:])
	}
	b.size++
	b.changed()
	for _, w := range b.walkers {
		w.start(e)
	}
}

func (e *Entry[B, V]) retract() {
	b := e.bucket
	e.bucket = nil
	b.size--
	if len(b.entries) > 2*b.size { // a bucket that nobody lists must not grow for ever
		b.dropRetracted()
	}
	b.changed()
	for _, w := range b.walkers {
		w.stop(e)
	}
}

func (b *bucket[B, V]) changed() {
	b.updatePin()
	if !b.announced {
		b.announced = true
		b.announceChange()
	}
}

func (b *bucket[B, V]) updatePin() {
	if b.size > 0 || len(b.walkers) > 0 {
		b.pinned = true
	} else {
		b.unpin()
	}
}

func (b *bucket[B, V]) dropRetracted() {
	kept, sorted := 0, 0
	for i, e := range b.entries {
		if e.bucket == nil {
			continue
		}
		if i < b.sorted {
			sorted++
		}
		if kept != i {
			b.entries[kept] = e
		}
		kept++
	}
	clear(b.entries[kept:])
	b.entries, b.sorted = b.entries[:kept], sorted
}

// inOrder merges what was added since the last call, so a small edit to a large
// bucket costs a few comparisons.
func (b *bucket[B, V]) inOrder() []*Entry[B, V] {
	if len(b.entries) > b.size {
		b.dropRetracted()
	}
	if b.sorted == len(b.entries) {
		return b.entries
	}
	compare := func(x, y *Entry[B, V]) int { return b.index.compare(x.Value, y.Value) }
	slices.SortFunc(b.entries[b.sorted:], compare)
	if b.sorted > 0 {
		end := b.sorted
		for i, e := range slices.Backward(slices.Clone(b.entries[end:])) {
			at, _ := slices.BinarySearchFunc(b.entries[:end], e, compare)
			copy(b.entries[at+i+1:], b.entries[at:end])
			b.entries[at+i], end = e, at
		}
	}
	b.sorted = len(b.entries)
	return b.entries
}
