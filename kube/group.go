package kube

import (
	"context"
	"sync"
)

type runner interface {
	comparable
	run(context.Context)
}

// group runs a changing list of runners, each on a goroutine. The zero value is empty.
type group[R runner] struct {
	cancels map[R]context.CancelFunc
	running sync.WaitGroup
}

// runOnly starts those that are new, and tells all others to stop.
func (g *group[R]) runOnly(ctx context.Context, runners []R) {
	previous := g.cancels
	g.cancels = make(map[R]context.CancelFunc, len(runners))
	for _, r := range runners {
		if g.cancels[r] = previous[r]; g.cancels[r] == nil {
			own, cancel := context.WithCancel(ctx)
			g.cancels[r] = cancel
			g.running.Go(func() { r.run(own) })
		}
	}
	for r, cancel := range previous {
		if g.cancels[r] == nil {
			cancel()
		}
	}
}

func (g *group[R]) wait() { g.running.Wait() }
