package controller

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/replica"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/registry"
	"github.com/xdskit/xdskit/translate"
)

// A reconciler is the state of a controller's one loop.
type reconciler struct {
	*Controller
	served   *served
	rollouts *rollouts
	started  map[string]*cluster
	running  sync.WaitGroup

	watched *registry.Update
	// stored is the cache's set, at revision.
	stored   model.Set
	revision cache.Revision
	// handedOver are the statuses that the writers have.
	handedOver translate.StatusSet
}

func newReconciler(c *Controller) *reconciler {
	return &reconciler{Controller: c, served: newServed(c.config), rollouts: newRollouts()}
}

func (r *reconciler) run(ctx context.Context) {
	defer r.running.Wait()
	patrol := time.NewTicker(max(r.config.LeaseDuration/4, time.Millisecond))
	defer patrol.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.woken:
		case now := <-patrol.C:
			r.restate(r.rollouts.abandon(r.reports(), now, 2*r.config.LeaseDuration))
		}
		latest := r.latest.Load() // first, so that a removed cluster's writer never gets the set without it
		r.startClusters(ctx)
		if latest != nil {
			r.reconcile(latest)
		}
		r.publishReports()
	}
}

func (r *reconciler) startClusters(ctx context.Context) {
	current := r.currentClusters()
	for id, started := range r.started {
		if current[id] != started {
			started.stop()
		}
	}
	for _, added := range current {
		if added.stop == nil {
			added.start(ctx, &r.running, r.config.Logger)
		}
	}
	r.started = current
}

// reconcile stores twice: states follow from the statuses of new objects, and then change those.
// The writers see only the outcome.
func (r *reconciler) reconcile(latest *registry.Update) {
	if latest != r.watched {
		r.takeIn(latest)
	}
	r.restate(r.rollouts.finish(r.reports(), time.Now()))
	r.store()
	statuses := r.cache.Statuses()
	changed := statuses.Changes(r.handedOver)
	for _, started := range r.started {
		started.writer.Update(latest.Input, statuses, changed)
	}
	r.handedOver = statuses
}

func (r *reconciler) takeIn(latest *registry.Update) {
	var previous registry.Update
	if r.watched != nil {
		previous = *r.watched
	}
	r.watched = latest
	readdressed := r.served.follow(latest.Set)
	started := time.Now()
	stored := r.store()
	elapsed := time.Since(started)

	statuses := r.cache.Statuses()
	touched := slices.AppendSeq(statuses.Changes(r.handedOver), latest.Input.Rewritten(previous.Input))
	for _, key := range touched {
		if key.GroupKind() != kind.Gateway && key.GroupKind() != kind.KnativeIngress {
			continue
		}
		located, _ := latest.Input.Get(key)
		computed, _ := statuses.Get(key)
		if s, isSubject := subjectOf(key, located.Object, computed); isSubject {
			r.rollouts.track(key, s, r.revision, started)
		} else {
			r.rollouts.drop(key)
		}
	}
	r.restate(slices.Concat(touched, readdressed))
	if r.config.Stored != nil && (stored || !slices.Equal(latest.Problems, previous.Problems)) {
		r.config.Stored(Update{Revision: r.revision, Set: r.stored, Elapsed: elapsed, Problems: slices.Concat(r.problems(statuses), latest.Problems)})
	}
}

func (r *reconciler) restate(keys []model.Key) {
	for _, key := range keys {
		r.served.restate(key, r.rollouts.all[key])
	}
}

// store reports whether there was anything new to store.
func (r *reconciler) store() bool {
	if r.revision > 0 && r.stored == r.served.set {
		return false
	}
	r.stored, r.revision = r.served.set, r.cache.Store(r.served.set)
	return true
}

// problems leaves out that another controller's route finds no Gateway, as it is not served that one.
func (r *reconciler) problems(statuses translate.StatusSet) []model.Problem {
	return slices.DeleteFunc(r.cache.Problems(), func(problem model.Problem) bool {
		_, isOurs := statuses.Get(problem.Object)
		return !isOurs && problem.Object.Group == kind.Gateway.Group && kind.HasOwnStatus(problem.Object.GroupKind())
	})
}

// reports returns every replica's, by cluster.
func (r *reconciler) reports() map[string][]replica.Report {
	reports := make(map[string][]replica.Report, len(r.started))
	for id, started := range r.started {
		reports[id] = started.roster.Reports()
	}
	return reports
}

func (r *reconciler) publishReports() {
	fleets := r.proxies.byFleet()
	for id, started := range r.started {
		report := replica.Report{}
		for f, members := range fleets {
			if f.cluster == id {
				report[f.digest] = r.rollouts.acknowledged(f, func(revision cache.Revision) bool {
					return !slices.ContainsFunc(members, func(proxy model.Proxy) bool { return !r.server.Progress(proxy, revision).Live() })
				})
			}
		}
		started.roster.Publish(report)
	}
}
