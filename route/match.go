package route

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	matcherv3 "github.com/envoyproxy/go-control-plane/envoy/type/matcher/v3"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/check"
)

// Envoy's limit on a regex's program size, unless its bootstrap raises it.
const stockRegexLimit = 100

// Match selects the requests that meet all of its conditions. The zero value
// selects every request.
type Match struct {
	Path    Path
	Method  string
	Headers []ValueMatch
	// QueryParams compare a parameter's first value, without decoding it.
	QueryParams []ValueMatch
}

// Path is a condition on the path, without the query, after Envoy has resolved
// dot segments and merged slashes.
type Path struct {
	Type  PathType
	Value string
}

// PathType says how a path is compared.
type PathType uint8

const (
	// Prefix matches whole segments: "/api" and "/api/" both match "/api" and
	// "/api/v1", but not "/apiary". An empty value means "/".
	Prefix PathType = iota
	// Exact matches one path.
	Exact
	// Regex is an RE2 expression that must match the whole path.
	Regex
)

// ValueMatch is a condition on a header or a query parameter.
type ValueMatch struct {
	Name  string
	Value string
	// Regex makes Value an RE2 expression that must match the whole value.
	Regex bool
}

// Validate reports all that would make Envoy refuse the match, and paths that no
// request can have.
func (m Match) Validate() error {
	var faults check.Faults
	faults.Add("path.value", m.Path.validate())
	if m.Method != "" {
		faults.Add("method", check.Token(m.Method))
	}
	for i, header := range m.Headers {
		faults.AddItem("headers", i, header.validate())
	}
	for i, param := range m.QueryParams {
		faults.AddItem("queryParams", i, param.validate())
	}
	return faults.Err()
}

func (p Path) validate() error {
	switch {
	case p.Type > Regex:
		return errors.New("the type must be Prefix, Exact or Regex")
	case p.Type == Regex:
		_, err := check.Regex(p.Value)
		return err
	case p == Path{}:
		return nil
	}
	if err := check.URLPath(p.Value); err != nil {
		return err
	}
	path := normalize(p.Value)
	for _, removed := range [...]string{"//", "/./", "/../", `\`} {
		if strings.Contains(path, removed) || len(removed) > 2 && strings.HasSuffix(path, removed[:len(removed)-1]) {
			return fmt.Errorf("%.80q can never match, as paths are normalized first; remove the %s", p.Value, removed)
		}
	}
	return nil
}

func (v ValueMatch) validate() error {
	var faults check.Faults
	faults.Add("name", check.Token(v.Name))
	if v.Regex {
		_, err := check.Regex(v.Value)
		faults.Add("value", err)
	} else {
		faults.Add("value", check.HeaderValue(v.Value))
	}
	return faults.Err()
}

// stem returns a prefix as it is compared: without a trailing slash, so "/" is "".
func (p Path) stem() string { return strings.TrimSuffix(normalize(p.Value), "/") }

// Specificity ranks a match among others, for a list in which Envoy takes the first
// that fits. Exact paths rank highest, then regexes, then prefixes from the longest;
// within those, one with a method, the most headers, and the most query parameters.
// It is zero only for a match that selects every request.
func (m Match) Specificity() uint64 {
	const digit = 1<<16 - 1
	path := digit
	switch m.Path.Type {
	case Regex:
		path = digit - 1
	case Prefix:
		path = min(len(m.Path.stem()), digit-2)
	}
	var rank uint64
	for _, part := range [...]int{path, min(len(m.Method), 1), len(m.Headers), len(m.QueryParams)} {
		rank = rank<<16 | uint64(min(part, digit))
	}
	return rank
}

// normalize does to a match what Envoy does to a request's characters: "%7E"
// becomes "~", and "{" becomes "%7B".
func normalize(path string) string {
	const unreserved = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~"
	const unsafe = "\"<>^`{|}"
	if !strings.ContainsAny(path, "%"+unsafe) {
		return path
	}
	var normal []byte
	for i := 0; i < len(path); i++ {
		c := path[i]
		if c == '%' && i+2 < len(path) {
			if code, err := strconv.ParseUint(path[i+1:i+3], 16, 8); err == nil && strings.IndexByte(unreserved, byte(code)) >= 0 {
				c = byte(code)
				i += 2
			}
		}
		if strings.IndexByte(unsafe, c) >= 0 {
			normal = fmt.Appendf(normal, "%%%02X", c)
		} else {
			normal = append(normal, c)
		}
	}
	return string(normal)
}

func (m Match) build(site Site) *routev3.RouteMatch {
	built := &routev3.RouteMatch{}
	switch stem := m.Path.stem(); {
	case m.Path.Type == Exact:
		built.PathSpecifier = &routev3.RouteMatch_Path{Path: normalize(m.Path.Value)}
	case m.Path.Type == Regex:
		built.PathSpecifier = &routev3.RouteMatch_SafeRegex{SafeRegex: buildRegex(m.Path.Value, site)}
	case stem == "":
		built.PathSpecifier = &routev3.RouteMatch_Prefix{Prefix: "/"}
	default:
		built.PathSpecifier = &routev3.RouteMatch_PathSeparatedPrefix{PathSeparatedPrefix: stem}
	}
	if m.Method != "" {
		built.Headers = append(built.Headers, ValueMatch{Name: ":method", Value: m.Method}.buildHeader(site))
	}
	for _, header := range m.Headers {
		built.Headers = append(built.Headers, header.buildHeader(site))
	}
	for _, param := range m.QueryParams {
		built.QueryParameters = append(built.QueryParameters, &routev3.QueryParameterMatcher{
			Name:                         param.Name,
			QueryParameterMatchSpecifier: &routev3.QueryParameterMatcher_StringMatch{StringMatch: param.buildValue(site)},
		})
	}
	return built
}

func (v ValueMatch) buildHeader(site Site) *routev3.HeaderMatcher {
	name := strings.ToLower(v.Name)
	if name == "host" {
		name = ":authority"
	}
	return &routev3.HeaderMatcher{
		Name:                 name,
		HeaderMatchSpecifier: &routev3.HeaderMatcher_StringMatch{StringMatch: v.buildValue(site)},
	}
}

func (v ValueMatch) buildValue(site Site) *matcherv3.StringMatcher {
	if v.Regex {
		return &matcherv3.StringMatcher{MatchPattern: &matcherv3.StringMatcher_SafeRegex{SafeRegex: buildRegex(v.Value, site)}}
	}
	return &matcherv3.StringMatcher{MatchPattern: &matcherv3.StringMatcher_Exact{Exact: v.Value}}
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
