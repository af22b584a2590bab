package ingress

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

func timeoutFamily() Family {
	return Family{Title: "Timeouts and retries", Annotations: []Annotation{
		{
			Name:   "proxy-connect-timeout",
			Key:    "proxy-connect-timeout",
			read:   func(s *settings, v *value) { s.backend.tuning.ConnectTimeout = v.seconds() },
			Effect: "Seconds to connect; by default 5",
		},
		{
			Name:   "proxy-read-timeout",
			Grade:  Partly,
			Key:    "proxy-read-timeout",
			read:   func(s *settings, v *value) { s.timeouts.idle = v.seconds() },
			Effect: "504 after this many seconds in which no bytes move, either way; by default 60. Such a request is not retried",
		},
		{
			Name:   "proxy-send-timeout",
			Grade:  Partly,
			Key:    "proxy-send-timeout",
			read:   func(s *settings, v *value) { s.timeouts.send = v.seconds() },
			Effect: "The same timeout, so the longer of the two counts",
		},
		{
			Name:   "timeout",
			Of:     Higress,
			read:   func(s *settings, v *value) { s.timeouts.whole = cmp.Or(v.seconds(), s.timeouts.whole) },
			Effect: "Seconds for the whole request",
		},
		{
			Name:  "proxy-next-upstream",
			Of:    Both,
			Grade: Partly,
			Key:   "proxy-next-upstream",
			read:  readRetryConditions,
			Effect: "What is retried; by default `error timeout`. " +
				"Without `non_idempotent` a POST, PATCH or LOCK never is, where nginx retried one that had not connected",
		},
		{
			Name:   "proxy-next-upstream-tries",
			Of:     Both,
			Grade:  Partly,
			Key:    "proxy-next-upstream-tries",
			read:   func(s *settings, v *value) { s.timeouts.tries = new(v.number(0, 1000)) },
			Effect: "The tries in all, by default 3; 0 gives 10, not no limit. In Higress's dialect it counts the retries",
		},
		{
			Name:  "proxy-next-upstream-timeout",
			Of:    Both,
			Grade: Ignored,
			Key:   "proxy-next-upstream-timeout",
			read:  readTryTimeout,
			Effect: "Envoy has no time within which retries must start; lower proxy-next-upstream-tries. " +
				"In Higress's dialect it is carried out, as the seconds for each try",
		},
	}}
}

type timeouts struct {
	idle, send, whole, eachTry time.Duration
	// conditions is nil for the dialect's own.
	conditions *route.Retry
	tries      *uint32
	retry      *route.Retry
}

func readTryTimeout(s *settings, v *value) {
	s.timeouts.eachTry = v.seconds()
	if s.timeouts.eachTry > 0 && v.isNginx() {
		v.fail(model.Unsupported, "Envoy has no time within which retries must start; lower proxy-next-upstream-tries")
	}
}

// onFailure returns Envoy's conditions for a backend that gives no answer.
func (w *work) onFailure() []string {
	if w.isNginx() {
		return []string{"connect-failure", "reset"}
	}
	return []string{"5xx"}
}

func readRetryConditions(s *settings, v *value) {
	retry, off := &route.Retry{OnlyIdempotent: true}, false
	for _, word := range strings.Fields(strings.ReplaceAll(v.text, ",", " ")) {
		status, err := strconv.ParseUint(strings.TrimPrefix(word, "http_"), 10, 32)
		switch word {
		case "off":
			off = true
		case "non_idempotent":
			retry.OnlyIdempotent = false
		case "error", "timeout", "invalid_header":
			retry.On = v.onFailure()
		default:
			v.require(strings.HasPrefix(word, "http_") && err == nil && check.Status(uint32(status)) == nil,
				"must list some of error, timeout, invalid_header, http_STATUS, non_idempotent and off")
			retry.Statuses = append(retry.Statuses, uint32(status))
		}
	}
	if off {
		retry = &route.Retry{}
	}
	s.timeouts.conditions = retry
}

func (r *reading) finishTimeouts() {
	s, t := r.settings, &r.settings.timeouts
	if s.has("proxy-send-timeout") {
		if s.has("proxy-read-timeout") && t.send != t.idle {
			r.problems.Addf(s.at("proxy-send-timeout"), model.Unsupported, model.Approximated,
				"Envoy has one timeout for reading and sending, so the longer counts; make the two alike")
		}
		t.idle = max(t.idle, t.send)
	}
	if !r.isNginx() && !s.has("proxy-next-upstream", "proxy-next-upstream-tries", "proxy-next-upstream-timeout") {
		return
	}
	retry := ptr.Deref(t.conditions, route.Retry{On: r.onFailure(), OnlyIdempotent: true})
	retry.Attempts, retry.PerTryTimeout, retry.OtherEndpoints = ptr.Deref(t.tries, 3), t.eachTry, true
	retry.OnlyIdempotent = retry.OnlyIdempotent && !r.config.retriesAll
	if r.isNginx() {
		retry.Attempts = cmp.Or(retry.Attempts, 10) - 1
	}
	t.retry = &retry
	if retry.Attempts == 0 || len(retry.On)+len(retry.Statuses) == 0 {
		t.retry = nil
	}
}

func (r *rule) applyTimeouts() {
	t, standard := &r.settings.timeouts, r.config.defaults.timeouts.idle
	r.spec.Timeout, r.spec.Retry = t.whole, t.retry
	idle := t.idle
	if idle != 0 { // it must not end a request that has been given longer
		idle = max(idle, t.whole)
	}
	if idle != standard {
		r.spec.IdleTimeout = new(idle)
	}
}
