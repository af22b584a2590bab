package explain

import (
	"net/http"
	"slices"
	"strings"

	xdsmatcherv3 "github.com/cncf/xds/go/xds/type/matcher/v3"
	rbacv3 "github.com/envoyproxy/go-control-plane/envoy/config/rbac/v3"
	compositev3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/composite/v3"
	rbacfilterv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/rbac/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"
	"google.golang.org/protobuf/proto"
)

// A verdict is ordered so that "or" is the maximum.
type verdict int8

const (
	no verdict = iota - 1
	unknown
	yes
)

func verdictOf(holds bool) verdict {
	if holds {
		return yes
	}
	return no
}

// meetAddresses knows the one form that xdskit gives the filter: a list of those to deny.
func (p *passage) meetAddresses(settings *rbacfilterv3.RBAC) {
	p.excusable = settings.GetShadowRules() != nil
	denied := no
	for _, policy := range settings.GetRules().GetPolicies() {
		denied = max(denied, p.isAnyOf(policy.Principals))
	}
	switch {
	case settings.GetRules().GetAction() != rbacv3.RBAC_DENY && settings.GetRules() != nil:
		p.note("filter", p.filter, "it may refuse the request")
	case denied == unknown:
		p.note("address list", "", "a client at an address that is not allowed gets a 403")
	case denied == yes:
		p.note("address list", "", "")
		p.refuse(http.StatusForbidden, "the client's address, or one of its headers, is not allowed")
	default:
		p.note("address list", "", "")
	}
}

func (p *passage) isAnyOf(principals []*rbacv3.Principal) verdict {
	result := no
	for _, principal := range principals {
		result = max(result, p.is(principal))
	}
	return result
}

func (p *passage) is(principal *rbacv3.Principal) verdict {
	switch identifier := principal.Identifier.(type) {
	case *rbacv3.Principal_OrIds:
		return p.isAnyOf(identifier.OrIds.Ids)
	case *rbacv3.Principal_NotId:
		return -p.is(identifier.NotId)
	case *rbacv3.Principal_Header:
		return verdictOf(p.matchesHeader(identifier.Header))
	case *rbacv3.Principal_RemoteIp:
		if p.request.from.IsValid() && !p.mayBeRelayed {
			return verdictOf(prefixOf(identifier.RemoteIp).Contains(p.request.from))
		}
	}
	return unknown
}

// meetRules runs the first of a plugin's that matches.
func (p *passage) meetRules(matcher *xdsmatcherv3.Matcher) {
	chosen := matcher.GetOnNoMatch()
	choices := matcher.GetMatcherList().GetMatchers()
	if at := slices.IndexFunc(choices, func(c *xdsmatcherv3.Matcher_MatcherList_FieldMatcher) bool { return p.holds(c.Predicate) }); at >= 0 {
		chosen = choices[at].OnMatch
	}
	run, _ := unpack(chosen.GetAction().GetTypedConfig()).(*compositev3.ExecuteFilterAction)
	for _, filter := range append(run.GetFilterChain().GetTypedConfig(), run.GetTypedConfig()) {
		if filter != nil {
			p.meet(unpack(filter.TypedConfig))
		}
	}
}

func (p *passage) holds(predicate *xdsmatcherv3.Matcher_MatcherList_Predicate) bool {
	switch single := predicate.GetSinglePredicate(); {
	case predicate.GetOrMatcher() != nil:
		return slices.ContainsFunc(predicate.GetOrMatcher().Predicate, p.holds)
	case predicate.GetAndMatcher() != nil:
		return !slices.ContainsFunc(predicate.GetAndMatcher().Predicate, func(each *xdsmatcherv3.Matcher_MatcherList_Predicate) bool { return !p.holds(each) })
	case predicate.GetNotMatcher() != nil:
		return !p.holds(predicate.GetNotMatcher())
	case single.GetValueMatch() != nil:
		input, _ := unpack(single.Input.TypedConfig).(*matcherv3.HttpRequestHeaderMatchInput)
		// The two kinds of string matcher have the same fields.
		var text matcherv3.StringMatcher
		encoded, err := proto.Marshal(single.GetValueMatch())
		return err == nil && proto.Unmarshal(encoded, &text) == nil && p.matchesText(&text, p.request.headers[input.GetHeaderName()])
	default:
		test, _ := unpack(single.GetCustomMatch().GetTypedConfig()).(*xdsmatcherv3.CelMatcher)
		call := test.GetExprMatch().GetCelExprParsed().GetExpr().GetCallExpr()
		functions := map[string]func(text, part string) bool{"startsWith": strings.HasPrefix, "endsWith": strings.HasSuffix, "contains": strings.Contains}
		compare := functions[call.GetFunction()]
		subject := map[string]string{"route_name": p.routed.Route, "cluster_name": p.routed.Cluster}[call.GetTarget().GetSelectExpr().GetField()]
		return compare != nil && len(call.Args) == 1 && compare(subject, call.Args[0].GetConstExpr().GetStringValue())
	}
}
