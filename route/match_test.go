package route_test

import (
	"cmp"
	"testing"

	"github.com/xdskit/xdskit/route"
)

func TestMatchesOrderFromTheMostSpecific(t *testing.T) {
	one, two := make([]route.ValueMatch, 1), make([]route.ValueMatch, 2)
	ordered := []route.Match{
		{Path: route.Path{Type: route.PathExact, Value: "/"}},
		{Path: route.Path{Type: route.PathRegex, Value: ".*"}},
		prefix("/ab"),
		prefix("/%41/"),
		{Method: "GET"},
		{Headers: two},
		{Headers: one, QueryParams: two},
		{QueryParams: one},
		prefix("/"),
	}
	for i, a := range ordered {
		for j, b := range ordered {
			if got := cmp.Compare(b.Specificity(), a.Specificity()); got != cmp.Compare(i, j) {
				t.Errorf("%+v compares to %+v as %d", a, b, got)
			}
		}
		if got, want := a.Specificity() == 0, i == len(ordered)-1; got != want {
			t.Errorf("%+v: selects all = %t, want %t", a, got, want)
		}
	}
}
