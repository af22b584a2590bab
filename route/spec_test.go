package route_test

import (
	"math"
	"strings"
	"testing"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/route"
)

func TestValidateNamesTheField(t *testing.T) {
	rewrite := func(path route.PathChange) route.Filters { return route.Filters{Rewrite: &route.Rewrite{Path: &path}} }
	tests := []struct {
		field string
		spec  route.Spec
	}{
		{"name", route.Spec{Name: "a\nb"}},
		{"match.path.value", route.Spec{Match: prefix("api")}},
		{"match.path.value", route.Spec{Match: prefix("/a?b")}},
		{"match.path.value", route.Spec{Match: prefix("/a/./b")}},
		{"match.path.value", route.Spec{Match: prefix("/a//")}},
		{"match.path.value", route.Spec{Match: prefix("/a/%2e%2E")}},
		{"match.path.value", route.Spec{Match: route.Match{Path: route.Path{Type: route.PathExact}}}},
		{"match.path.value", route.Spec{Match: route.Match{Path: route.Path{Type: route.PathRegex, Value: "("}}}},
		{"match.method", route.Spec{Match: route.Match{Method: "G T"}}},
		{"match.headers[0].name", route.Spec{Match: route.Match{Headers: []route.ValueMatch{{Name: ":status"}}}}},
		{"match.queryParams[0].value", route.Spec{Match: route.Match{QueryParams: []route.ValueMatch{{Name: "q", Type: route.ValueRegex}}}}},
		{"response.status", route.Spec{Response: &route.Response{Status: 199}}},
		{"response.status", route.Spec{Response: &route.Response{Status: 600}}},
		{"response.body", route.Spec{Response: &route.Response{Status: 200, Body: strings.Repeat("a", 4097)}}},
		{"backends", route.Spec{Response: &route.Response{Status: 200}, Backends: toWeb}},
		{"backends", route.Spec{Backends: []route.Backend{{Weight: math.MaxUint32}, {Weight: 1}}}},
		{"backends[0].cluster.port", route.Spec{Backends: []route.Backend{{Cluster: cluster.Name{Host: "web"}}}}},
		{"backends[0].filters.rewrite.path", route.Spec{Backends: []route.Backend{{Filters: new(rewrite(route.PathChange{}))}}}},
		{"filters", route.Spec{Match: route.Match{Path: route.Path{Type: route.PathExact, Value: "/"}}, Filters: rewrite(route.PathChange{PrefixOnly: true})}},
		{"filters.rewrite", route.Spec{Filters: route.Filters{Rewrite: &route.Rewrite{}, Redirect: &route.Redirect{}}}},
		{"filters.redirect.scheme", redirect(route.Redirect{Scheme: "ftp"})},
		{"filters.redirect.hostname", redirect(route.Redirect{Hostname: "*.test"})},
		{"filters.redirect.statusCode", redirect(route.Redirect{StatusCode: 304})},
		{"filters.responseHeaders.remove[0]", route.Spec{Filters: route.Filters{ResponseHeaders: &route.HeaderEdits{Remove: []string{"host"}}}}},
		{"filters.mirrors[0].perMillion", route.Spec{Filters: route.Filters{Mirrors: []route.Mirror{{Cluster: web, PerMillion: new(uint32(1_000_001))}}}}},
		{"timeout", route.Spec{Timeout: -1}},
	}
	for i, test := range tests {
		if faults := check.FaultsOf(test.spec.Validate()); len(faults) != 1 || faults[0].Field != test.field {
			t.Errorf("case %d: got %q, want one fault in %s", i, faults, test.field)
		}
	}
}
