package check

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxRegexLength       = 4096
	maxRegexInstructions = 10_000
	maxRepeat            = 1000
	maxByte              = 0xff
	// Instructions that RE2 adds to every program.
	regexOverhead = 8

	// MaxRegexProgramSize is what Envoy's limit must be to admit every regex
	// that [Regex] accepts.
	MaxRegexProgramSize = 2 * maxRegexInstructions
)

// Regex accepts an expression that Envoy's RE2, which matches bytes, compiles
// quickly. It returns an upper bound on RE2's program size.
func Regex(pattern string) (programSize int, err error) {
	switch {
	case pattern == "":
		return 0, errors.New("the regular expression is empty")
	case len(pattern) > maxRegexLength:
		return 0, fmt.Errorf("the regular expression is longer than %d bytes", maxRegexLength)
	case !utf8.ValidString(pattern):
		return 0, errors.New("the regular expression is not UTF-8 text")
	}
	parsed, err := syntax.Parse(bytesAsRunes(pattern), syntax.Perl)
	switch syntaxErr, ok := errors.AsType[*syntax.Error](err); {
	case ok && syntaxErr.Code == syntax.ErrInvalidRepeatSize:
		return 0, fmt.Errorf("the repeat count %.40q is in the wrong order or, with those inside it, multiplies to more than %d", syntaxErr.Expr, maxRepeat)
	case ok:
		return 0, fmt.Errorf("is not an RE2 regular expression: %s: %.40q", syntaxErr.Code, syntaxErr.Expr)
	case err != nil:
		return 0, err
	}
	if escape := unicodeEscape(pattern); escape != "" {
		return 0, fmt.Errorf("Envoy matches bytes, so %s cannot be used; spell out the bytes", escape) //nolint:staticcheck // a proper noun
	}
	if repeats(parsed) > maxRepeat {
		return 0, fmt.Errorf("the regular expression's nested repeat counts multiply to more than %d; use smaller ones", maxRepeat)
	}
	size := instructions(parsed)
	if size > maxRegexInstructions {
		return 0, fmt.Errorf("the regular expression needs more than %d instructions; use smaller repeat counts", maxRegexInstructions)
	}
	return size*3/2 + regexOverhead, nil
}

// Substitution accepts what replaces the matches of a valid pattern in a path: text in
// which \1 to \9 stand for its groups. RE2 leaves the path as it is for any other.
func Substitution(text, pattern string) error {
	if len(text) > maxPathLength || strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fmt.Errorf("%.80q is too long, or holds a space, control or non-ASCII character; percent-encode it", text)
	}
	parsed, err := syntax.Parse(bytesAsRunes(pattern), syntax.Perl)
	if err != nil {
		return err
	}
	for _, escape := range escapes.FindAllString(text, -1) {
		if group, err := strconv.Atoi(escape[1:]); escape != `\\` && (err != nil || group > parsed.MaxCap()) {
			return fmt.Errorf("%s is not a group of the regular expression, which has %d", escape, parsed.MaxCap())
		}
	}
	return nil
}

// Groups returns how many a valid pattern captures.
func Groups(pattern string) int {
	parsed, err := syntax.Parse(bytesAsRunes(pattern), syntax.Perl)
	if err != nil {
		return 0
	}
	return parsed.MaxCap()
}

var escapes = regexp.MustCompile(`\\.?`)

func bytesAsRunes(text string) string {
	runes := make([]rune, len(text))
	for i := range len(text) {
		runes[i] = rune(text[i])
	}
	return string(runes)
}

// unicodeEscape returns the first escape that means more than a byte, in a
// pattern that Go accepts.
func unicodeEscape(pattern string) string {
	for {
		_, rest, found := strings.Cut(pattern, `\`)
		if !found || rest == "" {
			return ""
		}
		pattern = rest[1:]
		switch first := rest[0]; {
		case first == 'Q':
			_, pattern, _ = strings.Cut(rest, `\E`)
		case first == 'p' || first == 'P':
			return `\` + rest[:1]
		case strings.HasPrefix(rest, "x{"):
			digits, _, _ := strings.Cut(rest[2:], "}")
			if code, _ := strconv.ParseUint(digits, 16, 32); code > maxByte {
				return `\x{` + digits + "}"
			}
		case len(rest) >= 3:
			if code, _ := strconv.ParseUint(rest[:3], 8, 32); code > maxByte {
				return `\` + rest[:3]
			}
		}
	}
}

// repeats returns the greatest product of nested repeat counts. Unlike Go, RE2
// also looks inside a repeat of zero.
func repeats(re *syntax.Regexp) int {
	inner := 1
	for _, sub := range re.Sub {
		inner = max(inner, repeats(sub))
	}
	if re.Op == syntax.OpRepeat {
		return min(inner*max(re.Min, re.Max, 1), maxRepeat+1)
	}
	return inner
}

// instructions bounds the size of the compiled expression without compiling it,
// which for nested repeats would take seconds.
func instructions(re *syntax.Regexp) int {
	size := 0
	for _, sub := range re.Sub {
		size += instructions(sub)
	}
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 {
			return 2 * len(re.Rune)
		}
		return len(re.Rune)
	case syntax.OpCharClass:
		for i := 0; i < len(re.Rune) && re.Rune[i] <= maxByte; i += 2 {
			size++
		}
		return max(size, 1)
	case syntax.OpRepeat:
		if re.Max < 0 {
			return size*max(re.Min, 1) + 2
		}
		return max(size*re.Max+re.Max-re.Min, 1) // a repeat of zero is still an instruction
	case syntax.OpConcat:
		return size
	case syntax.OpAlternate:
		return size + len(re.Sub)
	}
	return size + 2
}
