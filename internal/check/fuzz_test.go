package check_test

import (
	"regexp/syntax"
	"testing"

	"github.com/xdskit/xdskit/internal/check"
)

// Go compiles to the same kinds of instruction as RE2, but to one for a whole class of bytes.
func FuzzRegexSizeIsAnUpperBound(f *testing.F) {
	for _, seed := range []string{`/\w{32}`, `(?i)/a(b|cd)*?$`, `(|a){2,}`, `(a{0}){9}\Q\p\E`, `[^\x00-\xff]{3,5}\377`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		size, err := check.Regex(pattern)
		if err != nil {
			return
		}
		if size > check.MaxRegexProgramSize {
			t.Fatalf("%q has the size %d", pattern, size)
		}
		bytes := make([]rune, len(pattern))
		for i := range bytes {
			bytes[i] = rune(pattern[i])
		}
		parsed, err := syntax.Parse(string(bytes), syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		if program, err := syntax.Compile(parsed.Simplify()); err != nil || len(program.Inst) > size {
			t.Errorf("%q is larger than %d: %v\n%v", pattern, size, err, program)
		}
	})
}

// Envoy reads a format from left to right, so one that ends within a command would spoil the next.
func FuzzLogFormatsJoin(f *testing.F) {
	f.Add("%REQ(:path?x-a):10% 100%%", "%START_TIME(%Y)%")
	f.Add("%DYNAMIC_METADATA(a:b)%", "%")
	f.Fuzz(func(t *testing.T, first, second string) {
		if check.LogFormat(first) != nil {
			return
		}
		if alone, joined := check.LogFormat(second), check.LogFormat(first+second); (alone == nil) != (joined == nil) {
			t.Errorf("%q gives %v, but after %q, %v", second, alone, first, joined)
		}
		if err := check.HeaderFormat(first); err != nil {
			t.Errorf("%q is no format for a header: %v", first, err)
		}
	})
}
