package gatewayapi

import (
	"fmt"
	"math"
	"net/http"
	"regexp"
	"time"

	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// addRetry has a request sent again after the listed statuses, and after any failure of
// its connection, which includes the timeout of one try.
func (l *lowering) addRetry(action *route.Spec, written *gatewayv1.HTTPRouteRetry, at *report.Field) (ok bool) {
	if written == nil {
		return true
	}
	retry := &route.Retry{On: []string{"connect-failure", "refused-stream", "reset"}, OtherEndpoints: true}
	var faults check.Faults
	attempts := ptr.Deref(written.Attempts, 1)
	faults.Require(attempts >= 0, "attempts", "must not be negative")
	retry.Attempts = uint32(min(attempts, math.MaxInt32))
	for i, code := range written.Codes {
		faults.Require(code >= http.StatusBadRequest && code <= 599, check.Item("codes", i), "must be 400 to 599")
		retry.Statuses = append(retry.Statuses, uint32(code))
	}
	var err error
	retry.Backoff, err = parseDuration(written.Backoff)
	faults.Add("backoff", err)
	if l.problems.Invalid(at, model.AnswersError, faults.Err()) {
		return false
	}
	if attempts == 0 {
		return true
	}
	if retry.Backoff > 0 {
		l.problems.Addf(at.Child("backoff"), model.Unsupported, model.Approximated,
			"Envoy waits a random time up to this before the first retry, so it is no minimum")
	}
	action.Retry = retry
	return true
}

// addTimeouts goes after addRetry.
func (l *lowering) addTimeouts(action *route.Spec, timeouts *gatewayv1.HTTPRouteTimeouts, at *report.Field) (ok bool) {
	if timeouts == nil {
		return true
	}
	request, err := parseDuration(timeouts.Request)
	invalid := l.problems.Invalid(at.Child("request"), model.AnswersError, err)
	backend, err := parseDuration(timeouts.BackendRequest)
	invalid = l.problems.Invalid(at.Child("backendRequest"), model.AnswersError, err) || invalid
	switch {
	case action.Retry != nil:
		action.Timeout, action.Retry.PerTryTimeout = request, backend
	case request == 0 || backend == 0: // without retries, a request is one backend request
		action.Timeout = max(request, backend)
	default:
		action.Timeout = min(request, backend)
	}
	return !invalid
}

var durationSyntax = regexp.MustCompile(`^([0-9]{1,5}(h|m|s|ms)){1,4}$`)

func parseDuration(written *gatewayv1.Duration) (time.Duration, error) {
	if written == nil {
		return 0, nil
	}
	if !durationSyntax.MatchString(string(*written)) {
		return 0, fmt.Errorf("%.40q is not a duration; write whole numbers with h, m, s or ms, such as 1m30s", *written)
	}
	return time.ParseDuration(string(*written))
}
