package replica

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/xdskit/xdskit/internal/kubeclient"
)

const (
	replicaLabel     = "xdskit.dev/replica-of"
	reportAnnotation = "xdskit.dev/acknowledged"
)

// Report is what one replica's proxies have acknowledged. It has a key for each gateway or
// class that has a proxy there, with the objects that all of those serve. As JSON it must
// fit in an annotation.
type Report map[Digest][]Digest

// Digest is a short name on which replicas agree.
type Digest string

func (r Report) equal(other Report) bool { return maps.EqualFunc(r, other, slices.Equal) }

// Roster publishes one replica's report in a Lease of its own, and follows those of all
// replicas. It is safe for concurrent use.
type Roster struct {
	holder  leaseHolder
	changed func()
	// unpublished receives when own has changed, and funerals the Leases to delete.
	unpublished chan struct{}
	funerals    chan *coordinationv1.Lease
	forbidden   atomic.Bool

	mutex    sync.Mutex
	own      Report
	replicas map[string]replicaLease
	// renewedAt is when this replica's Lease was last seen to change.
	renewedAt time.Time
}

type replicaLease struct {
	lease  *coordinationv1.Lease
	report Report
	// seenAt is by this machine's clock, so that another's may be wrong.
	seenAt time.Time
}

// NewRoster returns a roster on a server, which it does not yet contact. It calls changed,
// which must not block, when [Roster.Reports] may have a new answer.
func NewRoster(server *rest.Config, config Config, changed func()) (*Roster, error) {
	holder, err := newLeaseHolder(server, config)
	if err != nil {
		return nil, err
	}
	return &Roster{
		holder: holder, changed: changed, replicas: map[string]replicaLease{},
		unpublished: make(chan struct{}, 1), funerals: make(chan *coordinationv1.Lease, 16),
	}, nil
}

// Reports returns those of the live replicas, this one included, as the server has them. There
// are none while this one's is missing. They must not be modified.
func (r *Roster) Reports() []Report {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if _, listed := r.replicas[r.ownName()]; !listed {
		return nil
	}
	var reports []Report
	for _, replica := range r.replicas {
		reports = append(reports, replica.report)
	}
	return reports
}

// Run keeps the replica's Lease until ctx ends, and then deletes it. Call it once.
func (r *Roster) Run(ctx context.Context) {
	var following sync.WaitGroup
	defer following.Wait()
	following.Go(func() { kubeclient.Follow(ctx, r.holder.client.Leases(r.holder.Namespace), leaseFollower{r}) })
	r.keepLease(ctx)
}

func (r *Roster) ownName() string { return r.holder.group + "-replica-" + r.holder.nonce }

// edit changes the replicas under the mutex, and tells of it.
func (r *Roster) edit(change func(now time.Time)) error {
	r.mutex.Lock()
	change(time.Now())
	r.mutex.Unlock()
	r.changed()
	return nil
}

// see needs the mutex.
func (r *Roster) see(object any, now time.Time) {
	lease, ok := object.(*coordinationv1.Lease)
	if !ok {
		return
	}
	seen := replicaLease{lease: lease, seenAt: now}
	if err := json.Unmarshal([]byte(lease.Annotations[reportAnnotation]), &seen.report); err != nil {
		r.holder.Logger.Warn("cannot read what a replica's proxies have acknowledged", "lease", lease.Name, "error", err)
	}
	if r.replicas[lease.Name] = seen; lease.Name == r.ownName() {
		r.expire(now)
	}
}

// expire drops the replicas that have stopped renewing. It runs only when our own renewal has come
// back, since silence says nothing of the others while the server is out of reach. It needs the mutex.
func (r *Roster) expire(now time.Time) {
	wasCutOff := now.Sub(r.renewedAt) > r.holder.LeaseDuration/2
	r.renewedAt = now
	for name, replica := range r.replicas {
		duration := r.holder.LeaseDuration
		if seconds := replica.lease.Spec.LeaseDurationSeconds; seconds != nil {
			duration = time.Duration(*seconds) * time.Second
		}
		if wasCutOff {
			replica.seenAt = now
			r.replicas[name] = replica
		} else if now.Sub(replica.seenAt) > duration {
			delete(r.replicas, name)
			select {
			case r.funerals <- replica.lease:
			default: // the next replica to start finds it again
			}
		}
	}
}

// leaseFollower keeps a reflector's methods out of Roster's own.
type leaseFollower struct{ *Roster }

func (f leaseFollower) Add(lease any) error { return f.Update(lease) }

func (f leaseFollower) Update(lease any) error {
	return f.edit(func(now time.Time) { f.see(lease, now) })
}

func (f leaseFollower) Delete(lease any) error {
	name, err := cache.ObjectToName(lease)
	if err != nil {
		return err
	}
	return f.edit(func(time.Time) { delete(f.replicas, name.Name) })
}

func (f leaseFollower) Replace(leases []any, _ string) error {
	return f.edit(func(now time.Time) {
		clear(f.replicas)
		for _, lease := range leases {
			f.see(lease, now)
		}
	})
}

func (leaseFollower) Resync() error { return nil }

func (f leaseFollower) Narrow(options metav1.ListOptions) metav1.ListOptions {
	options.LabelSelector = replicaLabel + "=" + f.holder.group
	return options
}

// Answered leaves outages to the renewals, which meet them too.
func (f leaseFollower) Answered(err error) {
	if forbidden := apierrors.IsForbidden(err); !f.forbidden.Swap(forbidden) && forbidden {
		f.holder.Logger.Warn("Leases may not be read, so nothing becomes ready; grant list and watch on them", "namespace", f.holder.Namespace)
	}
}
