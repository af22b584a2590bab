package replica

import (
	"context"
	"encoding/json"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

const (
	// publishDelay bounds the rate of writes. It also gives Envoy's workers time to follow
	// what its main thread has acknowledged.
	publishDelay = 100 * time.Millisecond
	// farewellTimeout bounds the deletion of the Lease at exit.
	farewellTimeout = 2 * time.Second
)

// Publish has this replica's report written, a moment later. It does not block. The report must
// not be modified afterwards.
func (r *Roster) Publish(report Report) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.own.equal(report) {
		return
	}
	r.own = report
	select {
	case r.unpublished <- struct{}{}:
	default:
	}
}

func (r *Roster) keepLease(ctx context.Context) {
	leases := r.holder.client.Leases(r.holder.Namespace)
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewellTimeout)
		defer cancel()
		_ = leases.Delete(ctx, r.ownName(), metav1.DeleteOptions{}) // or else it expires
	}()
	renewal := time.NewTimer(0)
	defer renewal.Stop()
	for failing := false; ; {
		select {
		case <-ctx.Done():
			return
		case dead := <-r.funerals: // every replica tries, and one that has come back to life keeps it
			_ = leases.Delete(ctx, dead.Name, *metav1.NewRVDeletionPrecondition(dead.ResourceVersion))
			continue
		case <-r.unpublished:
		case <-renewal.C:
		}
		err := r.renew(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			r.holder.Logger.Warn("cannot renew this replica's Lease, and will keep trying", "error", err)
		}
		failing = err != nil
		renewal.Reset(r.holder.LeaseDuration / 4)
	}
}

func (r *Roster) renew(ctx context.Context) error {
	r.mutex.Lock()
	report, err := json.Marshal(r.own)
	r.mutex.Unlock()
	if err != nil {
		return err
	}
	time.Sleep(publishDelay)
	lease := &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{
			Name:        r.ownName(),
			Labels:      map[string]string{replicaLabel: r.holder.group},
			Annotations: map[string]string{reportAnnotation: string(report)},
		},
		Spec: coordinationv1.LeaseSpec{
			HolderIdentity:       &r.holder.identity,
			LeaseDurationSeconds: new(int32(r.holder.LeaseDuration / time.Second)),
			RenewTime:            new(metav1.NowMicro()),
		},
	}
	patch, err := json.Marshal(lease)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, r.holder.LeaseDuration/2)
	defer cancel()
	leases := r.holder.client.Leases(r.holder.Namespace)
	if _, err = leases.Patch(ctx, lease.Name, types.MergePatchType, patch, metav1.PatchOptions{}); apierrors.IsNotFound(err) {
		_, err = leases.Create(ctx, lease, metav1.CreateOptions{})
	}
	return err
}
