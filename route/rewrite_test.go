package route_test

import (
	"strings"
	"testing"

	routev3 "github.com/envoyproxy/go-control-plane/envoy/config/route/v3"

	"github.com/xdskit/xdskit/route"
)

const unmatched = "(no route)"

// rewritten does what Envoy does with prefix_rewrite: a plain swap, on the first match.
func rewritten(routes []*routev3.Route, path string) string {
	for _, r := range routes {
		to := r.GetRoute().GetPrefixRewrite() + r.GetRedirect().GetPrefixRewrite()
		if path == r.Match.GetPath() {
			return to
		}
		if from := r.Match.GetPrefix(); from != "" && strings.HasPrefix(path, from) {
			return to + path[len(from):]
		}
	}
	return unmatched
}

func TestPrefixIsReplacedByWholeSegments(t *testing.T) {
	tests := []struct{ path, prefix, replacement, want string }{
		// The table of the Gateway API's HTTPPathModifier.
		{"/foo/bar", "/foo", "/xyz", "/xyz/bar"},
		{"/foo/bar", "/foo", "/xyz/", "/xyz/bar"},
		{"/foo/bar", "/foo/", "/xyz", "/xyz/bar"},
		{"/foo/bar", "/foo/", "/xyz/", "/xyz/bar"},
		{"/foo", "/foo", "/xyz", "/xyz"},
		{"/foo/", "/foo", "/xyz", "/xyz/"},
		{"/foo/bar", "/foo", "", "/bar"},
		{"/foo/", "/foo", "", "/"},
		{"/foo", "/foo", "", "/"},
		{"/foo/", "/foo", "/", "/"},
		{"/foo", "/foo", "/", "/"},

		{"/bar", "/", "/xyz", "/xyz/bar"},
		{"/bar", "/", "", "/bar"},
		{"/foobar", "/foo", "/xyz", unmatched},
	}
	for _, test := range tests {
		change := &route.PathChange{PrefixOnly: true, Value: test.replacement}
		for name, spec := range map[string]route.Spec{
			"rewrite":  {Filters: route.Filters{Rewrite: &route.Rewrite{Path: change}}, Backends: toWeb},
			"redirect": redirect(route.Redirect{Path: change}),
		} {
			spec.Match = prefix(test.prefix)
			if got := rewritten(route.Build(spec, route.Site{}), test.path); got != test.want {
				t.Errorf("%s of %q to %q turns %q into %q, want %q", name, test.prefix, test.replacement, test.path, got, test.want)
			}
		}
	}
}
