package filter

import (
	"slices"
	"strconv"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	customresponsev3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/custom_response/v3"
	redirectpolicyv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/http/custom_response/redirect_policy/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"

	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/route"
)

const errorPagesName = "xdskit.error_pages"

// ErrorPageHeader marks the request for an error page. Route tables remove it from those of clients.
const ErrorPageHeader = "x-xdskit-error-page"

// ErrorPages replaces some answers by those to "GET /", which is routed afresh with the status in X-Code.
type ErrorPages struct {
	Statuses []int
	// OnlyOwn leaves a backend's answers alone.
	OnlyOwn bool
	// Hostname replaces that request's host, unless it is empty.
	Hostname string
	// Headers are set on it.
	Headers []route.Header
}

// Envoy logs two warnings for each list that has the filter itself, so only the routes that need it bring it.
func errorPagesFilter() listener.HTTPFilter { return wrapperFilter(errorPagesName) }

// Config returns the settings of a route, or why Envoy would refuse them.
func (e ErrorPages) Config() (route.FilterConfig, error) {
	var choices []*choice
	for _, status := range e.Statuses {
		code := strconv.Itoa(status)
		when := inputIs(&matcherv3.HttpResponseStatusCodeMatchInput{}, code)
		if e.OnlyOwn {
			when = allOf(when, inputIs(&matcherv3.HttpResponseLocalReplyMatchInput{}, "true"))
		}
		choices = append(choices, &choice{Predicate: when, OnMatch: action("page", e.fetch(code))})
	}
	return route.NewFilterConfig(errorPagesName, wrapped(&customresponsev3.CustomResponse{CustomResponseMatcher: firstOf(choices)}))
}

func (e ErrorPages) fetch(code string) *redirectpolicyv3.RedirectPolicy {
	target := &routev3.RedirectAction{HostRedirect: e.Hostname, PathRewriteSpecifier: &routev3.RedirectAction_PathRedirect{PathRedirect: "/"}, StripQuery: true}
	edits := &route.HeaderEdits{Set: append(slices.Clip(e.Headers), route.Header{Name: "x-code", Value: code})}
	return &redirectpolicyv3.RedirectPolicy{
		RedirectActionSpecifier: &redirectpolicyv3.RedirectPolicy_RedirectAction{RedirectAction: target},
		RequestHeadersToAdd:     route.Build(route.Spec{Filters: route.Filters{RequestHeaders: edits}}, route.Site{})[0].RequestHeadersToAdd,
	}
}
