package memo

import "slices"

// Loop runs a function for each entry of a bucket, and keeps each run current. An entry
// that comes or goes costs only its own run. A key names one such walk, and any number
// may be on one bucket.
type Loop[K, B comparable, V any] struct {
	walks *Unit[K, *walk[K, B, V]]
	stage *stage
	visit func(*Run, K, V)
}

// A walker is told of a bucket's entries.
type walker[B comparable, V any] interface {
	start(*Entry[B, V])
	stop(*Entry[B, V])
}

type walk[K, B comparable, V any] struct {
	loop   *Loop[K, B, V]
	key    K
	bucket *bucket[B, V]
	tasks  map[*Entry[B, V]]*task[K, B, V]
}

type task[K, B comparable, V any] struct {
	node
	walk  *walk[K, B, V]
	entry *Entry[B, V]
}

// NewLoop declares a loop over an index. BucketOf says which bucket a key walks.
func NewLoop[K, B comparable, V any](index *Index[B, V], bucketOf func(K) B, visit func(*Run, K, V)) *Loop[K, B, V] {
	l := &Loop[K, B, V]{visit: visit}
	// A walk reads nothing, so it runs once.
	l.walks = NewUnit(index.stage.graph, func(_ *Run, key K) *walk[K, B, V] { return l.begin(key, index.bucket(bucketOf(key))) })
	l.walks.Observe(func(_ K, ended, _ *walk[K, B, V]) {
		if ended != nil {
			ended.end()
		}
	})
	l.stage = index.stage.graph.newStage()
	return l
}

// Keep has a key's bucket walked for as long as run's own node asks for it.
func (l *Loop[K, B, V]) Keep(run *Run, key K) { l.walks.Keep(run, key) }

// Runs returns how many times the loop's function has run.
func (l *Loop[K, B, V]) Runs() uint64 { return l.stage.runs }

func (l *Loop[K, B, V]) begin(key K, b *bucket[B, V]) *walk[K, B, V] {
	w := &walk[K, B, V]{loop: l, key: key, bucket: b, tasks: make(map[*Entry[B, V]]*task[K, B, V], b.size)}
	b.walkers = append(b.walkers, w)
	b.updatePin()
	b.dropRetracted()
	for _, e := range b.entries {
		w.start(e)
	}
	return w
}

// end releases all that the walk emitted and kept.
func (w *walk[K, B, V]) end() {
	for _, t := range w.tasks {
		t.unpin()
	}
	w.bucket.walkers = slices.DeleteFunc(w.bucket.walkers, func(other walker[B, V]) bool { return other == w })
	w.bucket.updatePin()
}

func (w *walk[K, B, V]) start(e *Entry[B, V]) {
	t := &task[K, B, V]{walk: w, entry: e}
	t.init(w.loop.stage, t)
	t.pinned = true
	t.invalidate()
	w.tasks[e] = t
}

func (w *walk[K, B, V]) stop(e *Entry[B, V]) { //nolint:unused // called through walker
	w.tasks[e].unpin()
	delete(w.tasks, e)
}

func (t *task[K, B, V]) execute(run *Run) bool {
	t.walk.loop.visit(run, t.walk.key, t.entry.Value)
	return false
}

func (t *task[K, B, V]) forget() {}
