package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	minBackoff = 250 * time.Millisecond
	maxBackoff = 30 * time.Second
)

// A runner keeps one client going, and holds its news for the follower's loop.
type runner struct {
	open func() Client
	wake func()
	stop context.CancelFunc

	mutex sync.Mutex
	// answer is nil once it has been taken.
	answer      *answer
	hasAnswered bool
	// failure is empty while all is well.
	failure string
}

func (r *runner) run(ctx context.Context, wait time.Duration) {
	overdue := time.AfterFunc(wait, func() {
		r.update(func() {
			if !r.hasAnswered {
				r.failure = cmp.Or(r.failure, "it has not answered in "+wait.String())
			}
		})
	})
	defer overdue.Stop()
	for backoff := minBackoff; ; backoff = min(2*backoff, maxBackoff) {
		began := time.Now()
		answered, err := r.attempt(ctx)
		if ctx.Err() != nil {
			return
		}
		r.update(func() { r.failure = describe(err) })
		if answered && time.Since(began) >= maxBackoff { // one that fails after each answer backs off too
			backoff = minBackoff
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(backoff - rand.N(backoff/4)): // so that replicas do not come back together
		}
	}
}

// attempt never returns a nil error.
func (r *runner) attempt(ctx context.Context) (answered bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer r.update(cancel) // under the lock, so that no late report can clear the failure
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its client panicked: %v", cause)
		}
	}()
	var reported atomic.Bool
	err = r.open().Watch(ctx, func(services []Service) {
		reported.Store(true)
		admitted := admit(services)
		r.update(func() {
			if ctx.Err() == nil {
				r.answer, r.hasAnswered, r.failure = admitted, true, ""
			}
		})
	})
	return reported.Load(), cmp.Or(err, errors.New("its client has stopped"))
}

func (r *runner) update(change func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	change()
	r.wake()
}

// take returns a nil answer if there is no new one.
func (r *runner) take() (latest *answer, failure string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	latest, r.answer = r.answer, nil
	return latest, r.failure
}

// describe leaves out our own port, which would make a new problem of each attempt.
func describe(err error) string {
	text := err.Error()
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Source != nil {
		text = strings.Replace(text, failed.Source.String()+"->", "", 1)
	}
	return fmt.Sprintf("%.300s", text)
}
