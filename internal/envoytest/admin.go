package envoytest

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Cluster is one that Envoy was sent over xDS.
type Cluster struct {
	Name string
	// ConnectTimeout is as in JSON, such as "5s".
	ConnectTimeout string `json:"connect_timeout"`
}

// ActiveClusters returns those that serve, by name.
func (e *Envoy) ActiveClusters(t testing.TB) []Cluster {
	t.Helper()
	return e.clusters(t, "dynamic_active_clusters")
}

// WarmingClusters returns those that await their endpoints, by name.
func (e *Envoy) WarmingClusters(t testing.TB) []Cluster {
	t.Helper()
	return e.clusters(t, "dynamic_warming_clusters")
}

func (e *Envoy) clusters(t testing.TB, state string) []Cluster {
	t.Helper()
	var dump struct{ Configs []struct{ Cluster Cluster } }
	e.query(t, "/config_dump?resource="+state, &dump)
	var clusters []Cluster
	for _, config := range dump.Configs {
		clusters = append(clusters, config.Cluster)
	}
	slices.SortFunc(clusters, func(a, b Cluster) int { return strings.Compare(a.Name, b.Name) })
	return clusters
}

// Stat returns the sum of the counters and gauges whose names end in suffix, and fails
// the test if there is none.
func (e *Envoy) Stat(t testing.TB, suffix string) int {
	t.Helper()
	var found struct{ Stats []struct{ Value int } }
	e.query(t, "/stats?format=json&filter="+url.QueryEscape(regexp.QuoteMeta(suffix)+"$"), &found)
	if len(found.Stats) == 0 {
		t.Fatalf("Envoy has no statistic that ends in %s", suffix)
	}
	sum := 0
	for _, stat := range found.Stats {
		sum += stat.Value
	}
	return sum
}

func (e *Envoy) query(t testing.TB, target string, answer any) {
	t.Helper()
	response := Send(t, e.Admin, Request{Host: "admin", Target: target})
	if err := json.Unmarshal([]byte(response.Body), answer); err != nil {
		t.Fatalf("%s gave %.200q: %v", target, response.Body, err)
	}
}

// Allocated returns the bytes that Envoy's heap has in use.
func (e *Envoy) Allocated(t testing.TB) int {
	t.Helper()
	var memory struct {
		Allocated int `json:",string"`
	}
	e.query(t, "/memory", &memory)
	return memory.Allocated
}
