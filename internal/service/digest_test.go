package service

import (
	"testing"
	"time"

	"github.com/xdskit/xdskit/cluster"
)

func TestTuningsThatDifferHaveDifferentDigests(t *testing.T) {
	seen := map[string]int{}
	for i, tuning := range []Tuning{
		{},
		{Protocol: new(cluster.HTTP1)},
		{Protocol: new(cluster.HTTP2)},
		{Algorithm: new(cluster.LeastRequest)},
		{IdleTimeout: new(time.Duration(0))},
		{TLS: &cluster.TLS{}},
		{TLS: &cluster.TLS{Names: []string{"a", "b"}}},
		{TLS: &cluster.TLS{Names: []string{"a b"}}},
		{TLS: &cluster.TLS{ServerName: "a"}},
		{TLS: &cluster.TLS{ServerName: "a\n.TLS.KeepNames=true"}},
		{TLS: &cluster.TLS{ServerName: "a", KeepNames: true}},
		{TLS: &cluster.TLS{Authority: cluster.Secret{Name: "a"}}},
		{TLS: &cluster.TLS{Certificate: cluster.Secret{Name: "a"}}},
	} {
		if earlier, taken := seen[tuning.digest()]; taken {
			t.Errorf("tunings %d and %d have one digest", earlier, i)
		}
		seen[tuning.digest()] = i
	}
}
