// Package cache keeps translations current as a set changes. Start with [New].
//
// Its results are those of translate.Build, byte for byte. But a change reruns only
// what read the changed objects, all proxies of a class share one result, and
// classes share their clusters and endpoints.
package cache

import (
	"cmp"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/xdskit/xdskit/internal/engine"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

const defaultMaxClasses = 1024

// ErrNoSet is returned until a set has been stored. An empty result in its place
// would tell a running proxy to drop everything.
var ErrNoSet = errors.New("no set has been stored yet")

// Cache holds a result for each proxy class in use. It is safe for concurrent use.
// While a set is being stored, Get answers for known classes from the last one.
type Cache struct {
	// build guards the engine and the options. Take it before state.
	build   sync.Mutex
	engine  *engine.Engine
	options model.Options

	// state guards the rest. Changing classes or stored takes both locks.
	state    sync.RWMutex
	classes  map[model.Proxy]*class
	stored   bool
	statuses translate.StatusSet
	stats    Stats

	// uses counts calls of Get, and so also orders the classes by their last.
	uses, hits atomic.Uint64
}

type class struct {
	output   *engine.Output
	lastUsed atomic.Uint64
}

// New returns a cache with no set. The error wraps [model.ErrInvalidOptions].
func New(options model.Options) (*Cache, error) {
	e, err := engine.New(options, engine.Scope{Statuses: true})
	if err != nil {
		return nil, err
	}
	return &Cache{engine: e, options: options, classes: map[model.Proxy]*class{}}, nil
}

// Store makes set the current one, and returns once every class is up to date. It
// costs the size of the change if set was made from the last by With and Without,
// and a comparison of every object otherwise.
func (c *Cache) Store(set model.Set) {
	c.build.Lock()
	defer c.build.Unlock()
	c.engine.Store(set)

	c.state.Lock()
	defer c.state.Unlock()
	c.stored = true
	for proxy, known := range c.classes {
		known.output = c.engine.Output(proxy)
	}
	c.statuses = translate.StatusSet(c.engine.Statuses())
	c.stats.Rebuilds = Rebuilds(c.engine.Counts())
}

// Get returns a proxy's result for the current set. The result stays valid whatever
// happens to the cache. The first call for a class builds it, and may evict the
// class that has gone unused the longest.
//
// The error is [ErrNoSet], or wraps [model.ErrInvalidProxy].
func (c *Cache) Get(proxy model.Proxy) (*translate.Result, error) {
	if result := c.lookUp(proxy); result != nil {
		return result, nil
	}
	if err := proxy.Validate(); err != nil {
		return nil, err
	}
	c.build.Lock()
	defer c.build.Unlock()
	if result := c.lookUp(proxy); result != nil { // another caller built it meanwhile
		return result, nil
	}
	if !c.stored {
		return nil, ErrNoSet
	}
	return (*translate.Result)(c.admit(proxy).output), nil
}

func (c *Cache) lookUp(proxy model.Proxy) *translate.Result {
	c.state.RLock()
	defer c.state.RUnlock()
	known := c.classes[proxy]
	if known == nil {
		return nil
	}
	c.hits.Add(1)
	known.lastUsed.Store(c.uses.Add(1))
	return (*translate.Result)(known.output)
}

// admit needs the build lock. It evicts last, so that what the new class shares
// with the old one is not built again.
func (c *Cache) admit(proxy model.Proxy) *class {
	c.engine.Acquire(proxy)
	added := &class{output: c.engine.Output(proxy)}
	added.lastUsed.Store(c.uses.Add(1))
	evicted, full := c.leastRecentlyUsed()
	if full {
		c.engine.Release(evicted)
	}

	c.state.Lock()
	defer c.state.Unlock()
	if full {
		delete(c.classes, evicted)
		c.stats.Evictions++
	}
	c.classes[proxy] = added
	c.stats.Misses++
	c.stats.Rebuilds = Rebuilds(c.engine.Counts())
	return added
}

func (c *Cache) leastRecentlyUsed() (oldest model.Proxy, full bool) {
	if len(c.classes) < cmp.Or(c.options.MaxClasses, defaultMaxClasses) {
		return oldest, false
	}
	for proxy, known := range c.classes {
		if !full || known.lastUsed.Load() < c.classes[oldest].lastUsed.Load() {
			oldest, full = proxy, true
		}
	}
	return oldest, full
}

// Statuses returns those of the current set, as translate.Statuses would.
func (c *Cache) Statuses() translate.StatusSet {
	c.state.RLock()
	defer c.state.RUnlock()
	return c.statuses
}
