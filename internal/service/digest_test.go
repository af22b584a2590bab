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
		{TLS: &cluster.TLS{CA: cluster.Secret{Name: "a"}}},
		{TLS: &cluster.TLS{Certificate: cluster.Secret{Name: "a"}}},
	} {
		if earlier, taken := seen[tuning.digest()]; taken {
			t.Errorf("tunings %d and %d have one digest", earlier, i)
		}
		seen[tuning.digest()] = i
	}
}

// The digest is in clusters' names, and covers the Go names of the fields that are set.
func TestDigestStaysAsReleased(t *testing.T) {
	secret := cluster.Secret{Name: "a", Source: cluster.ConfigSource{Cluster: "sds", Delta: true}, InitialFetchTimeout: time.Second}
	everything := Tuning{
		Protocol: new(cluster.HTTP2), Algorithm: new(cluster.Maglev), Encrypted: true, ByClusterIP: true, ByName: true,
		ConnectTimeout: time.Second, IdleTimeout: new(time.Minute), RequestsPerConnection: 1, BufferLimit: 2,
		Fallback: cluster.Name{Direction: cluster.Relay, Port: 80, Subset: "v1", Host: "a.test"},
		TLS: &cluster.TLS{
			ServerName: "a.test", CA: secret, Names: []string{"a"}, NameFromRequest: true, KeepNames: true, Certificate: secret,
			MinVersion: "1.2", MaxVersion: "1.3", Ciphers: []string{"c"}, ALPN: []string{"h2"}, OnlyMarked: true, ByProvider: true,
		},
	}
	if got := everything.digest(); got != "c0143945eefa4890" {
		t.Errorf("got %s", got)
	}
}
