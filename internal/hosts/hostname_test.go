package hosts_test

import (
	"slices"
	"testing"

	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/report"
)

func TestWiderAndCoversAgree(t *testing.T) {
	chain := []string{"a.b.test", "*.b.test", "*.test", hosts.Any, ""}
	for i, inner := range chain[:len(chain)-1] {
		if got := hosts.Wider(inner); got != chain[i+1] {
			t.Errorf("Wider(%q) = %q, want %q", inner, got, chain[i+1])
		}
		for j, outer := range chain {
			if got, want := hosts.Covers(outer, inner), j >= i && outer != ""; got != want {
				t.Errorf("Covers(%q, %q) = %t, want %t", outer, inner, got, want)
			}
		}
	}
	for _, outside := range []string{"b.test", "ab.test", "*.ab.test"} {
		if hosts.Covers("*.b.test", outside) {
			t.Errorf("*.b.test covers %q", outside)
		}
	}
}

func TestHostnames(t *testing.T) {
	tests := []struct {
		written, want []string
		problems      int
	}{
		{nil, []string{hosts.Any}, 0},
		{[]string{"B.test", "*.test", "b.test"}, []string{"*.test", "b.test"}, 0},
		{[]string{"a.test:80", "b.test"}, []string{"b.test"}, 1},
		{[]string{"*", ""}, nil, 2},
	}
	for _, test := range tests {
		var problems report.Report
		got := hosts.Hostnames(test.written, report.At("hostnames"), &problems)
		if !slices.Equal(got, test.want) || len(problems.Problems) != test.problems {
			t.Errorf("%q gives %q and %v; want %q and %d problems", test.written, got, problems.Problems, test.want, test.problems)
		}
	}
}
