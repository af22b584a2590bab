package explain

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	bodysizev3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/body_size_limit/v3"
	bufferv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/buffer/v3"
	compositev3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/composite/v3"
	compressorv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/compressor/v3"
	corsv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/cors/v3"
	customresponsev3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/custom_response/v3"
	extauthzv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/ext_authz/v3"
	faultv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/fault/v3"
	filterchainv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/filter_chain/v3"
	headermutationv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/header_mutation/v3"
	localratelimitv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/local_ratelimit/v3"
	luav3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/lua/v3"
	bridgev3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/mcp_json_rest_bridge/v3"
	rbacfilterv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/rbac/v3"
	routerv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/router/v3"
	setmetadatav3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/set_metadata/v3"
	sessionv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/stateful_session/v3"
	wasmfilterv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/wasm/v3"
	hcmv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/network/http_connection_manager/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
)

// A passage takes one outcome's request through the HTTP filters.
type passage struct {
	*walk
	at place
	// routed is what the route does, if no filter answers first.
	routed Outcome
	// filter is the name of the one at hand.
	filter string
	met    []Policy
	// answer is set by a filter that surely gives one.
	answer *Outcome
	// errorPages are the statuses whose answers are replaced, and excusable says that the client's address may stand in for credentials.
	errorPages []string
	excusable  bool
}

// pass returns an outcome with its policies, or else the answer that a filter gives in its place.
func (w *walk) pass(at place, routed Outcome) Outcome {
	p := passage{walk: w, at: at, routed: routed, met: slices.Clone(w.policies)}
	for _, filter := range at.filters {
		if config, isOn := p.configOf(filter); isOn && p.answer == nil {
			p.filter = filter.Name
			p.meet(config)
		}
	}
	o := p.routed
	if p.answer != nil {
		o = *p.answer
	} else if at.route != nil {
		p.met = slices.Concat(p.met, headerPolicies(at.route.RequestHeadersToAdd, at.route.RequestHeadersToRemove, "request"),
			headerPolicies(at.route.ResponseHeadersToAdd, at.route.ResponseHeadersToRemove, "response"), routed.Policies)
	}
	if slices.Contains(p.errorPages, strconv.Itoa(o.Status)) {
		p.note("error pages", "", fmt.Sprintf("the answer of the service for errors replaces the %d", o.Status))
	}
	o.Policies = p.met
	return o
}

// configOf takes the most specific settings: a route's, its host's, its table's or the chain's.
func (p *passage) configOf(filter *hcmv3.HttpFilter) (_ proto.Message, isOn bool) {
	own := filter.GetTypedConfig()
	for _, extension := range p.result.Extensions(filter.Name) {
		own = extension.TypedConfig
	}
	if p.at.route == nil {
		return unpack(own), !filter.Disabled
	}
	for _, configs := range []map[string]*anypb.Any{p.at.route.TypedPerFilterConfig, p.at.host.TypedPerFilterConfig, p.at.table.TypedPerFilterConfig} {
		if packed := configs[filter.Name]; packed != nil {
			config := unpack(packed)
			if toggle, isToggle := config.(*routev3.FilterConfig); isToggle {
				return unpack(own), !toggle.Disabled
			}
			return config, true
		}
	}
	return unpack(own), !filter.Disabled
}

func (p *passage) note(name, detail, depends string) {
	p.met = append(p.met, Policy{name, detail, depends})
}

func (p *passage) refuse(status int, why string) {
	p.answer = &Outcome{Action: Answers, Share: p.routed.Share, Route: p.routed.Route, Status: status, Why: why, Culprit: p.filter}
}

func (p *passage) meet(config proto.Message) {
	switch config := config.(type) {
	case *routerv3.Router, *headermutationv3.HeaderMutation, *setmetadatav3.Config, *compressorv3.Compressor, *luav3.Lua:
	case *filterchainv3.FilterChainConfigPerRoute:
		for _, wrapped := range config.GetFilterChain().GetFilters() {
			p.meet(unpack(wrapped.TypedConfig))
		}
	case *corsv3.CorsPolicy:
		p.meetCORS(config)
	case *rbacfilterv3.RBACPerRoute:
		p.meetAddresses(config.Rbac)
	case *luav3.LuaPerRoute:
		p.meetScript(config)
	case *extauthzv3.ExtAuthz:
		service := config.GetGrpcService().GetEnvoyGrpc().GetClusterName() + config.GetHttpService().GetServerUri().GetCluster()
		p.note("external auth", service, "that service may refuse the request")
	case *localratelimitv3.LocalRateLimit:
		p.note("rate limit", "", "a request over the limit is refused")
	case *faultv3.HTTPFault:
		p.meetFault(config)
	case *bodysizev3.BodySizeLimit:
		p.meetBodyLimit(config.MaxRequestBytes.GetValue(), "")
	case *bufferv3.Buffer:
		p.meetBodyLimit(uint64(config.MaxRequestBytes.GetValue()), ", which are read first")
	case *sessionv3.StatefulSessionPerRoute:
		p.note("affinity", "a client stays with its endpoint", "")
	case *customresponsev3.CustomResponse:
		p.meetErrorPages(config)
	case *compositev3.Composite:
		p.meetRules(config.Matcher)
	case *wasmfilterv3.Wasm:
		p.note("plugin", p.filter, "its module may change the request, or answer it")
	case *bridgev3.McpJsonRestBridge:
		p.note("tools", p.filter, "the body says which tool is called, and so what the backend gets")
	default:
		p.note("filter", p.filter, "it is not one of xdskit's own, and may change the request, or answer it")
	}
}

func (p *passage) meetBodyLimit(limit uint64, remark string) {
	p.note("body limit", fmt.Sprint(limit, " bytes", remark), "")
	if length, err := strconv.ParseUint(p.request.headers["content-length"], 10, 64); err == nil && length > limit {
		p.refuse(http.StatusRequestEntityTooLarge, "its Content-Length is over the limit")
	}
}

func (p *passage) meetCORS(policy *corsv3.CorsPolicy) {
	if p.at.route.GetRoute() == nil { // Envoy passes over redirects and answers
		return
	}
	headers := p.request.headers
	origin := headers["origin"]
	admitsOrigin := func(m *matcherv3.StringMatcher) bool { return p.matchesText(m, "*") || p.matchesText(m, origin) }
	isAllowed := slices.ContainsFunc(policy.AllowOriginStringMatch, admitsOrigin)
	detail := "the origin is not allowed"
	if origin == "" {
		detail = "the request has no Origin"
	} else if isAllowed {
		detail = "the origin is allowed"
	}
	p.note("cors", detail, "")
	isPreflight := origin != "" && headers[":method"] == http.MethodOptions && headers["access-control-request-method"] != ""
	if isPreflight && (isAllowed || !policy.ForwardNotMatchingPreflights.GetValue()) {
		p.refuse(http.StatusOK, "it is a preflight request")
	}
}

// meetScript knows xdskit's own by the names of their interpreters.
func (p *passage) meetScript(script *luav3.LuaPerRoute) {
	context := script.GetFilterContext().GetFields()
	switch strings.TrimPrefix(script.SharedVmId, "xdskit.") {
	case "basic_auth":
		if p.request.headers["authorization"] != "" || context["either"].GetBoolValue() || p.excusable {
			p.note("basic auth", "", "it gets a 401 unless it has a user's password, or passes another check")
			return
		}
		p.note("basic auth", "", "")
		p.refuse(http.StatusUnauthorized, "the request has no Authorization header")
	case "external_auth":
		p.note("external auth", context["cluster"].GetStringValue(), "that service may refuse the request")
	case "response_rewrites":
		p.note("response rewrites", "of Location and Set-Cookie", "")
	case "triple":
		p.note("rpc", "a POST to "+context["path"].GetStringValue(), "arguments of the wrong form get a 400")
		p.routed.Target = context["path"].GetStringValue()
	default:
		p.note("filter", p.filter, "its script may change the request, or answer it")
	}
}

func (p *passage) meetFault(fault *faultv3.HTTPFault) {
	if delay := fault.Delay; delay != nil {
		p.note("fault", fmt.Sprintf("%s of requests wait for %s", formatShare(fractionOf(delay.Percentage, 0)), delay.GetFixedDelay().AsDuration()), "")
	}
	if limit := fault.ResponseRateLimit; limit != nil {
		p.note("bandwidth limit", fmt.Sprint(limit.GetFixedLimit().GetLimitKbps(), " KiB/s"), "")
	}
	switch share, status := fractionOf(fault.Abort.GetPercentage(), 0), int(fault.Abort.GetHttpStatus()); {
	case share == 0:
	case share < 1:
		p.note("fault", "", formatShare(share)+" of requests are failed on purpose")
	case status == 0:
		p.note("fault", "", "")
		p.refuse(http.StatusOK, fmt.Sprint("every request is failed on purpose, with the gRPC status ", fault.Abort.GetGrpcStatus()))
	case strings.HasPrefix(p.filter, "plugin/") && status == http.StatusBadRequest:
		p.refuse(status, "the Host is malformed")
	case strings.HasPrefix(p.filter, "plugin/"):
		p.note("plugin", p.filter, "")
		p.refuse(status, "the plugin cannot run, and fails closed")
	default:
		p.note("fault", "", "")
		p.refuse(status, "every request is failed on purpose")
	}
}

func (p *passage) meetErrorPages(pages *customresponsev3.CustomResponse) {
	for _, choice := range pages.GetCustomResponseMatcher().GetMatcherList().GetMatchers() {
		status := choice.Predicate
		if both := status.GetAndMatcher(); both != nil {
			status = both.Predicate[0]
		}
		p.errorPages = append(p.errorPages, status.GetSinglePredicate().GetValueMatch().GetExact())
	}
	p.note("error pages", "for "+strings.Join(p.errorPages, ", "), "")
}

// formatShare writes a share of 1.
func formatShare(share float64) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(100*share, 'f', 2, 64), "0"), ".") + "%"
}
