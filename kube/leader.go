package kube

import (
	"context"

	"github.com/go-logr/logr"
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
			Lock: &resourcelock.LeaseLock{
				LeaseMeta:  metav1.ObjectMeta{Namespace: h.Namespace, Name: name},
				Client:     h.client,
				LockConfig: resourcelock.ResourceLockConfig{Identity: h.identity},
			},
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
