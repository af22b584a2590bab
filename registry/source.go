package registry

import (
	"reflect"
	"slices"
	"time"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/model"
)

// linger is how long a service stays, with no instances, once its registry has dropped it. Most
// drop one with its last instance, and a restart of that should cost the proxies no cluster.
const linger = 10 * time.Minute

// A source is what is known of one registry. It outlives the clients that read it.
type source struct {
	// owner is the McpBridge. For a client of the caller's it only names problems, and entry is zero.
	owner model.Key
	entry entry
	// runner is nil while the entry cannot be used.
	runner *runner

	hasAnswered bool
	members     map[string][]member
	// unlisted says since when the registry has lacked some of those hosts.
	unlisted map[string]time.Time

	failure string
	faults  []fault
	// mixed has the hosts of which a member asks for another protocol than its service has.
	mixed map[string]bool
}

func newSource(owner model.Key) *source {
	return &source{owner: owner, members: map[string][]member{}, unlisted: map[string]time.Time{}, mixed: map[string]bool{}}
}

func (s *source) stop() {
	if s.runner != nil {
		s.runner.stop()
	}
	s.runner, s.failure = nil, ""
}

func (s *source) touchAll(c *catalog) {
	for host := range s.members {
		c.touch(host)
	}
}

// collect takes the runner's news, and touches the hosts that it changes.
func (s *source) collect(c *catalog) {
	if s.runner == nil {
		return
	}
	var latest *answer
	if latest, s.failure = s.runner.take(); latest == nil {
		return
	}
	s.hasAnswered, s.faults = true, latest.faults
	for host, members := range latest.members {
		delete(s.unlisted, host)
		if !latest.unread[host] && !reflect.DeepEqual(members, s.members[host]) {
			s.members[host] = members
			c.touch(host)
		}
	}
	for host := range s.members {
		if _, isListed := latest.members[host]; !isListed && !latest.unread[host] && s.unlisted[host].IsZero() {
			s.members[host], s.unlisted[host] = nil, time.Now()
			c.touch(host)
		}
	}
}

func (s *source) forget(now time.Time, c *catalog) {
	for host, since := range s.unlisted {
		if now.Sub(since) >= linger {
			delete(s.members, host)
			delete(s.unlisted, host)
			c.touch(host)
		}
	}
}

// problems have their lines from the given set, since moving an entry is no change to it.
func (s *source) problems(input model.Set) (problems []model.Problem) {
	// What a registry that is not read costs depends on whether it ever was.
	outage, kept := model.Dropped, ""
	if s.hasAnswered {
		outage, kept = model.Approximated, "; its last instances stay"
	}
	faults := slices.Concat(s.entry.remarks, s.faults)
	for _, refusal := range s.entry.refusals {
		faults = append(faults, fault{refusal.field, refusal.reason, outage, refusal.message + kept})
	}
	if s.failure != "" { // which covers any one service that could not be read
		faults = slices.DeleteFunc(faults, func(f fault) bool { return f.reason == model.RegistryUnavailable })
		faults = append(faults, faultf(model.RegistryUnavailable, outage, "the registry cannot be read: %s%s", s.failure, kept))
	}
	for host := range s.mixed {
		faults = append(faults, faultf(model.Conflict, model.Approximated,
			"the service %.200q keeps its first instance's protocol, and others ask for another; register those under a name of their own", host))
	}
	bridge, _ := input.Get(s.owner)
	for _, f := range faults {
		problem := model.Problem{Object: s.owner, Field: check.Path(s.entry.field, f.field), Reason: f.reason, Effect: f.effect, Message: f.message}
		if origin := bridge.Origin; origin != nil {
			if problem.File, problem.Line = origin.File, origin.Line; origin.FieldLine != nil {
				problem.Line = origin.FieldLine(problem.Field)
			}
		}
		problems = append(problems, problem)
	}
	return problems
}
