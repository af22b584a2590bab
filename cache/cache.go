// Package cache keeps translations current as a set changes. Start with [New].
//
// Its results are those of [translate.Build], byte for byte. But a change reruns only
// what read the changed objects, all proxies of a class (see [model.Proxy]) share one
// result, and classes share their clusters and endpoints.
package cache

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/xdskit/xdskit/internal/engine"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

var (
	// ErrNoSet is returned until a set has been stored. An empty result in its place
	// would tell a running proxy to drop everything.
	ErrNoSet = errors.New("no set has been stored yet")
	// ErrFull is returned for a new class when all that the cache may hold are watched.
	ErrFull = errors.New("every proxy class in the cache is in use; raise the option maxClasses")
)

// Revision numbers the states of one cache, from 1.
type Revision uint64

// Cache holds a result for each proxy class in use. It is safe for concurrent use.
// While a set is being stored, Get answers for known classes from the last one.
type Cache struct {
	// build guards the next four fields. Take it before state.
	build   sync.Mutex
	engine  engine.Translator
	options model.Options
	set     model.Set
	// retired is the work of the engines that new options have replaced.
	retired Rebuilds

	// state guards the next four. Changing classes or revision takes both locks.
	state    sync.RWMutex
	classes  map[model.Proxy]*class
	revision Revision
	statuses translate.StatusSet
	stats    Stats

	// uses counts calls of Get, and so also orders the classes by their last.
	uses, hits atomic.Uint64
}

// New returns a cache with no set. The error wraps [model.ErrInvalidOptions].
func New(options model.Options) (*Cache, error) {
	e, err := newEngine(options)
	if err != nil {
		return nil, err
	}
	return &Cache{engine: e, options: options, classes: map[model.Proxy]*class{}}, nil
}

func newEngine(options model.Options) (engine.Translator, error) {
	return engine.New(options, engine.Scope{Statuses: true})
}

// Store makes set the current one, and returns once every class is up to date. It
// costs the size of the change if set was made from the last by With and Without,
// and a comparison of every object otherwise. Each call gives the next revision, even for
// an equal set.
func (c *Cache) Store(set model.Set) Revision {
	c.build.Lock()
	defer c.build.Unlock()
	c.set = set
	c.engine.Store(set)
	return c.publish()
}

// SetOptions translates the current set afresh with other options. Resources that
// come out the same keep their versions, so proxies are sent only the difference.
// The revision is zero before the first set. On an error nothing changes.
func (c *Cache) SetOptions(options model.Options) (Revision, error) {
	e, err := newEngine(options)
	if err != nil {
		return 0, err
	}
	c.build.Lock()
	defer c.build.Unlock()
	c.retired = c.rebuilds()
	c.engine, c.options = e, options
	c.evictDownTo(c.maxClasses())
	e.Store(c.set)
	for proxy := range c.classes {
		e.Acquire(proxy)
	}
	if c.revision == 0 {
		return 0, nil
	}
	return c.publish(), nil
}

// publish makes the engine's state the one that callers see. It needs the build lock.
func (c *Cache) publish() Revision {
	c.state.Lock()
	defer c.state.Unlock()
	c.revision++
	for proxy, known := range c.classes {
		known.id = c.engine.ClassOf(proxy)
		known.update(c.engine.Output(proxy), c.set, c.revision)
	}
	c.statuses = translate.StatusSet(c.engine.Statuses())
	c.stats.Rebuilds = c.rebuilds()
	return c.revision
}

// Get returns a proxy's result for the current set. The result stays valid whatever
// happens to the cache. The first call for a class builds it, and may evict the
// class that has gone unused the longest.
//
// The error is [ErrNoSet] or [ErrFull], or wraps [model.ErrInvalidProxy].
func (c *Cache) Get(proxy model.Proxy) (*translate.Result, error) {
	if result := c.lookUp(proxy); result != nil {
		return result, nil
	}
	if err := proxy.Validate(); err != nil {
		return nil, err
	}
	c.build.Lock()
	defer c.build.Unlock()
	if c.revision == 0 {
		return nil, ErrNoSet
	}
	known, err := c.acquire(proxy)
	if err != nil {
		return nil, err
	}
	return (*translate.Result)(known.output), nil
}

func (c *Cache) lookUp(proxy model.Proxy) *translate.Result {
	c.state.RLock()
	defer c.state.RUnlock()
	known := c.classes[proxy]
	if known == nil || known.output == nil {
		return nil
	}
	c.hits.Add(1)
	known.lastUsed.Store(c.uses.Add(1))
	return (*translate.Result)(known.output)
}

// Statuses returns the statuses of the current set, as [translate.Statuses] would. There are
// none before the first set.
func (c *Cache) Statuses() translate.StatusSet {
	c.state.RLock()
	defer c.state.RUnlock()
	return c.statuses
}

// Problems returns the problems of the current set, as [translate.Problems] would. The
// first call builds every proxy that the set describes, and later ones keep them built, apart
// from the classes that count towards the cache's bound.
func (c *Cache) Problems() []model.Problem {
	c.build.Lock()
	defer c.build.Unlock()
	return c.engine.AllProblems()
}
