package replica

import (
	"context"
	"sync"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/flowcontrol"
	"k8s.io/client-go/util/workqueue"

	"github.com/xdskit/xdskit/model"
)

const (
	statusWorkers = 4
	statusTimeout = 30 * time.Second
	// A status that another writer keeps undoing is repaired at growing intervals.
	firstRepairDelay, longestRepairDelay = 10 * time.Millisecond, 30 * time.Second
)

// Statuses are those of one set, such as a translate.StatusSet.
type Statuses interface {
	Get(model.Key) (model.Status, bool)
}

// StatusWriter keeps the statuses in one cluster as they were computed. Every replica runs
// one, and they elect the one that writes. It is safe for concurrent use.
type StatusWriter struct {
	holder  leaseHolder
	objects *statusClient
	// repairs grows with each write of a status, until another is computed.
	repairs *flowcontrol.Backoff
	// fed is closed by the first update that has the cluster.
	fed chan struct{}

	mutex    sync.Mutex
	set      model.Set
	statuses Statuses
	isFed    bool
	// queue is nil unless this replica leads.
	queue workqueue.TypedRateLimitingInterface[model.Key]
}

// NewStatusWriter returns a writer to a server, which it does not yet contact. It sends 100
// requests a second at most, unless the server's configuration sets QPS.
func NewStatusWriter(server *rest.Config, config Config) (*StatusWriter, error) {
	holder, err := newLeaseHolder(server, config)
	if err != nil {
		return nil, err
	}
	objects, err := newStatusClient(withOwnRateLimit(server), holder.ControllerName)
	if err != nil {
		return nil, err
	}
	w := &StatusWriter{holder: holder, objects: objects, repairs: flowcontrol.NewBackOff(firstRepairDelay, longestRepairDelay), fed: make(chan struct{})}
	objects.onWrite = w.countWrite
	return w, nil
}

func (w *StatusWriter) countWrite(key model.Key) {
	before := w.repairs.Get(key.String())
	if w.repairs.Next(key.String(), time.Now()); before < time.Second && w.repairs.Get(key.String()) >= time.Second {
		w.holder.Logger.Warn("another writer keeps undoing a status; give each installation its own controller name", "object", key.String())
	}
}

func hasCluster(set model.Set, cluster string) bool {
	for key := range set.All() {
		if key.ClusterID == cluster {
			return true
		}
	}
	return false
}

// Update takes a set whose objects are as the server gave them, the statuses that were computed
// from it, and the keys of those that differ from the last update's. It does not block. Call
// it also when only a written status has changed, so that one which was overwritten is repaired.
func (w *StatusWriter) Update(set model.Set, statuses Statuses, changed []model.Key) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if !w.isFed && hasCluster(set, w.holder.Cluster) { // a replica that cannot read it must leave the lead to one that can
		w.isFed = true
		close(w.fed)
	}
	previous := w.set
	if w.set, w.statuses = set, statuses; w.queue == nil {
		return
	}
	for _, key := range changed {
		w.repairs.DeleteEntry(key.String())
		w.enqueue(key)
	}
	for key := range set.Rewritten(previous) {
		if _, exists := set.Get(key); exists { // one that left is among the changed, if it was ours
			w.enqueue(key)
		}
	}
}

// enqueue needs the mutex.
func (w *StatusWriter) enqueue(key model.Key) {
	if key.ClusterID == w.holder.Cluster {
		w.queue.AddAfter(key, w.repairs.Get(key.String()))
	}
}

// Run stands for election from the first update that has its cluster until ctx ends, and writes while it leads.
// Call it once.
func (w *StatusWriter) Run(ctx context.Context) error {
	select {
	case <-w.fed:
		return w.holder.whileLeading(ctx, w.lead)
	case <-ctx.Done():
		return nil
	}
}

func (w *StatusWriter) lead(term context.Context) {
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[model.Key](50*time.Millisecond, time.Minute))
	w.mutex.Lock()
	w.queue = queue
	for key := range w.set.Rewritten(model.Set{}) { // any may have an entry that an earlier leader left
		w.enqueue(key)
	}
	w.mutex.Unlock()

	var workers sync.WaitGroup
	for range statusWorkers {
		workers.Go(func() { w.work(term, queue) })
	}
	<-term.Done()
	w.mutex.Lock()
	w.queue = nil
	w.mutex.Unlock()
	queue.ShutDown()
	workers.Wait()
}

func (w *StatusWriter) work(term context.Context, queue workqueue.TypedRateLimitingInterface[model.Key]) {
	for {
		key, closed := queue.Get()
		if closed || term.Err() != nil {
			return
		}
		if err := w.write(term, key); err == nil || term.Err() != nil {
			queue.Forget(key)
		} else {
			if queue.NumRequeues(key) == 0 {
				w.holder.Logger.Warn("cannot write a status, and will keep trying", "object", key.String(), "error", err)
			}
			queue.AddRateLimited(key)
		}
		queue.Done(key)
	}
}

func (w *StatusWriter) write(ctx context.Context, key model.Key) error {
	w.mutex.Lock()
	set, statuses := w.set, w.statuses
	w.mutex.Unlock()
	ctx, cancel := context.WithTimeout(ctx, statusTimeout)
	defer cancel()
	known, inSet := set.Get(key)
	if !inSet {
		return w.objects.withdraw(ctx, key)
	}
	status, _ := statuses.Get(key)
	return w.objects.write(ctx, key, known.Object, status)
}
