package gatewayapi

import (
	"net/http"
	"slices"

	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// A lowering turns one route into rules.
type lowering struct {
	*Source
	run      *memo.Run
	problems report.Report
	purpose
	ruleNames []gatewayv1.SectionName
	// weight is that of the rules so far.
	weight int
}

// A purpose is what a route is lowered for.
type purpose struct {
	traffic hosts.Traffic
	grpc    bool
	// inMesh is set for a route that is attached to a Service.
	inMesh bool
}

func (l *lowering) lowerHTTPRoute(written *gatewayv1.HTTPRoute) hosts.Route {
	rules := written.Spec.Rules
	if len(rules) == 0 {
		rules = []gatewayv1.HTTPRouteRule{{}} // the API's default
	}
	lowered := hosts.Route{Rules: make([]route.Spec, 0, len(rules))}
	for index := range rules {
		rule, at, first := &rules[index], report.At("spec.rules").Item(index), len(lowered.Rules)
		for i := range max(len(rule.Matches), 1) {
			if match, ok := l.lowerMatch(rule, i, at); ok {
				lowered.Rules = append(lowered.Rules, route.Spec{Name: hosts.RuleName(l.problems.Object, index, i), Match: match})
			}
		}
		lowered.ServesAny = l.addAction(lowered.Rules[first:], rule, at) || lowered.ServesAny
	}
	return lowered
}

// addAction completes the specs of a rule's matches, and reports whether any is served as written.
func (l *lowering) addAction(specs []route.Spec, rule *gatewayv1.HTTPRouteRule, at *report.Field) (served bool) {
	l.checkRuleName(rule.Name, at)
	action, sound := l.lowerAction(rule, at)
	l.weight += len(specs) * hosts.Weight(&action)
	sound = sound && l.weight <= hosts.MaxRoutes
	for i := range specs {
		action.Name, action.Match = specs[i].Name, specs[i].Match
		if sound && !l.problems.Invalid(at, model.AnswersError, action.Validate()) {
			specs[i], served = action, true
		} else {
			specs[i] = l.closed(specs[i])
		}
	}
	return served
}

// checkRuleName costs a rule nothing, as its routes are named by its place.
func (l *lowering) checkRuleName(name *gatewayv1.SectionName, ruleAt *report.Field) {
	switch {
	case name == nil:
	case check.Hostname(string(*name)) != nil:
		l.problems.Addf(ruleAt.Child("name"), model.InvalidValue, model.Ignored, "must be letters, digits, '-' and '.'")
	case slices.Contains(l.ruleNames, *name):
		l.problems.Addf(ruleAt.Child("name"), model.Conflict, model.Ignored, "an earlier rule is called %q too; rename one", *name)
	default:
		l.ruleNames = append(l.ruleNames, *name)
	}
}

// site returns what a filter's settings need to know of the proxy.
func (l *lowering) site() route.Site {
	return route.Site{StockRegexLimit: l.Options.Bootstrap.StockRegexLimit}
}

func (l *lowering) closed(spec route.Spec) route.Spec {
	spec = hosts.Closed(spec)
	if l.grpc { // which its clients read as UNAVAILABLE
		spec.Response.Status = http.StatusServiceUnavailable
	}
	return spec
}

// lowerAction returns all of a rule but its matches, and whether that can be served.
func (l *lowering) lowerAction(rule *gatewayv1.HTTPRouteRule, at *report.Field) (action route.Spec, sound bool) {
	readable := !l.problems.TakeUnread(at, model.AnswersError)
	var filtersOK, backendsOK bool
	action.Filters, filtersOK = l.lowerFilters(rule.Filters, at.Child("filters"))
	action.Backends, backendsOK = l.lowerBackends(rule.BackendRefs, at.Child("backendRefs"))
	if action.Filters.Redirect != nil && len(rule.BackendRefs) > 0 {
		l.problems.Addf(at.Child("backendRefs"), model.InvalidValue, model.Ignored, "a rule that redirects reaches no backend; remove them")
		action.Backends = nil
	}
	guardsOK := l.checkBackendAuthorizations(&action, at)
	retryOK := l.addRetry(&action, rule.Retry, at.Child("retry"))
	timeoutsOK := l.addTimeouts(&action, rule.Timeouts, at.Child("timeouts"))
	sessionOK := l.addSession(&action, rule, at)
	return action, readable && filtersOK && backendsOK && guardsOK && retryOK && timeoutsOK && sessionOK
}
