package explain_test

import (
	"strings"
	"testing"

	"github.com/xdskit/xdskit/internal/explain"
)

func TestExpect(t *testing.T) {
	_, result := translated(t, edge, shop)
	for _, c := range []struct {
		path       string
		want       explain.Want
		difference string
	}{
		{"/api/a", explain.Want{Backend: "web", Host: "inner.test", Path: "/v2/a", Rule: "HTTPRoute/default/shop/rule/0", With: []string{"timeout"}, Without: []string{"cors"}}, ""},
		{"/api", explain.Want{Backend: "web.default:80"}, ""},
		{"/api", explain.Want{Backend: "outbound|80||web.default.svc.cluster.local"}, ""},
		{"/api", explain.Want{Backend: "we"}, "want we, but it is forwarded to outbound|80||web."},
		{"/api", explain.Want{Backend: "web:81"}, "want web:81"},
		{"/api", explain.Want{Backend: "web/v1"}, "want web/v1"},
		{"/api", explain.Want{Host: "shop.test"}, "as inner.test/v2"},
		{"/api", explain.Want{Path: "/api"}, "want the path /api"},
		{"/api", explain.Want{Status: 404}, "want the status 404"},
		{"/api", explain.Want{Refused: true}, "want the connection refused"},
		{"/api", explain.Want{Rule: "HTTPRoute/default/sho"}, "but it meets HTTPRoute/default/shop/rule/0"},
		{"/api", explain.Want{With: []string{"basic auth"}}, "it is not in force"},
		{"/api", explain.Want{Without: []string{"timeout"}}, "but it is in force"},
		{"/split", explain.Want{Backends: map[string]float64{"web": 67, "idle": 33}}, ""},
		{"/split", explain.Want{Backends: map[string]float64{"web": 67}}, "for 33.33% it is forwarded"},
		{"/split", explain.Want{Backend: "web"}, "for 33.33% it is forwarded"},
		{"/none", explain.Want{Without: []string{"cors"}}, "want a rule to be met, but it is answered 404"},
		{"/old", explain.Want{Status: 301, Location: "https://shop.test/old"}, ""},
		{"/old", explain.Want{Location: "https://shop.test/"}, "but it is redirected (301) to https://shop.test/old"},
	} {
		request := explain.Request{URL: "shop.test" + c.path, Headers: map[string]string{"x-tier": "gold"}}
		differences, err := explain.New(result).Expect(request, c.want)
		if got := strings.Join(differences, "\n"); err != nil || !strings.Contains(got, c.difference) || (got == "") != (c.difference == "") {
			t.Errorf("%s %+v: got %q, %v; want %q", c.path, c.want, got, err, c.difference)
		}
	}
}

func TestABadTableNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                   "tests: must list some requests",
		"tests:\n- url: a\n": "in.yaml:2: tests[0].expect: it expects nothing",
		"tests:\n- url: a\n  expect: {backed: b}\n":                  "in.yaml:3: tests[0].expect.backed: ",
		"tests:\n- url: a\n  expect: {with: [timeuot]}\n":            "did you mean timeout?",
		"tests:\n- url: a\n  expect: {rule: HTTPRoute}\n":            "must start with KIND/NAMESPACE/NAME",
		"tests:\n- url: a\n  expect: {backends: {a: 100, b: 100}}\n": "more than 100",
		"tests:\n- url: ftp://a\n  expect: {status: 1}\n":            "in.yaml:2: tests[0]: the URL must start",
	} {
		if _, err := explain.LoadTable(fileOf(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
