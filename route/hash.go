package route

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/xdskit/xdskit/internal/check"
)

// HashKey is the part of a request by which a cluster that hashes picks an endpoint.
// Exactly one field is set.
type HashKey struct {
	Header, QueryParam string
	Cookie             *Cookie
	ClientAddress      bool
}

// Cookie names one by which a client keeps its backend or endpoint.
type Cookie struct {
	Name string
	// TTL, if set, has the proxy give the cookie to a client that lacks it, with Path
	// and Attributes. Zero makes it last for the browser's session.
	TTL        *time.Duration
	Path       string
	Attributes []Header
}

// Validate reports all that would make Envoy refuse the key or send a bad cookie.
func (k HashKey) Validate() error {
	var faults check.Faults
	set := slices.DeleteFunc([]bool{k.Header != "", k.QueryParam != "", k.Cookie != nil, k.ClientAddress}, func(isSet bool) bool { return !isSet })
	faults.Require(len(set) == 1, "", "must name exactly one of a header, a query parameter, a cookie and the client's address")
	if k.Header != "" {
		faults.Add("header", check.Token(strings.TrimPrefix(k.Header, ":")))
	}
	if k.QueryParam != "" {
		faults.Add("queryParam", check.Name(k.QueryParam))
	}
	if k.Cookie != nil {
		faults.Add("cookie", k.Cookie.Validate())
	}
	return faults.Err()
}

// Validate reports all that would make Envoy refuse the cookie or send a bad one.
func (c Cookie) Validate() error {
	checkValue := func(value string) error {
		if strings.Contains(value, ";") {
			return errors.New("must not hold ;")
		}
		return check.HeaderValue(value)
	}
	var faults check.Faults
	faults.Add("name", check.Token(c.Name))
	faults.Add("ttl", check.Timeout(c.TTL))
	faults.Add("path", checkValue(c.Path))
	for i, attribute := range c.Attributes {
		faults.AddItem("attributes", i, cmp.Or(check.Token(attribute.Name), checkValue(attribute.Value)))
	}
	return faults.Err()
}

func (k HashKey) build() *routev3.RouteAction_HashPolicy {
	built := &routev3.RouteAction_HashPolicy{}
	switch {
	case k.Header != "":
		built.PolicySpecifier = &routev3.RouteAction_HashPolicy_Header_{Header: &routev3.RouteAction_HashPolicy_Header{HeaderName: strings.ToLower(k.Header)}}
	case k.QueryParam != "":
		built.PolicySpecifier = &routev3.RouteAction_HashPolicy_QueryParameter_{QueryParameter: &routev3.RouteAction_HashPolicy_QueryParameter{Name: k.QueryParam}}
	case k.Cookie != nil:
		built.PolicySpecifier = &routev3.RouteAction_HashPolicy_Cookie_{Cookie: k.Cookie.build()}
	default:
		built.PolicySpecifier = &routev3.RouteAction_HashPolicy_ConnectionProperties_{
			ConnectionProperties: &routev3.RouteAction_HashPolicy_ConnectionProperties{SourceIp: true},
		}
	}
	return built
}

func (c Cookie) build() *routev3.RouteAction_HashPolicy_Cookie {
	built := &routev3.RouteAction_HashPolicy_Cookie{Name: c.Name, Path: c.Path}
	if c.TTL != nil {
		built.Ttl = durationpb.New(*c.TTL)
	}
	for _, attribute := range c.Attributes {
		built.Attributes = append(built.Attributes, &routev3.RouteAction_HashPolicy_CookieAttribute{Name: attribute.Name, Value: attribute.Value})
	}
	return built
}
