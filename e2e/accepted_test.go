//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/envoytest"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/route"
)

// The tests here offer awkward values to xdskit's checks. Envoy must take all
// that pass, since it refuses a whole resource for one value.

func TestAcceptedRegexesLoad(t *testing.T) {
	t.Parallel()
	patterns := strings.Fields(`
		\x{100} \x{ff} \x{0000041} \xff \377 \400 \0 \08 \12 \1 \8 \a\f\t\n\r\v \e \_ \- \é \C \Z \A\z \b\B \cA
		\p{Greek} \p{Letter} \pl \pL \PN [\p{ASCII}] \\p{Letter} \Q\p{Letter} \Qa\E\p{Letter} \Q\E \Q\E* \Qa\\E\x{100} [\Qa\E] a\E
		(?P<n>a) (?<n>a) (?P<n>a)(?P<n>b) (?<n>a)|(?<n>b) (?P<1>a) (?P<é>a) (?P<_>a) (?P<>a) (?P=n) (?=a) (?<=a) (?#a)
		(?i) (?) (?i-) (?-i:a) (?i-i)a (?ii)a (?U)a+ (?sm)^.$ (?i)* a(?i)* (?:) () (|) | ^* $+ \b+ (?:^)*
		a** a+? a*+ a{2}{3} a{1000} a{1001} a{,3} a{01} a{1,01} a{3,2} { a{ {1} a{0} a{0}{0} (a{100}){10} (a{100}){11} (a{0}){1000} ((a{1000}){0}){1000}
		((a{10}){10}){10} (a{2,}){500} (a{2,}){501} (a{1000})* (a{1000}){0,} (a{99999999999})
		[] []] [^]] [a-] [-a] [a-b-c] [\d-z] [a-\d] [z-a] [[:word:]] [[:^alpha:]] [[:nope:]] [[:a] [[.a.]] [\b] [^\x00-\xff] [^\s\S] [\x00-\x{10FFFF}]
		é [é] [à-ÿ] [é-a] (?i)é (?i)\xff (?i)\xb5 (?i)[k-s] 日本語+ [日-本] 😀{3}`)
	patterns = append(patterns, "a\x00b", "a\nb", `\ `, strings.Repeat("(", 990)+"a"+strings.Repeat(")", 990), strings.Repeat("a?", 2000))
	// Each shape at the largest size that passes as small, and that passes at all.
	for _, atom := range strings.Fields(`a . (?s:.) \w \W \S [^a] é (?i:k) (?i:\xe9) (?i:[a-z]) (?i:[^k]) [[:punct:]] (a) (a|bc) a? a* (a*)* (|a)+ (a?b?)* \b (\b|a)? (a?|b?|c?)`) {
		for _, repeat := range []string{"(?:%s){%d}", "(?:%s){0,%d}", "(?:(?:%s){0,%d})*"} {
			for _, limit := range []int{100, check.MaxRegexProgramSize} {
				patterns = append(patterns, largestRegex(repeat, atom, limit))
			}
		}
	}
	var rules []route.Spec
	for _, pattern := range patterns {
		rule := route.Spec{Match: route.Match{Path: route.Path{Type: route.PathRegex, Value: pattern}}, Response: &route.Response{Status: http.StatusOK}}
		if rule.Validate() == nil {
			rules = append(rules, rule)
		}
	}
	if len(rules) < len(patterns)/2 {
		t.Fatalf("only %d of %d patterns are accepted", len(rules), len(patterns))
	}
	s := scenario{neutral: true, objects: []model.Object{model.Listener{Name: "http", Port: 80}, model.Route{Name: "web", Rules: rules}}}
	must(t, envoytest.Validate(t, s.bootstrap(t), "--log-level", "error"))

	s.options.Bootstrap.StockRegexLimit = true
	static := s.bootstrap(t)
	withStockRuntime(static)
	must(t, envoytest.Validate(t, static, "--log-level", "error"))
}

// largestRegex repeats an atom as often as a limit on the program size allows.
func largestRegex(repeat, atom string, limit int) string {
	count := 1
	for step := 512; step > 0; step /= 2 {
		if size, err := check.Regex(fmt.Sprintf(repeat, atom, count+step)); err == nil && size <= limit {
			count += step
		}
	}
	return fmt.Sprintf(repeat, atom, count)
}

func TestAcceptedHeadersArrive(t *testing.T) {
	t.Parallel()
	var headers []route.Header
	for _, name := range []string{"!#$%&'*+-.^_`|~", "x_y", "1", strings.Repeat("n", 256), "Cookie", "Server", "Authorization", "HOST", ":path", "a b", "a:", "é", ""} {
		headers = append(headers, route.Header{Name: name, Value: "v"})
	}
	for _, value := range []string{
		"%", "%%", "%%%", "%A%", "%REQ(", "%REQ(a)%", `%DYNAMIC_METADATA(["a","b"])%`, "%DYNAMIC_METADATA(a:b)%", "%PER_REQUEST_STATE(a)%",
		`"\`, "{{a}}", "a\tb", "日本", "\u0085", "a\x00", "a\rb", "a\nb", "\x01", "\x7f", "\xff",
		strings.Repeat("v", 16384), strings.Repeat("v", 16385), strings.Repeat("%", 8192), strings.Repeat("%", 8193),
	} {
		headers = append(headers, route.Header{Name: "X-Value", Value: value})
	}
	s := scenario{neutral: true, backends: []string{"a"}}
	var rules []route.Spec
	var exchanges []exchange
	for i, header := range headers {
		path, edits := fmt.Sprint("/", i), &route.HeaderEdits{Set: []route.Header{header}}
		rule := prefixTo(path, cluster.Name{Host: "a.default.svc.cluster.local", Port: 80})
		rule.Filters = route.Filters{RequestHeaders: edits, ResponseHeaders: edits}
		if rule.Validate() == nil {
			want := http.Header{header.Name: {header.Value}}
			rules = append(rules, rule)
			exchanges = append(exchanges, exchange{url: "http://h" + path, backend: "a", backendHeaders: want, responseHeaders: want})
		}
	}
	if len(rules) < len(headers)/2 {
		t.Fatalf("only %d of %d headers are accepted", len(rules), len(headers))
	}
	s.objects = []model.Object{model.Listener{Name: "http", Port: 80}, model.Route{Name: "web", Rules: rules}}
	s.serve(t).check(t, exchanges)
}

func TestAcceptedCiphersLoad(t *testing.T) {
	t.Parallel()
	// The refusal of an unknown cipher lists all the known ones.
	err := listener.TLSSettings{Ciphers: []string{"unknown"}}.Validate()
	_, known, listed := strings.Cut(fmt.Sprint(err), "; use ")
	if !listed {
		t.Fatalf("no ciphers are listed in: %v", err)
	}
	s := scenario{listeners: httpsListener, objects: bothSecrets(t)}
	s.options.Listeners.TLS.Ciphers = strings.Split(known, ", ")
	must(t, envoytest.Validate(t, s.bootstrap(t)))
}
