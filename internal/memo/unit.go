package memo

import "reflect"

// Unit is a memoised function of a key. Its values are shared, so nobody may
// modify one. A unit must not read itself under the same key.
type Unit[K comparable, V any] struct {
	stage   *stage
	compute func(*Run, K) V
	observe func(key K, from, to V)
	cells   table[K, *cell[K, V]]
}

type cell[K comparable, V any] struct {
	node
	unit  *Unit[K, V]
	value V
	key   K
}

// NewUnit declares a unit. Values are compared by their method Equal(V) bool if
// they have one, and else deeply.
func NewUnit[K comparable, V any](g *Graph, compute func(*Run, K) V) *Unit[K, V] {
	return &Unit[K, V]{stage: g.newStage(), compute: compute}
}

// Observe has fn called whenever a key's value changes. A value is zero before
// the first run and after collection.
func (u *Unit[K, V]) Observe(fn func(key K, from, to V)) { u.observe = fn }

// Get returns the value for key, and has run repeated when that changes.
func (u *Unit[K, V]) Get(run *Run, key K) V {
	c := u.cell(key)
	c.refresh()
	run.record(&c.node, false)
	return c.value
}

// Keep has key computed and kept current for as long as run's own node asks for
// it, without depending on its value.
func (u *Unit[K, V]) Keep(run *Run, key K) {
	run.record(&u.scheduled(key).node, true)
}

// Pin keeps key current until Unpin, whether or not another unit holds it.
func (u *Unit[K, V]) Pin(key K) { u.scheduled(key).pinned = true }

// Unpin undoes any number of calls of Pin.
func (u *Unit[K, V]) Unpin(key K) {
	if c, found := u.existing(key); found {
		c.unpin()
	}
}

// Invalidate says that something outside the graph, which the unit reads for
// key, has changed.
func (u *Unit[K, V]) Invalidate(key K) {
	if c, found := u.existing(key); found {
		c.invalidate()
	}
}

// Renew is Invalidate and Pin.
func (u *Unit[K, V]) Renew(key K) {
	c := u.cell(key)
	c.pinned = true
	c.invalidate()
}

// Runs returns how many times the unit has run, over all keys.
func (u *Unit[K, V]) Runs() uint64 { return u.stage.runs }

func (u *Unit[K, V]) existing(key K) (*cell[K, V], bool) {
	if u.cells.isEmpty() { // as most are while the first set is stored
		return nil, false
	}
	return u.cells.find(hashOf(key), key)
}

func (u *Unit[K, V]) cell(key K) *cell[K, V] {
	hash := hashOf(key)
	c, found := u.cells.find(hash, key)
	if !found {
		c = &cell[K, V]{unit: u, key: key}
		c.init(u.stage, c)
		c.stale = true
		u.cells.add(hash, key, c)
	}
	return c
}

func (u *Unit[K, V]) scheduled(key K) *cell[K, V] {
	c := u.cell(key)
	if c.stale {
		c.enqueue()
	}
	return c
}

func (c *cell[K, V]) has(key K) bool { return c.key == key }

func (c *cell[K, V]) execute(run *Run) bool {
	value := c.unit.compute(run, c.key)
	firstRun := c.version == 0
	if !firstRun && equal(c.stage.graph, c.value, value) {
		return false
	}
	c.set(value)
	return true
}

func (c *cell[K, V]) forget() {
	c.unit.cells.remove(hashOf(c.key), c.key)
	var none V
	c.set(none)
}

func (c *cell[K, V]) set(value V) {
	previous := c.value
	c.value = value
	if c.unit.observe != nil {
		c.unit.observe(c.key, previous, value)
	}
}

func equal[V any](g *Graph, a, b V) bool {
	g.complete()
	boxed := any(a)
	if comparer, ok := boxed.(interface{ Equal(V) bool }); ok {
		return comparer.Equal(b)
	}
	return reflect.DeepEqual(boxed, b)
}
