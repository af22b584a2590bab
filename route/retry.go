package route

import (
	"fmt"
	"slices"
	"strings"
	"time"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	previoushostsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/retry/host/previous_hosts/v3"
	previousprioritiesv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/retry/priority/previous_priorities/v3"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/wire"
)

// How often Envoy draws again for an endpoint that a request has not tried. A hash makes the same draws
// for each retry, so with two endpoints and n draws, one client in 2^n never reaches the other.
const endpointDraws = 32

// Retry sends a request again after some failures.
type Retry struct {
	// Attempts is the number of tries after the first.
	Attempts uint32
	// On lists Envoy's conditions, such as "5xx" and "connect-failure". Statuses are retried too.
	On       []string
	Statuses []uint32
	// PerTryTimeout is the route's if zero, and Backoff 25 milliseconds.
	PerTryTimeout, Backoff time.Duration
	// OtherEndpoints avoids those that were tried, and OtherPriorities their priorities.
	OtherEndpoints, OtherPriorities bool
	// OnlyIdempotent never repeats a POST, PATCH or LOCK.
	OnlyIdempotent bool
}

// Envoy ignores a condition that it does not know.
func retryConditions() []string {
	return []string{
		"5xx", "gateway-error", "reset", "reset-before-request", "connect-failure", "envoy-ratelimited", "retriable-4xx",
		"refused-stream", "retriable-status-codes", "retriable-headers", "http3-post-connect-failure",
		"cancelled", "deadline-exceeded", "internal", "resource-exhausted", "unavailable",
	}
}

// Validate reports all that would make Envoy refuse or ignore the settings.
func (r Retry) Validate() error {
	var faults check.Faults
	faults.Require(r.Attempts > 0, "attempts", "must be at least 1")
	for i, condition := range r.On {
		if known := retryConditions(); !slices.Contains(known, condition) {
			faults.AddItem("on", i, fmt.Errorf("%.40q is not a condition; use %s", condition, strings.Join(known, ", ")))
		}
	}
	for i, status := range r.Statuses {
		faults.AddItem("statuses", i, check.Status(status))
	}
	faults.Add("perTryTimeout", check.Timeout(&r.PerTryTimeout))
	faults.Add("backoff", check.Timeout(&r.Backoff))
	faults.Require(r.Backoff <= 24*time.Hour, "backoff", "must be at most 24h") // its maximum is ten times as long
	return faults.Err()
}

func (r *Retry) build() *routev3.RetryPolicy {
	if r == nil {
		return nil
	}
	conditions := r.On
	if len(r.Statuses) > 0 && !slices.Contains(conditions, "retriable-status-codes") {
		conditions = append(slices.Clip(conditions), "retriable-status-codes")
	}
	built := &routev3.RetryPolicy{RetryOn: strings.Join(conditions, ","), NumRetries: wrapperspb.UInt32(r.Attempts), RetriableStatusCodes: r.Statuses}
	if r.PerTryTimeout > 0 {
		built.PerTryTimeout = durationpb.New(r.PerTryTimeout)
	}
	if r.Backoff > 0 {
		built.RetryBackOff = &routev3.RetryPolicy_RetryBackOff{BaseInterval: durationpb.New(r.Backoff)}
	}
	if r.OnlyIdempotent {
		others := ValueMatch{Name: ":method", Type: ValueRegex, Value: "POST|PATCH|LOCK", Invert: true}
		built.RetriableRequestHeaders = []*routev3.HeaderMatcher{others.buildHeader(Site{})}
	}
	if r.OtherEndpoints {
		built.HostSelectionRetryMaxAttempts = endpointDraws
		built.RetryHostPredicate = []*routev3.RetryPolicy_RetryHostPredicate{{
			Name:       "previous_hosts",
			ConfigType: &routev3.RetryPolicy_RetryHostPredicate_TypedConfig{TypedConfig: wire.Pack(&previoushostsv3.PreviousHostsPredicate{})},
		}}
	}
	if r.OtherPriorities {
		built.RetryPriority = &routev3.RetryPolicy_RetryPriority{
			Name:       "previous_priorities",
			ConfigType: &routev3.RetryPolicy_RetryPriority_TypedConfig{TypedConfig: wire.Pack(&previousprioritiesv3.PreviousPrioritiesConfig{UpdateFrequency: 2})},
		}
	}
	return built
}
