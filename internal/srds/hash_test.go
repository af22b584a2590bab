package srds

import (
	"fmt"
	"slices"
	"testing"
)

// A host that moves to another scope is unreachable between the updates of the two.
func TestScopesOfHostsStayTheSame(t *testing.T) {
	for host, want := range map[string]int{"": 0, "a": 16, "aa": 0, "0123456789": 34, "abcdefghijklmnopqrstuvwxyz": 51, "shop.example.com": 56} {
		if got := Of(host); got != want {
			t.Errorf("%q is in scope %d, want %d", host, got, want)
		}
	}
}

func TestNumberedHostsSpreadEvenly(t *testing.T) {
	const hosts = 5000
	sizes := make([]int, Count)
	for n := range hosts {
		sizes[Of(fmt.Sprintf("app-%d.example.com", n))]++
	}
	if largest := slices.Max(sizes); largest > 2*hosts/Count {
		t.Errorf("one scope has %d of %d hosts", largest, hosts)
	}
}
