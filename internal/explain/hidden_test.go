package explain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/explain"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

// inOrder returns a VirtualService with a rule for each match, from its line 9 on.
func inOrder(t testing.TB, matches ...string) (model.Set, *translate.Result) {
	var text strings.Builder
	text.WriteString("{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{name: http, port: 80}]}}\n---\n" +
		"apiVersion: networking.istio.io/v1\nkind: VirtualService\nmetadata: {name: web}\nspec:\n  hosts: [web]\n  http:\n")
	for _, match := range matches {
		fmt.Fprintf(&text, "  - {match: [{%s}], route: [{destination: {host: web}}]}\n", match)
	}
	return translated(t, sidecar, fileOf(t, text.String()))
}

func unreachable(set model.Set, result *translate.Result) []model.Problem {
	reach := explain.NewReach(explain.NewSources(set))
	reach.Add(result, "")
	return reach.Problems()
}

func TestOneRuleHidesAnother(t *testing.T) {
	const a, b = "headers: {a: {exact: x}}", "queryParams: {b: {exact: x}}"
	for _, c := range []struct {
		first, second string
		hides         bool
	}{
		{"uri: {prefix: /a}", "uri: {prefix: /ab}", true},
		{"uri: {prefix: /ab}", "uri: {prefix: /a}", false},
		{"uri: {prefix: /a}", "uri: {exact: /a}", true},
		{"uri: {exact: /a}", "uri: {prefix: /a}", false},
		{"uri: {exact: /a}", "uri: {exact: /a}", true},
		{"uri: {prefix: /a}", "uri: {regex: '/a/[0-9]+'}", true},
		{"uri: {prefix: /a}", "uri: {regex: '/a|/b'}", false},
		{"uri: {prefix: /ab}", "uri: {regex: '/ab?'}", false},
		{"uri: {regex: '/a.*'}", "uri: {prefix: /a/b}", true},
		{"uri: {regex: '/[0-9]+'}", "uri: {regex: '/[0-9]+'}", true},
		{"uri: {regex: '/a.+'}", "uri: {prefix: /a}", false},
		{"uri: {prefix: /A}, ignoreUriCase: true", "uri: {prefix: /a/b}", true},
		{"uri: {prefix: /a}", "uri: {prefix: /a/b}, ignoreUriCase: true", false},
		{a, a + ", " + b, true},
		{a + ", " + b, a, false},
		{a, "headers: {a: {exact: other}}", false},
		{"uri: {prefix: /}", a, true},
		{"name: all", a, true},
		{"uri: {regex: '.*'}", a, true},
		{"sourceNamespace: default", a, false},
		{"sourceNamespace: default, " + a, a, false},
		{"uri: {regex: 'api.*'}", "uri: {prefix: /api/v1}", false},
	} {
		problems := unreachable(inOrder(t, c.first, c.second))
		if !c.hides {
			if len(problems) > 0 {
				t.Errorf("{%s} before {%s}: %v", c.first, c.second, problems)
			}
			continue
		}
		if len(problems) != 1 || problems[0].Line != 10 || problems[0].Field != "spec.http[1]" || !strings.Contains(problems[0].Message, "spec.http[0] (") {
			t.Errorf("{%s} must hide {%s}: %v", c.first, c.second, problems)
		}
	}
}

func TestOnlyTheHiddenMatchOfARuleIsNamed(t *testing.T) {
	problems := unreachable(inOrder(t, "uri: {exact: /x}", "uri: {exact: /x}}, {uri: {exact: /y}"))
	if len(problems) != 1 || problems[0].Field != "spec.http[1].match[0]" {
		t.Errorf("got %v", problems)
	}
}

func TestARuleThatOneHostReachesIsNotHidden(t *testing.T) {
	route := func(name, hostnames string) string {
		return fmt.Sprintf("---\n{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: %s}, spec: {parentRefs: [{name: edge}], hostnames: [%s], rules: [{}]}}\n", name, hostnames)
	}
	const gateway = "{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge}, spec: {gatewayClassName: x, listeners: [{name: a, port: 80, protocol: HTTP}]}}\n"
	problems := unreachable(translated(t, edge, fileOf(t, gateway+route("a", "one.test")+route("b", "one.test, two.test")+route("c", "two.test"))))
	if len(problems) != 1 || problems[0].Object.Name != "c" || !strings.Contains(problems[0].Message, "HTTPRoute/default/b") {
		t.Errorf("b must hide c, and nothing else: %v", problems)
	}
}

// BenchmarkHiddenRules takes about the same time for each rule at every size.
func BenchmarkHiddenRules(b *testing.B) {
	for _, rules := range []int{500, 5000} {
		b.Run(fmt.Sprint(rules), func(b *testing.B) {
			var matches []string
			for n := range rules {
				matches = append(matches, fmt.Sprintf("uri: {prefix: /apps/%d}, headers: {a: {exact: x}}", n))
			}
			set, result := inOrder(b, matches...)
			for b.Loop() {
				unreachable(set, result)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rules), "ns/rule")
		})
	}
}
