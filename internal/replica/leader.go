package replica

import (
	"context"
	"log/slog"
	"sync"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

// whileLeading calls lead for each term in which this replica is the leader, with a context that
// ends with the term. Once ctx has ended it hands the Lease on, and returns.
func (h leaseHolder) whileLeading(ctx context.Context, lead func(context.Context)) error {
	// The elector would repeat an error at every try.
	ctx = logr.NewContext(ctx, logr.Discard())
	name := h.group + "-leader"
	for ctx.Err() == nil {
		terms := make(chan context.Context, 1)
		elector, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
			Lock: &loggedLock{logger: h.Logger, Interface: &resourcelock.LeaseLock{
				LeaseMeta:  metav1.ObjectMeta{Namespace: h.Namespace, Name: name},
				Client:     h.client,
				LockConfig: resourcelock.ResourceLockConfig{Identity: h.identity},
			}},
			LeaseDuration:   h.LeaseDuration,
			RenewDeadline:   h.LeaseDuration * 2 / 3,
			RetryPeriod:     h.LeaseDuration / 8,
			ReleaseOnCancel: true,
			Callbacks: leaderelection.LeaderCallbacks{
				OnStartedLeading: func(term context.Context) { terms <- term },
				OnStoppedLeading: func() {},
			},
		})
		if err != nil {
			return err
		}
		ended := make(chan struct{})
		go func() {
			defer close(ended)
			elector.Run(ctx)
		}()
		select {
		case term := <-terms: // lead runs here, as the elector would not wait for it
			h.Logger.Info("became the leader, which writes status", "lease", name)
			lead(term)
			h.Logger.Info("is no longer the leader")
			<-ended
		case <-ended:
		}
	}
	return nil
}

// A loggedLock tells once that the Lease is forbidden, as no status is written then.
type loggedLock struct {
	resourcelock.Interface
	logger *slog.Logger
	once   sync.Once
}

func (l *loggedLock) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	record, raw, err := l.Interface.Get(ctx)
	return record, raw, l.note(err)
}

func (l *loggedLock) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.note(l.Interface.Create(ctx, record))
}

func (l *loggedLock) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.note(l.Interface.Update(ctx, record))
}

func (l *loggedLock) note(err error) error {
	if apierrors.IsForbidden(err) {
		l.once.Do(func() {
			l.logger.Warn("this replica cannot lead; grant get, create and update on Leases", "error", err)
		})
	}
	return err
}
