package cache

import (
	"cmp"
	"sync/atomic"

	"github.com/xdskit/xdskit/internal/engine"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

const defaultMaxClasses = 1024

// A class is the state of all equal proxies. Those that differ in nothing that the set
// reads have one each, but the same id and output. The state lock guards it.
type class struct {
	id engine.Class
	// output and entry are nil before the first set.
	output   *engine.Output
	entry    *Entry
	watches  map[*Watch]struct{}
	lastUsed atomic.Uint64
}

func (k *class) update(output *engine.Output, set model.Set, revision Revision) {
	unchanged := k.output != nil && output.SameContent(k.output)
	k.output = output
	if unchanged {
		k.entry.through.Store(uint64(revision))
		return
	}
	k.entry = &Entry{result: (*translate.Result)(output), set: set, since: revision}
	k.entry.through.Store(uint64(revision))
	for w := range k.watches {
		w.signal()
	}
}

// The methods below need the build lock.

func (c *Cache) maxClasses() int { return cmp.Or(c.options.MaxClasses, defaultMaxClasses) }

// acquire returns a valid proxy's class, which it builds if it must.
func (c *Cache) acquire(proxy model.Proxy) (*class, error) {
	if known := c.classes[proxy]; known != nil {
		c.hits.Add(1)
		known.lastUsed.Store(c.uses.Add(1))
		return known, nil
	}
	// Evict last, so that what the two classes share is not built again.
	c.engine.Acquire(proxy)
	if c.isFullFor(c.engine.ClassOf(proxy)) {
		c.engine.Release(proxy)
		return nil, ErrFull
	}
	c.evictDownTo(c.maxClasses() - 1)
	added := &class{id: c.engine.ClassOf(proxy), watches: map[*Watch]struct{}{}}
	added.lastUsed.Store(c.uses.Add(1))
	if c.revision > 0 {
		added.update(c.engine.Output(proxy), c.set, c.revision)
	}

	c.state.Lock()
	defer c.state.Unlock()
	c.classes[proxy] = added
	c.stats.Misses++
	c.stats.Rebuilds = c.rebuilds()
	return added, nil
}

// isFullFor reports whether a class would be one more than the bound, all others being watched.
func (c *Cache) isFullFor(id engine.Class) bool {
	if len(c.classes) < c.maxClasses() {
		return false
	}
	c.state.RLock()
	defer c.state.RUnlock()
	watched := map[engine.Class]bool{}
	for _, known := range c.classes {
		if len(known.watches) > 0 {
			watched[known.id] = true
		}
	}
	return !watched[id] && len(watched) >= c.maxClasses()
}

func (c *Cache) evictDownTo(size int) {
	for {
		proxy, found := c.leastRecentlyUsed(size)
		if !found {
			return
		}
		c.engine.Release(proxy)
		c.state.Lock()
		delete(c.classes, proxy)
		c.stats.Evictions++
		c.state.Unlock()
	}
}

// leastRecentlyUsed finds an unwatched class, if there are more than size in all.
func (c *Cache) leastRecentlyUsed(size int) (oldest model.Proxy, found bool) {
	if len(c.classes) <= size {
		return oldest, false
	}
	c.state.RLock()
	defer c.state.RUnlock()
	for proxy, known := range c.classes {
		if len(known.watches) == 0 && (!found || known.lastUsed.Load() < c.classes[oldest].lastUsed.Load()) {
			oldest, found = proxy, true
		}
	}
	return oldest, found
}
