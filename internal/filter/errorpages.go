package filter

import (
	"slices"
	"strconv"

	xdscorev3 "github.com/cncf/xds/go/xds/core/v3"
	xdsmatcherv3 "github.com/cncf/xds/go/xds/type/matcher/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	customresponsev3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/custom_response/v3"
	redirectpolicyv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/http/custom_response/redirect_policy/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/wire"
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
	// Headers are set on it, as text.
	Headers []route.Header
}

// Envoy logs two warnings for each list that has the filter itself, so only the routes that need it bring it.
func errorPagesFilter() listener.HTTPFilter { return wrapperFilter(errorPagesName) }

type predicate = xdsmatcherv3.Matcher_MatcherList_Predicate

// Config returns the settings of a route, or why Envoy would refuse them.
func (e ErrorPages) Config() (route.FilterConfig, error) {
	list := &xdsmatcherv3.Matcher_MatcherList{}
	for _, status := range e.Statuses {
		code := strconv.Itoa(status)
		when := inputIs(&matcherv3.HttpResponseStatusCodeMatchInput{}, code)
		if e.OnlyOwn {
			both := []*predicate{when, inputIs(&matcherv3.HttpResponseLocalReplyMatchInput{}, "true")}
			when = &predicate{MatchType: &xdsmatcherv3.Matcher_MatcherList_Predicate_AndMatcher{
				AndMatcher: &xdsmatcherv3.Matcher_MatcherList_Predicate_PredicateList{Predicate: both},
			}}
		}
		action := &xdsmatcherv3.Matcher_OnMatch_Action{Action: &xdscorev3.TypedExtensionConfig{Name: "page", TypedConfig: wire.Pack(e.fetch(code))}}
		list.Matchers = append(list.Matchers, &xdsmatcherv3.Matcher_MatcherList_FieldMatcher{Predicate: when, OnMatch: &xdsmatcherv3.Matcher_OnMatch{OnMatch: action}})
	}
	matcher := &xdsmatcherv3.Matcher{MatcherType: &xdsmatcherv3.Matcher_MatcherList_{MatcherList: list}}
	return route.NewFilterConfig(errorPagesName, wrapped(&customresponsev3.CustomResponse{CustomResponseMatcher: matcher}))
}

func (e ErrorPages) fetch(code string) *redirectpolicyv3.RedirectPolicy {
	target := &routev3.RedirectAction{HostRedirect: e.Hostname, PathRewriteSpecifier: &routev3.RedirectAction_PathRedirect{PathRedirect: "/"}, StripQuery: true}
	edits := &route.HeaderEdits{Set: append(slices.Clip(e.Headers), route.Header{Name: "x-code", Value: code})}
	return &redirectpolicyv3.RedirectPolicy{
		RedirectActionSpecifier: &redirectpolicyv3.RedirectPolicy_RedirectAction{RedirectAction: target},
		RequestHeadersToAdd:     route.Build(route.Spec{Filters: route.Filters{RequestHeaders: edits}}, route.Site{})[0].RequestHeadersToAdd,
	}
}

func inputIs(input proto.Message, value string) *predicate {
	return &predicate{MatchType: &xdsmatcherv3.Matcher_MatcherList_Predicate_SinglePredicate_{SinglePredicate: &xdsmatcherv3.Matcher_MatcherList_Predicate_SinglePredicate{
		Input: &xdscorev3.TypedExtensionConfig{Name: "input", TypedConfig: wire.Pack(input)},
		Matcher: &xdsmatcherv3.Matcher_MatcherList_Predicate_SinglePredicate_ValueMatch{
			ValueMatch: &xdsmatcherv3.StringMatcher{MatchPattern: &xdsmatcherv3.StringMatcher_Exact{Exact: value}},
		},
	}}}
}
