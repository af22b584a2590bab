package controller

import (
	"slices"
	"time"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/replica"
	"github.com/xdskit/xdskit/model"
)

// maxReported bounds a fleet's part of a report. The rest follow as these get their statuses.
const maxReported = 500

// A rollout is one generation of a Gateway or Knative Ingress, on its way to the proxies.
type rollout struct {
	subject
	key model.Key
	// since is the first revision, of this replica's cache, that had it.
	since cache.Revision
	// done stays set through later changes, and while further proxies start. For a Gateway
	// it ends once there have been none for a while: attendedAt is when there last was one.
	done       bool
	attendedAt time.Time
}

// rollouts follows the objects whose status depends on proxies.
//
// Replicas report only what is not yet announced in an object's status. So reports are nearly empty at
// rest, and the status itself is what tells a new leader of a rollout that is done.
type rollouts struct {
	all, gateways map[model.Key]*rollout
	// open has those that are not both done and announced.
	open map[fleet]map[model.Key]*rollout
}

func newRollouts() *rollouts {
	return &rollouts{all: map[model.Key]*rollout{}, gateways: map[model.Key]*rollout{}, open: map[fleet]map[model.Key]*rollout{}}
}

// track takes in an object as it is at a revision.
func (rs *rollouts) track(key model.Key, s subject, revision cache.Revision, now time.Time) {
	r := rs.all[key]
	switch {
	case r == nil || r.digest != s.digest || r.fleet != s.fleet:
		changedClass := r != nil && r.digest == s.digest // an annotation makes no new generation
		rs.drop(key)
		r = &rollout{key: key, since: revision, done: s.announced && !changedClass, attendedAt: now}
		if rs.all[key] = r; s.isGateway {
			rs.gateways[key] = r
		}
	case s.servable && !r.servable: // what the proxies acknowledged before lacked it
		r.since, r.done = revision, false
	case s.announced && !r.announced: // the leader has seen reports that this replica missed
		r.done, r.attendedAt = true, now
	}
	r.subject, r.done = s, r.done && s.servable
	rs.file(r)
}

func (rs *rollouts) drop(key model.Key) {
	if r := rs.all[key]; r != nil {
		rs.close(r)
		delete(rs.all, key)
		delete(rs.gateways, key)
	}
}

func (rs *rollouts) file(r *rollout) {
	if !r.servable || r.done && r.announced {
		rs.close(r)
		return
	}
	if rs.open[r.fleet] == nil {
		rs.open[r.fleet] = map[model.Key]*rollout{}
	}
	rs.open[r.fleet][r.key] = r
}

func (rs *rollouts) close(r *rollout) {
	if delete(rs.open[r.fleet], r.key); len(rs.open[r.fleet]) == 0 {
		delete(rs.open, r.fleet)
	}
}

// acknowledged returns, in order, a fleet's open rollouts whose revisions are live on this replica. With
// the same order, replicas that have too many to report choose the same ones.
func (rs *rollouts) acknowledged(f fleet, isLive func(cache.Revision) bool) []replica.Digest {
	digests, live := []replica.Digest{}, map[cache.Revision]bool{}
	for _, r := range rs.open[f] {
		if _, asked := live[r.since]; !asked {
			live[r.since] = isLive(r.since)
		}
		if live[r.since] && !r.announced {
			digests = append(digests, r.digest)
		}
	}
	slices.Sort(digests)
	return digests[:min(len(digests), maxReported)]
}

// finish marks the rollouts that every replica with a proxy for them has reported, and returns their keys.
func (rs *rollouts) finish(reports map[string][]replica.Report, now time.Time) (finished []model.Key) {
	for f, open := range rs.open {
		replicas, votes := 0, map[replica.Digest]int{}
		for _, report := range reports[f.cluster] {
			if digests, attends := report[f.digest]; attends {
				replicas++
				for _, digest := range digests {
					votes[digest]++
				}
			}
		}
		if len(votes) == 0 {
			continue
		}
		for key, r := range open {
			if !r.done && votes[r.digest] == replicas {
				r.done, r.attendedAt = true, now
				rs.file(r)
				finished = append(finished, key)
			}
		}
	}
	return finished
}

// abandon reopens the rollouts of the Gateways that have had no proxy for a while, and returns their keys.
func (rs *rollouts) abandon(reports map[string][]replica.Report, now time.Time, grace time.Duration) (abandoned []model.Key) {
	for key, r := range rs.gateways {
		attends := func(report replica.Report) bool { _, has := report[r.fleet.digest]; return has }
		switch known := reports[r.fleet.cluster]; {
		case len(known) == 0 || slices.ContainsFunc(known, attends):
			r.attendedAt = now
		case r.done && now.Sub(r.attendedAt) > grace:
			r.done = false
			rs.file(r)
			abandoned = append(abandoned, key)
		}
	}
	return abandoned
}
