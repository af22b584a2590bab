package check

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	maxTokenLength = 256
	// Envoy's limit on a header value, which it applies after escaping.
	maxHeaderValueLength = 16384
	// MaxResponseBody is the longest direct response that Envoy accepts.
	MaxResponseBody = 4096
	maxPathLength   = 4096
)

// Token accepts a header name, a query parameter name or a method.
func Token(name string) error {
	valid := name != "" && len(name) <= maxTokenLength
	for i := 0; valid && i < len(name); i++ {
		valid = isAlphanumeric(name[i]) || strings.IndexByte("!#$%&'*+-.^_`|~", name[i]) >= 0
	}
	if !valid {
		return fmt.Errorf("%.80q is not an HTTP token; use letters, digits and '-', with no space or ':'", name)
	}
	return nil
}

// EditableHeader accepts the name of a header that Envoy lets a route set or remove.
func EditableHeader(name string) error {
	if strings.EqualFold(name, "host") {
		return errors.New("the Host header cannot be edited as a header; rewrite the hostname instead")
	}
	return Token(name)
}

// HeaderValue accepts the text of a header. Its errors never quote the value,
// which may be a credential.
func HeaderValue(value string) error {
	isControl := func(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f }
	switch {
	case strings.ContainsFunc(value, isControl):
		return errors.New("holds a line break or another control character; remove it")
	case !utf8.ValidString(value):
		return errors.New("is not UTF-8 text")
	case len(value)+strings.Count(value, "%") > maxHeaderValueLength:
		return fmt.Errorf("is longer than %d bytes, counting each %% twice", maxHeaderValueLength)
	}
	return nil
}

// Envoy rewrites these old commands before it looks at escapes.
var legacyCommand = regexp.MustCompile(`%(UPSTREAM|DYNAMIC)_METADATA\(\s*\[|%PER_REQUEST_STATE\(`)

// AddedHeaderValue is HeaderValue for one that Envoy is to send.
func AddedHeaderValue(value string) error {
	if strings.Contains(value, "%") && legacyCommand.MatchString(value) {
		return errors.New("holds a metadata or state command that Envoy cannot be made to send as text; remove it")
	}
	return HeaderValue(value)
}

// Target accepts a path, with or without a query and fragment.
func Target(target string) error {
	switch {
	case !strings.HasPrefix(target, "/"):
		return fmt.Errorf("%.80q must start with /", target)
	case len(target) > maxPathLength:
		return fmt.Errorf("is longer than %d bytes", maxPathLength)
	case strings.ContainsFunc(target, func(r rune) bool { return r <= ' ' || r > '~' }):
		return fmt.Errorf("%.80q holds a space, control or non-ASCII character; percent-encode it", target)
	}
	return nil
}

// URLPath accepts a path with no query or fragment.
func URLPath(path string) error {
	if strings.ContainsAny(path, "?#") {
		return fmt.Errorf("%.80q must be a path alone, with no ? or #", path)
	}
	return Target(path)
}

var formatCommand = regexp.MustCompile(`%%|%[A-Z0-9_]+(\(.*?\))?(:[0-9]+)?%`)

var namedCommand = regexp.MustCompile(`%[A-Z][A-Z_]{2,}[A-Z0-9_]*(\(.*?\))?(:[0-9]+)?%`)

// HasFormatCommand reports whether text seems meant as an Envoy format string.
func HasFormatCommand(text string) bool { return namedCommand.MatchString(text) }

// HeaderFormat accepts a header's value in which each "%" is escaped or is part of a command.
func HeaderFormat(format string) error {
	if strings.Contains(formatCommand.ReplaceAllString(format, ""), "%") {
		return errors.New("holds a % that starts no command; write %% for a percent sign")
	}
	return nil
}

// ALPN accepts the name of a protocol in a TLS handshake.
func ALPN(protocol string) error {
	if len(protocol) > math.MaxUint8 || strings.Contains(protocol, ",") {
		return fmt.Errorf("%.80q is not the name of one protocol", protocol)
	}
	return Name(protocol)
}
