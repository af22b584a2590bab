package registry

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/model"
)

// DefaultWait is what a zero [Config.Wait] stands for.
const DefaultWait = 15 * time.Second

// Config says which registries to follow. The zero value dials none.
type Config struct {
	// Types are the types of registry that are dialled if a McpBridge names them.
	Types Types
	// Clients are the caller's own, by name, and are followed whatever the sets hold. Their problems
	// are on "Registry/NAME".
	Clients map[string]Client
	// Wait is how long a registry has for its first answer, before it is reported.
	Wait time.Duration
}

// Update is a set with the services that have been discovered.
type Update struct {
	// Input is the set that was given to [Follower.Follow], and Set is that with a [model.Service]
	// for each host. Each Set shares what has not changed with the one before.
	Input, Set model.Set
	// Problems are the registries' own, in the order of [model.Problem.Compare], and belong to the
	// callee. Translation does not know of them.
	Problems []model.Problem
}

// Follower runs a client for each registry, and adds their services to the sets that it is given.
// Make one with [NewFollower]. It is safe for concurrent use.
type Follower struct {
	config    Config
	namespace string

	// given is the newest set that Run has not taken, and woken holds a signal when a pass is due.
	given  atomic.Pointer[model.Set]
	woken  chan struct{}
	hasRun atomic.Bool
}

// NewFollower returns a follower of the configuration's clients, and of the registries in each
// cluster's McpBridge "default". The options say only which namespace is Higress's, and so has that object.
func NewFollower(config Config, options model.Options) *Follower {
	config.Wait, config.Clients = cmp.Or(config.Wait, DefaultWait), maps.Clone(config.Clients)
	return &Follower{config: config, namespace: options.Ingress.HigressNamespace(), woken: make(chan struct{}, 1)}
}

// Follow hands over the next set, before or during [Follower.Run]. It does not block, and a set
// that Run has not yet taken is skipped.
func (f *Follower) Follow(set model.Set) {
	f.given.Store(&set)
	f.wake()
}

// Run follows the registries until ctx ends, and returns nil once their clients have returned.
// A second call returns an error.
//
// It calls publish after each new set, and each change to a service or a problem, on the caller's goroutine;
// what changes meanwhile is in the next. The first call waits for a set, and then for an answer from
// every registry, but for no longer than [Config.Wait].
func (f *Follower) Run(ctx context.Context, publish func(Update)) error {
	if f.hasRun.Swap(true) {
		return errors.New("the follower has been run before")
	}
	ctx, stop := context.WithCancel(ctx)
	l := &loop{Follower: f, bridges: map[model.Key][]*source{}, catalog: newCatalog(), overlay: newOverlay()}
	defer l.clients.Wait()
	defer stop()
	patrol := time.NewTicker(linger / 10)
	defer patrol.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-f.woken:
		case now := <-patrol.C:
			for _, s := range l.sources {
				s.forget(now, l.catalog)
			}
		}
		if update, isNews := l.pass(ctx); isNews {
			publish(update)
		}
	}
}

func (f *Follower) wake() {
	select {
	case f.woken <- struct{}{}:
	default:
	}
}

// A loop is the state of a follower's one goroutine.
type loop struct {
	*Follower
	clients sync.WaitGroup

	own     []*source
	bridges map[model.Key][]*source
	// sources has all of those, in a fixed order.
	sources []*source
	catalog *catalog
	overlay *overlay

	// began is when the first set came, and last is nil until an update has been published.
	began time.Time
	last  *Update
}

func (l *loop) pass(ctx context.Context) (update Update, isNews bool) {
	given := l.given.Swap(nil)
	if given != nil {
		l.takeIn(ctx, *given)
	}
	for _, s := range l.sources {
		s.collect(l.catalog)
	}
	if l.last == nil && l.isWaiting() {
		return update, false
	}
	l.overlay.apply(l.catalog.changes(l.sources))
	update = Update{Input: l.overlay.input, Set: l.overlay.joined, Problems: l.overlay.problems()}
	for _, s := range l.sources {
		update.Problems = append(update.Problems, s.problems(update.Input)...)
	}
	slices.SortFunc(update.Problems, model.Problem.Compare)
	isNews = given != nil || l.last == nil || update.Set != l.last.Set || !slices.Equal(update.Problems, l.last.Problems)
	l.last = &Update{Set: update.Set, Problems: slices.Clone(update.Problems)}
	return update, isNews
}

func (l *loop) isWaiting() bool {
	isSilent := func(s *source) bool { return s.runner != nil && !s.hasAnswered }
	return l.began.IsZero() || time.Since(l.began) < l.config.Wait && slices.ContainsFunc(l.sources, isSilent)
}

func (l *loop) takeIn(ctx context.Context, set model.Set) {
	if l.began.IsZero() {
		l.began = time.Now()
		time.AfterFunc(l.config.Wait, l.wake)
		for _, name := range slices.Sorted(maps.Keys(l.config.Clients)) {
			s := newSource(model.Key{Group: kind.NeutralGroup, Kind: "Registry", Name: name})
			s.runner = l.start(ctx, func() Client { return l.config.Clients[name] })
			l.own = append(l.own, s)
		}
	}
	changed := l.overlay.follow(set)
	for _, bridge := range bridgesAffected(changed, l.namespace) {
		l.rematch(ctx, bridge, readBridge(set, bridge, l.config))
	}
	l.sources = slices.Clone(l.own)
	for _, bridge := range slices.SortedFunc(maps.Keys(l.bridges), model.Key.Compare) {
		l.sources = append(l.sources, l.bridges[bridge]...)
	}
}

// rematch gives each entry the source that it had: an unchanged one with its client, and an edited
// one with its instances, so that a new password empties nothing.
func (l *loop) rematch(ctx context.Context, bridge model.Key, entries []entry) {
	unmatched, matched := slices.Clone(l.bridges[bridge]), make([]*source, len(entries))
	for _, matches := range []func(a, b entry) bool{entry.equals, entry.hasAddressOf, entry.hasNameOf} {
		for i, e := range entries {
			at := slices.IndexFunc(unmatched, func(s *source) bool { return matches(e, s.entry) })
			if matched[i] == nil && at >= 0 {
				matched[i] = unmatched[at]
				unmatched = slices.Delete(unmatched, at, at+1)
			}
		}
	}
	for _, s := range unmatched {
		s.stop()
		s.touchAll(l.catalog)
	}
	for i, e := range entries {
		s := cmp.Or(matched[i], newSource(bridge))
		if !e.equals(s.entry) {
			s.stop()
			s.touchAll(l.catalog) // for a new vport
			if e.open != nil {
				s.runner = l.start(ctx, e.open)
			}
		}
		s.entry, matched[i] = e, s
	}
	if l.bridges[bridge] = matched; len(matched) == 0 {
		delete(l.bridges, bridge)
	}
}

func (l *loop) start(ctx context.Context, open func() Client) *runner {
	r := &runner{open: open, wake: l.wake}
	ctx, r.stop = context.WithCancel(ctx)
	l.clients.Go(func() { r.run(ctx, l.config.Wait) })
	return r
}
