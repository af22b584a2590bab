package controller

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/replica"
	"github.com/xdskit/xdskit/model"
)

func TestABacklogDrainsThroughSmallReports(t *testing.T) {
	const objects = 5000
	class, rs, now := fleetOf("", model.Ingress, "", "knative"), newRollouts(), time.Now()
	for i := range objects {
		rs.track(model.Key{Name: fmt.Sprint(i)}, subject{fleet: class, digest: digestOf("%d", i), servable: true}, 1, now)
	}
	report := func(live bool) replica.Report {
		return replica.Report{class.digest: rs.acknowledged(class, func(cache.Revision) bool { return live })}
	}
	if finished := rs.finish(map[string][]replica.Report{"": {report(true), report(false)}}, now); len(finished) > 0 {
		t.Errorf("%d finished while a replica's proxy lagged", len(finished))
	}

	for left := objects; left > 0; {
		if encoded, err := json.Marshal(report(true)); err != nil || len(encoded) > 10_000 {
			t.Fatalf("a report has %d bytes: %v", len(encoded), err)
		}
		finished := rs.finish(map[string][]replica.Report{"": {report(true), report(true), {}}}, now)
		if len(finished) == 0 {
			t.Fatalf("%d never finish", left)
		}
		for _, key := range finished {
			written := rs.all[key].subject
			written.announced = true
			rs.track(key, written, 2, now)
			left--
		}
	}
	if left := report(true)[class.digest]; len(left)+len(rs.open) > 0 {
		t.Errorf("at rest, %d are reported and %d fleets are open", len(left), len(rs.open))
	}
}

func TestARecreatedObjectIsNotDone(t *testing.T) {
	key, rs := model.Key{Name: "web"}, newRollouts()
	rs.track(key, subject{digest: "first", servable: true, announced: true}, 1, time.Now())
	if !rs.all[key].done {
		t.Error("an announced rollout starts afresh")
	}
	if rs.track(key, subject{digest: "second", servable: true}, 2, time.Now()); rs.all[key].done {
		t.Error("another object of the name is done")
	}
}
