package route

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/xdskit/xdskit/internal/check"
)

// Match selects the requests that meet all of its conditions. The zero value
// selects every request.
type Match struct {
	Path    Path
	Method  string
	Headers []ValueMatch
	// QueryParams compare a parameter's first value, without decoding it.
	QueryParams []ValueMatch
	// Cookies compare the first cookie with a name.
	Cookies     []ValueMatch
	Certificate CertificateMatch
}

// CertificateMatch is a condition on the client's certificate, for a chain that admits any.
type CertificateMatch uint8

const (
	// AnyCertificate is no condition.
	AnyCertificate CertificateMatch = iota
	// NoValidCertificate selects the clients that showed none, or one that failed its check.
	NoValidCertificate
	// InvalidCertificate selects only the latter.
	InvalidCertificate
)

// Path is a condition on the path, without the query, after Envoy has resolved
// dot segments and, unless the listener keeps them, merged slashes.
type Path struct {
	Value string
	Type  PathType
	// IgnoreCase has no effect on a PathRegex.
	IgnoreCase bool
}

// PathType says how a path is compared.
type PathType uint8

const (
	// PathPrefix matches whole segments: "/api" and "/api/" both match "/api" and
	// "/api/v1", but not "/apiary". An empty value means "/".
	PathPrefix PathType = iota
	// PathExact matches one path.
	PathExact
	// PathRegex is an RE2 expression that must match the whole path.
	PathRegex
	// PathTextPrefix matches any path that starts with the value: "/api" matches "/apiary" too.
	PathTextPrefix
)

// Validate reports all that would make Envoy refuse the match, and paths that no
// request can have.
func (m Match) Validate() error {
	var faults check.Faults
	faults.Add("path.value", m.Path.validate())
	if m.Method != "" {
		faults.Add("method", check.Token(m.Method))
	}
	for i, header := range m.Headers {
		faults.AddItem("headers", i, header.validate(true))
	}
	for i, param := range m.QueryParams {
		faults.AddItem("queryParams", i, param.validate(false))
	}
	for i, cookie := range m.Cookies {
		faults.AddItem("cookies", i, cookie.validate(false))
	}
	faults.Require(m.Certificate <= InvalidCertificate, "certificate", "is not known")
	return faults.Err()
}

func (p Path) validate() error {
	switch {
	case p.Type > PathTextPrefix:
		return errors.New("the type must be Prefix, Exact, Regex or TextPrefix")
	case p.Type == PathRegex:
		_, err := check.Regex(p.Value)
		return err
	case p.Type == PathPrefix && p.Value == "":
		return nil
	}
	if err := check.URLPath(p.Value); err != nil {
		return err
	}
	if p.Type == PathPrefix && strings.HasSuffix(p.Value, "//") {
		return fmt.Errorf("%.80q is no prefix of whole segments; remove a slash from its end", p.Value)
	}
	path := normalize(p.Value)
	for _, removed := range [...]string{"/./", "/../", `\`} {
		if strings.Contains(path, removed) || p.Type != PathTextPrefix && len(removed) > 2 && strings.HasSuffix(path, removed[:len(removed)-1]) {
			return fmt.Errorf("%.80q can never match, as paths are normalized first; remove the %s", p.Value, removed)
		}
	}
	return nil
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
	case PathRegex:
		path = digit - 1
	case PathPrefix, PathTextPrefix:
		path = min(len(m.Path.stem()), digit-2)
	}
	var rank uint64
	for _, part := range [...]int{path, min(len(m.Method), 1), len(m.Headers) + len(m.Cookies) + int(min(m.Certificate, 1)), len(m.QueryParams)} {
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
	case m.Path.Type == PathExact:
		built.PathSpecifier = &routev3.RouteMatch_Path{Path: normalize(m.Path.Value)}
	case m.Path.Type == PathRegex:
		built.PathSpecifier = &routev3.RouteMatch_SafeRegex{SafeRegex: buildRegex(m.Path.Value, site)}
	case m.Path.Type == PathTextPrefix:
		built.PathSpecifier = &routev3.RouteMatch_Prefix{Prefix: normalize(m.Path.Value)}
	case stem == "":
		built.PathSpecifier = &routev3.RouteMatch_Prefix{Prefix: "/"}
	default:
		built.PathSpecifier = &routev3.RouteMatch_PathSeparatedPrefix{PathSeparatedPrefix: stem}
	}
	if m.Path.IgnoreCase {
		built.CaseSensitive = wrapperspb.Bool(false)
	}
	if m.Method != "" {
		built.Headers = append(built.Headers, ValueMatch{Name: ":method", Value: m.Method}.buildHeader(site))
	}
	for _, header := range m.Headers {
		built.Headers = append(built.Headers, header.buildHeader(site))
	}
	for _, param := range m.QueryParams {
		built.QueryParameters = append(built.QueryParameters, param.buildQueryParam(site))
	}
	for _, cookie := range m.Cookies {
		built.Cookies = append(built.Cookies, cookie.buildCookie(site))
	}
	if m.Certificate != AnyCertificate {
		built.TlsContext = &routev3.RouteMatch_TlsContextMatchOptions{Validated: wrapperspb.Bool(false)}
		if m.Certificate == InvalidCertificate {
			built.TlsContext.Presented = wrapperspb.Bool(true)
		}
	}
	return built
}
