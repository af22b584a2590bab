package generate_test

import (
	"slices"
	"testing"

	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/internal/source/ingress"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

func TestEachAnnotationAndKeyHasASample(t *testing.T) {
	samples, keySamples := generate.Samples(), generate.KeySamples()
	take := func(from map[string]generate.Sample, name string, isCarried bool) {
		if sample := from[name]; len(sample.Invalid) == 0 || isCarried && len(sample.Valid) == 0 {
			t.Errorf("%s lacks a valid or an invalid value", name)
		}
		delete(from, name)
	}
	for _, family := range ingress.Families() {
		for _, a := range family.Annotations {
			take(samples, a.Name, a.Grade <= ingress.Partly)
		}
	}
	for _, key := range ingress.Keys() {
		take(keySamples, key.Name, false)
	}
	if len(samples)+len(keySamples) > 0 {
		t.Errorf("these are in no table: %v %v", samples, keySamples)
	}
}

// Properties hold trivially of closed paths, and of fields that are misspelt.
func TestIngressesAreReadableAndOftenForwarded(t *testing.T) {
	routes, forwarding := 0, 0
	for seed := range uint64(20) {
		random := generate.NewIngress(seed)
		set, err := model.NewSet(random.Objects(70)...)
		if err != nil {
			t.Fatal(err)
		}
		for key, object := range set.All() {
			if object.Origin != nil && len(object.Origin.Unread) > 0 {
				t.Errorf("seed %d, %s: %v", seed, key, object.Origin.Unread)
			}
		}
		options := random.Options()
		options.Listeners.ScopedRoutes = false // each scope would count the routes without a host again
		result, err := translate.Build(set, random.Proxies()[seed%2], options)
		if err != nil {
			t.Fatal(err)
		}
		var clusters []string
		for _, c := range result.Clusters() {
			clusters = append(clusters, c.Name)
		}
		for _, table := range result.Routes() {
			for _, host := range table.VirtualHosts {
				for _, r := range host.Routes {
					if routes++; slices.Contains(clusters, r.GetRoute().GetCluster()) || r.GetRoute().GetWeightedClusters() != nil {
						forwarding++
					}
				}
			}
		}
	}
	if t.Logf("%d of %d routes forward", forwarding, routes); forwarding*4 <= routes {
		t.Error("that is too few")
	}
}
