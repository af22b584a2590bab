package gatewayapi

import (
	"fmt"
	"regexp"
	"time"

	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/input"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// A lowering turns one HTTPRoute into rules.
type lowering struct {
	*Source
	run      *memo.Run
	problems report.Report
	// inMesh is set for a route that is attached to a Service.
	inMesh bool
}

func (s *Source) lowerRoute(run *memo.Run, object input.Object[gatewayv1.HTTPRoute]) hosts.Route {
	return (&lowering{Source: s, run: run}).lower(object)
}

func (s *Source) lowerMeshRoute(run *memo.Run, object input.Object[gatewayv1.HTTPRoute]) hosts.Route {
	return (&lowering{Source: s, run: run, inMesh: true}).lower(object)
}

func (l *lowering) lower(object input.Object[gatewayv1.HTTPRoute]) hosts.Route {
	l.problems = report.Report{Object: object.Key, Unread: object.Unread}
	rules := object.Value.Spec.Rules
	if len(rules) == 0 {
		rules = []gatewayv1.HTTPRouteRule{{}} // the API's default
	}
	lowered := hosts.Route{Created: object.Value.CreationTimestamp.Time, Rules: make([]route.Spec, 0, len(rules))}
	for i := range rules {
		l.addRule(&lowered, &rules[i], i)
	}
	if keepsItsScope(&object.Value.Spec, object.Unread) && l.problems.TakeUnknown(report.At("spec"), model.AnswersError) {
		for i, rule := range lowered.Rules {
			lowered.Rules[i], lowered.Sound = hosts.Closed(rule), false
		}
	}
	lowered.Problems, lowered.Lost = l.problems.Problems, len(lowered.Rules) == 0
	return lowered
}

// addRule appends a spec for each match that can be built.
func (l *lowering) addRule(lowered *hosts.Route, rule *gatewayv1.HTTPRouteRule, index int) {
	at := report.At("spec.rules").Item(index)
	first := len(lowered.Rules)
	for i := range max(len(rule.Matches), 1) {
		if match, ok := l.lowerMatch(rule, i, at); ok {
			lowered.Rules = append(lowered.Rules, route.Spec{Name: hosts.RuleName(l.problems.Object, index, i), Match: match})
		}
	}
	action, sound := l.lowerAction(rule, at)
	for i := first; i < len(lowered.Rules); i++ {
		spec := &lowered.Rules[i]
		action.Name, action.Match = spec.Name, spec.Match
		if sound && !l.problems.Invalid(at, model.AnswersError, action.Validate()) {
			*spec, lowered.Sound = action, true
		} else {
			*spec = hosts.Closed(*spec)
		}
	}
}

// lowerAction returns all of a rule but its matches, and whether that can be served.
func (l *lowering) lowerAction(rule *gatewayv1.HTTPRouteRule, at *report.Field) (action route.Spec, sound bool) {
	readable := !l.problems.TakeUnread(at, model.AnswersError)
	var filtersOK, backendsOK, timeoutOK bool
	action.Filters, filtersOK = l.lowerFilters(rule.Filters, at.Child("filters"))
	action.Backends, backendsOK = l.lowerBackends(rule.BackendRefs, at.Child("backendRefs"))
	action.Timeout, timeoutOK = l.lowerTimeouts(rule.Timeouts, at.Child("timeouts"))
	if action.Filters.Redirect != nil && len(rule.BackendRefs) > 0 {
		l.problems.Addf(at.Child("backendRefs"), model.InvalidValue, model.Ignored, "a rule that redirects reaches no backend; remove them")
		action.Backends = nil
	}
	if rule.Retry != nil {
		l.problems.Addf(at.Child("retry"), model.Unsupported, model.Ignored, "retries are not supported; remove this field")
	}
	if rule.SessionPersistence != nil {
		l.problems.Addf(at.Child("sessionPersistence"), model.Unsupported, model.Ignored, "session persistence is not supported; remove this field")
	}
	return action, readable && filtersOK && backendsOK && timeoutOK
}

// lowerTimeouts returns the shorter of the two: without retries, a request is one
// backend request.
func (l *lowering) lowerTimeouts(timeouts *gatewayv1.HTTPRouteTimeouts, at *report.Field) (timeout time.Duration, ok bool) {
	if timeouts == nil {
		return 0, true
	}
	request, err := parseDuration(timeouts.Request)
	invalid := l.problems.Invalid(at.Child("request"), model.AnswersError, err)
	backend, err := parseDuration(timeouts.BackendRequest)
	invalid = l.problems.Invalid(at.Child("backendRequest"), model.AnswersError, err) || invalid
	if request == 0 || backend == 0 {
		return max(request, backend), !invalid
	}
	return min(request, backend), !invalid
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
