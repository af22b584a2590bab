package filter

import (
	"net/netip"

	rbacv3 "github.com/envoyproxy/go-control-plane/envoy/config/rbac/v3"
	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	rbacfilterv3 "github.com/envoyproxy/go-control-plane/envoy/extensions/filters/http/rbac/v3"

	"github.com/xdskit/xdskit/internal/wire"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/route"
)

const addressesName = "envoy.filters.http.rbac"

// Addresses answers 403 to some clients.
type Addresses struct {
	// Allow, unless it is empty, has the only ones that pass. Deny wins over it.
	Allow, Deny []netip.Prefix
	// DenyHeaders refuse the requests that meet any of them, with their case ignored.
	DenyHeaders []route.ValueMatch
	// Advisory lets the clients outside Allow go on, and tells [BasicAuth] and
	// [ExternalAuth] which are inside it.
	Advisory bool
}

func addressesFilter() listener.HTTPFilter {
	return listener.HTTPFilter{Name: addressesName, Config: &rbacfilterv3.RBAC{}, Disabled: true}
}

// Config returns the settings of a route, or why Envoy would refuse them.
func (a Addresses) Config(site route.Site) (route.FilterConfig, error) {
	denied := fromRanges(a.Deny)
	for _, header := range a.DenyHeaders {
		matcher := &routev3.HeaderMatcher{
			Name:                 header.Name,
			HeaderMatchSpecifier: &routev3.HeaderMatcher_StringMatch{StringMatch: header.Type.Build(header.Value, site)},
		}
		matcher.GetStringMatch().IgnoreCase = header.Type != route.ValueRegex
		denied = append(denied, &rbacv3.Principal{Identifier: &rbacv3.Principal_Header{Header: matcher}})
	}
	settings := &rbacfilterv3.RBAC{}
	switch allowed := fromRanges(a.Allow); {
	case len(allowed) == 0:
	case a.Advisory:
		settings.ShadowRules = policyFor(rbacv3.RBAC_ALLOW, allowed)
	default:
		anyAllowed := &rbacv3.Principal{Identifier: &rbacv3.Principal_OrIds{OrIds: &rbacv3.Principal_Set{Ids: allowed}}}
		denied = append(denied, &rbacv3.Principal{Identifier: &rbacv3.Principal_NotId{NotId: anyAllowed}})
	}
	if len(denied) > 0 {
		settings.Rules = policyFor(rbacv3.RBAC_DENY, denied)
	}
	return route.NewFilterConfig(addressesName, &rbacfilterv3.RBACPerRoute{Rbac: settings})
}

func fromRanges(prefixes []netip.Prefix) []*rbacv3.Principal {
	principals := make([]*rbacv3.Principal, len(prefixes))
	for i, prefix := range prefixes {
		principals[i] = &rbacv3.Principal{Identifier: &rbacv3.Principal_RemoteIp{RemoteIp: wire.Range(prefix)}}
	}
	return principals
}

func policyFor(action rbacv3.RBAC_Action, anyOf []*rbacv3.Principal) *rbacv3.RBAC {
	everything := &rbacv3.Permission{Rule: &rbacv3.Permission_Any{Any: true}}
	return &rbacv3.RBAC{Action: action, Policies: map[string]*rbacv3.Policy{"clients": {Permissions: []*rbacv3.Permission{everything}, Principals: anyOf}}}
}
