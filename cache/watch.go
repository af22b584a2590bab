package cache

import (
	"sync/atomic"

	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// Watch follows one class, and keeps it from being evicted. It is safe for
// concurrent use. A watch that nobody reads holds up nothing and queues nothing.
type Watch struct {
	cache   *Cache
	class   *class
	changed chan struct{}
}

// Watch starts following a proxy's class, even before the first set. The caller
// must close it. The error is [ErrFull], or wraps [model.ErrInvalidProxy].
func (c *Cache) Watch(proxy model.Proxy) (*Watch, error) {
	if err := proxy.Validate(); err != nil {
		return nil, err
	}
	c.build.Lock()
	defer c.build.Unlock()
	known, err := c.acquire(proxy)
	if err != nil {
		return nil, err
	}
	w := &Watch{cache: c, class: known, changed: make(chan struct{}, 1)}
	c.state.Lock()
	defer c.state.Unlock()
	known.watches[w] = struct{}{}
	return w, nil
}

// Changed receives once after any number of new entries, but not for the one that was
// current when the watch began. It is never closed.
func (w *Watch) Changed() <-chan struct{} { return w.changed }

func (w *Watch) signal() {
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

// Current returns the newest entry, or false before the first set.
func (w *Watch) Current() (*Entry, bool) {
	w.cache.state.RLock()
	defer w.cache.state.RUnlock()
	return w.class.entry, w.class.entry != nil
}

// Close ends the watch. It may be called again.
func (w *Watch) Close() {
	w.cache.state.Lock()
	defer w.cache.state.Unlock()
	delete(w.class.watches, w)
	w.class.lastUsed.Store(w.cache.uses.Add(1))
}

// Entry is a class's result over the revisions that leave its resources and
// problems as they are. It is safe for concurrent use.
type Entry struct {
	result  *translate.Result
	set     model.Set
	since   Revision
	through atomic.Uint64
}

// Result returns the class's result.
func (e *Entry) Result() *translate.Result { return e.result }

// Set returns the set that the result was first built from.
func (e *Entry) Set() model.Set { return e.set }

// Revision returns the revision at which the result was first built.
func (e *Entry) Revision() Revision { return e.since }

// Includes reports whether the result is that of the given revision or a later one.
func (e *Entry) Includes(revision Revision) bool { return uint64(revision) <= e.through.Load() }
