package memo

// Loop runs a function for each entry of the buckets that it was started on,
// and keeps each run current. An entry that comes or goes costs only its own run.
// A bucket can be walked by one loop at a time.
type Loop[B comparable, V any] struct {
	stage *stage
	index *Index[B, V]
	visit func(*Run, B, V)
}

// A walker is a loop's state on one bucket.
type walker[B comparable, V any] struct {
	loop  *Loop[B, V]
	key   B
	tasks map[*Entry[B, V]]*task[B, V]
}

type task[B comparable, V any] struct {
	node
	walker *walker[B, V]
	entry  *Entry[B, V]
}

// NewLoop declares a loop over an index.
func NewLoop[B comparable, V any](index *Index[B, V], visit func(*Run, B, V)) *Loop[B, V] {
	return &Loop[B, V]{stage: index.stage.graph.newStage(), index: index, visit: visit}
}

// Start walks a bucket until Stop.
func (l *Loop[B, V]) Start(key B) {
	b := l.index.bucket(key)
	if b.walker != nil {
		return
	}
	b.walker = &walker[B, V]{loop: l, key: key, tasks: make(map[*Entry[B, V]]*task[B, V], b.size)}
	b.updatePin()
	b.dropRetracted()
	for _, e := range b.entries {
		b.walker.start(e)
	}
}

// Stop releases all that the walk of a bucket emitted and kept.
func (l *Loop[B, V]) Stop(key B) {
	found := l.index.buckets.find(key)
	if found == nil || found.node.walker == nil {
		return
	}
	b := &found.node
	for _, t := range b.walker.tasks {
		t.unpin()
	}
	b.walker = nil
	b.updatePin()
}

// Runs returns how many times the loop's function has run.
func (l *Loop[B, V]) Runs() uint64 { return l.stage.runs }

func (w *walker[B, V]) start(e *Entry[B, V]) {
	t := &task[B, V]{walker: w, entry: e}
	t.init(w.loop.stage, t)
	t.pinned = true
	t.invalidate()
	w.tasks[e] = t
}

func (w *walker[B, V]) stop(e *Entry[B, V]) {
	w.tasks[e].unpin()
	delete(w.tasks, e)
}

func (t *task[B, V]) execute(run *Run) bool {
	t.walker.loop.visit(run, t.walker.key, t.entry.Value)
	return false
}

func (t *task[B, V]) forget() {}
