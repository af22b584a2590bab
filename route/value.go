package route

import (
	"errors"
	"slices"
	"strings"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/check"
)

// Envoy's limit on a regex's program size, unless its bootstrap raises it.
const stockRegexLimit = 100

// ValueMatch is a condition on a header, a query parameter or a cookie. A header may also be
// ":method", ":authority", ":scheme" or ":path".
type ValueMatch struct {
	Name  string
	Type  ValueType
	Value string
	// Invert selects the requests whose header is missing or does not meet the condition.
	Invert bool
}

// ValueType says how a value is compared.
type ValueType uint8

const (
	// ValueExact matches one value.
	ValueExact ValueType = iota
	// ValueRegex is an RE2 expression that must match the whole value.
	ValueRegex
	// ValuePrefix matches the values with a prefix.
	ValuePrefix
	// ValuePresent matches any value.
	ValuePresent
)

// Validate reports a type or value that Envoy would refuse.
func (t ValueType) Validate(value string) error {
	switch {
	case t > ValuePresent:
		return errors.New("the type must be Equals, Matches, StartsWith or Present")
	case t == ValueRegex:
		_, err := check.Regex(value)
		return err
	case t == ValuePrefix && value == "":
		return errors.New("a prefix must not be empty")
	}
	return check.HeaderValue(value)
}

func (v ValueMatch) validate(isHeader bool) error {
	var faults check.Faults
	if !isHeader || !slices.Contains([]string{":method", ":authority", ":scheme", ":path"}, v.Name) {
		faults.Add("name", check.Token(v.Name))
	}
	faults.Add("value", v.Type.Validate(v.Value))
	faults.Require(isHeader || !v.Invert, "invert", "is only for headers")
	return faults.Err()
}

func (v ValueMatch) buildHeader(site Site) *routev3.HeaderMatcher {
	built := &routev3.HeaderMatcher{Name: strings.ToLower(v.Name), InvertMatch: v.Invert}
	if built.Name == "host" {
		built.Name = ":authority"
	}
	if v.Type == ValuePresent {
		built.HeaderMatchSpecifier = &routev3.HeaderMatcher_PresentMatch{PresentMatch: true}
		return built
	}
	built.HeaderMatchSpecifier = &routev3.HeaderMatcher_StringMatch{StringMatch: v.Type.Build(v.Value, site)}
	built.TreatMissingHeaderAsEmpty = v.Invert // else a missing one fails either way
	return built
}

func (v ValueMatch) buildQueryParam(site Site) *routev3.QueryParameterMatcher {
	built := &routev3.QueryParameterMatcher{Name: v.Name}
	if v.Type == ValuePresent {
		built.QueryParameterMatchSpecifier = &routev3.QueryParameterMatcher_PresentMatch{PresentMatch: true}
	} else {
		built.QueryParameterMatchSpecifier = &routev3.QueryParameterMatcher_StringMatch{StringMatch: v.Type.Build(v.Value, site)}
	}
	return built
}

func (v ValueMatch) buildCookie(site Site) *routev3.CookieMatcher {
	if v.Type == ValuePresent {
		v.Type, v.Value = ValueRegex, ".*"
	}
	return &routev3.CookieMatcher{Name: v.Name, StringMatch: v.Type.Build(v.Value, site)}
}

// Build returns the matcher of a valid value, for any type but ValuePresent.
func (t ValueType) Build(value string, site Site) *matcherv3.StringMatcher {
	switch t {
	case ValueRegex:
		return &matcherv3.StringMatcher{MatchPattern: &matcherv3.StringMatcher_SafeRegex{SafeRegex: buildRegex(value, site)}}
	case ValuePrefix:
		return &matcherv3.StringMatcher{MatchPattern: &matcherv3.StringMatcher_Prefix{Prefix: value}}
	}
	return &matcherv3.StringMatcher{MatchPattern: &matcherv3.StringMatcher_Exact{Exact: value}}
}

func buildRegex(pattern string, site Site) *matcherv3.RegexMatcher {
	built := &matcherv3.RegexMatcher{Regex: pattern}
	if !site.StockRegexLimit {
		return built
	}
	if size, _ := check.Regex(pattern); size > stockRegexLimit {
		// Deprecated, but the only way to lift the limit outside the bootstrap.
		built.EngineType = &matcherv3.RegexMatcher_GoogleRe2{GoogleRe2: &matcherv3.RegexMatcher_GoogleRE2{
			MaxProgramSize: wrapperspb.UInt32(check.MaxRegexProgramSize),
		}}
	}
	return built
}
