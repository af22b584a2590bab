package check_test

import (
	"strings"
	"testing"
	"time"

	"github.com/xdskit/xdskit/internal/check"
)

func assertVerdicts[T string | int32 | time.Duration](t *testing.T, judge func(T) error, accepted, refused []T) {
	t.Helper()
	for _, value := range accepted {
		if err := judge(value); err != nil {
			t.Errorf("%.60v is refused: %v", value, err)
		}
	}
	for _, value := range refused {
		if judge(value) == nil {
			t.Errorf("%.60v is accepted", value)
		}
	}
}

func TestRegex(t *testing.T) {
	assertVerdicts(t, func(pattern string) error { _, err := check.Regex(pattern); return err },
		[]string{`/\w{32}`, `(?i)/café`, `\xff\x{FF}\377`, `\\p`, `\Q\p{L}\E`, `a{1000}`},
		[]string{"", "(", `(?=a)`, `(a)\1`, "\xff", `\x{100}`, `\400`, `\p{Letter}`, `[\pl]`, `\Q\E\PL`, `\w{1000}\w{1000}\w{1000}`, strings.Repeat("a", 4097)})
}

func TestRegexSizeBoundsThatOfRE2(t *testing.T) {
	const sizeInRE2 = 101
	if size, err := check.Regex(`/\w{32}`); size < sizeInRE2 || size > check.MaxRegexProgramSize {
		t.Errorf("got %d, %v; want %d to %d", size, err, sizeInRE2, check.MaxRegexProgramSize)
	}
}

func TestEditableHeader(t *testing.T) {
	assertVerdicts(t, check.EditableHeader, []string{"X-A_b.1", "hostname"}, []string{"", "HOST", ":path", "a b", "é", strings.Repeat("a", 257)})
}

func TestHeaderValue(t *testing.T) {
	assertVerdicts(t, check.HeaderValue,
		[]string{"", "a\tb é", strings.Repeat("a", 16384), strings.Repeat("%", 8192)},
		[]string{"a\r", "a\n", "\x00", "\x7f", "\xff", strings.Repeat("a", 16385), strings.Repeat("%", 8193)})
	if err := check.HeaderValue("password\n"); err == nil || strings.Contains(err.Error(), "password") {
		t.Errorf("got %v, want an error that does not quote the value", err)
	}
}

func TestPaths(t *testing.T) {
	assertVerdicts(t, check.URLPath, []string{"/", "/a%20b"}, []string{"", "a", "/a b", "/é", "/a?b", "/a#b"})
	assertVerdicts(t, check.Target, []string{"/a?b#c"}, []string{"?a", "/\n", "/" + strings.Repeat("a", 4096)})
}

func TestHosts(t *testing.T) {
	label, longest := strings.Repeat("a", 63), strings.Repeat("a.", 126)+"a"
	assertVerdicts(t, check.Hostname,
		[]string{"a", "A-1.my_app.test", label, longest},
		[]string{"", "a..b", "a.", "-a", "a-", "a:80", "*.a", "é.test", label + "a", longest + "a"})
	assertVerdicts(t, check.HostPattern, []string{"a.test", "*.test"}, []string{"*", "*.", "*w.test", "a.*.test", "*.*.test"})
	assertVerdicts(t, check.Address, []string{"10.0.0.1", "::1", "db.test."}, []string{".", "[::1]", "fe80::1%eth0", "10.0.0.1:80"})
}

func TestPort(t *testing.T) {
	assertVerdicts(t, check.Port[int32], []int32{1, 65535}, []int32{-1, 0, 65536})
}

func TestTimeout(t *testing.T) {
	assertVerdicts(t, func(d time.Duration) error { return check.Timeout(&d) },
		[]time.Duration{0, time.Millisecond}, []time.Duration{-time.Second, time.Millisecond - 1, 1<<63 - 1})
}

func TestLogFormat(t *testing.T) {
	assertVerdicts(t, check.LogFormat,
		[]string{"", "100%%", "%PROTOCOL%%DURATION%", "%REQ(X-A?:PATH):10%", "%START_TIME(%Y-%m)%", "%ENVIRONMENT(POD)%"},
		[]string{"100%", "%NOPE%", "%protocol%", "%REQ%", "%REQ(A?B?C)%", "%PROTOCOL(a)%", "%DURATION:3%", "%START_TIME(%n)%", "\xff"})
}
