//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/xdskit/xdskit/cache"
	"github.com/xdskit/xdskit/internal/generate"
	"github.com/xdskit/xdskit/internal/hostile"
	"github.com/xdskit/xdskit/internal/source/ingress"
	"github.com/xdskit/xdskit/model"
	"github.com/xdskit/xdskit/translate"
)

var hostileTexts = flag.Int("hostile-texts", 1, "how many hostile values each annotation and ConfigMap key is given, at most")

// hostileValues returns every hostile text, and as many that are nearly valid, in a random order.
func hostileValues(random *rand.Rand, sample generate.Sample) []string {
	values := hostile.Texts()
	for range len(values) * min(len(sample.Valid), 1) {
		values = append(values, hostile.Splice(random, sample.Valid[random.IntN(len(sample.Valid))]))
	}
	random.Shuffle(len(values), func(i, j int) { values[i], values[j] = values[j], values[i] })
	return values[:min(len(values), *hostileTexts)]
}

// A sieve finds the hostile objects that xdskit takes for valid. Envoy's time is spent on those alone.
type sieve struct {
	surroundings model.Set
	proxy        model.Proxy
	cache        *cache.Cache
}

func newSieve(t *testing.T, dialect model.Dialect) sieve {
	surroundings, err := generate.IngressSurroundings()
	must(t, err)
	c, err := cache.New(model.Options{})
	must(t, err)
	return sieve{surroundings, model.Proxy{Kind: model.Ingress, Name: "edge", Dialect: dialect}, c}
}

func (s sieve) build(t *testing.T, objects ...model.Object) *translate.Result {
	set, err := s.surroundings.With(objects...)
	must(t, err)
	s.cache.Store(set)
	result, err := s.cache.Get(s.proxy)
	must(t, err)
	return result
}

func (s sieve) passes(t *testing.T, objects ...model.Object) bool {
	return !slices.ContainsFunc(s.build(t, objects...).Problems(), func(p model.Problem) bool {
		return p.Reason == model.InvalidValue && p.Effect != model.Approximated
	})
}

func TestHostileAnnotationsLoad(t *testing.T) {
	t.Parallel()
	random, samples := rand.New(rand.NewPCG(1, 0)), generate.Samples()
	for _, dialect := range []model.Dialect{model.Nginx, model.Higress} {
		s, tried := newSieve(t, dialect), 0
		passed := map[bool][][]model.Object{}
		for _, family := range ingress.Families() {
			for _, a := range family.Annotations {
				if !a.Grade.IsCarried() || dialect == model.Nginx && a.Of >= ingress.Higress || dialect == model.Higress && a.Of == ingress.Nginx {
					continue
				}
				for _, value := range hostileValues(random, samples[a.Name]) {
					if tried++; s.passes(t, generate.Annotated(a, "tried", value)...) {
						passed[generate.IsAboutTLS(a)] = append(passed[generate.IsAboutTLS(a)], generate.Annotated(a, fmt.Sprint("i", tried), value))
					}
				}
			}
		}
		// A static configuration has all routes in the chain of each host with TLS, so those go in small batches.
		for _, batch := range slices.AppendSeq(slices.Collect(slices.Chunk(passed[false], 250)), slices.Chunk(passed[true], 15)) {
			if validateAlone(t, s.build(t, slices.Concat(batch...)...)) == nil {
				continue
			}
			t.Fail()
			for _, objects := range batch {
				if err := validateAlone(t, s.build(t, objects...)); err != nil {
					t.Errorf("%s, %.200q: %v", dialect, objects[len(objects)-1].(interface{ GetAnnotations() map[string]string }).GetAnnotations(), err)
				}
			}
		}
		if t.Logf("%s: %d hostile annotations, of which %d were taken for valid", dialect, tried, len(passed[false])+len(passed[true])); len(passed) == 0 {
			t.Error("none reached Envoy")
		}
	}
}

func TestHostileConfigMapKeysLoad(t *testing.T) {
	t.Parallel()
	random, samples, s := rand.New(rand.NewPCG(1, 0)), generate.NginxKeys(), newSieve(t, model.Nginx)
	// Each round has one value that passed for as many keys as still have one.
	var rounds []map[string]string
	tried, passed := 0, 0
	for _, key := range slices.Sorted(maps.Keys(samples)) {
		round := 0
		for _, value := range hostileValues(random, samples[key]) {
			problems := s.build(t, generate.NginxConfigMap(map[string]string{key: value})).Problems()
			if tried++; slices.ContainsFunc(problems, func(p model.Problem) bool { return p.Effect != model.Approximated }) {
				continue
			}
			if round == len(rounds) {
				rounds = append(rounds, map[string]string{})
			}
			rounds[round][key], round, passed = value, round+1, passed+1
		}
	}
	for _, keys := range rounds {
		if err := validateAlone(t, s.build(t, generate.NginxConfigMap(keys))); err != nil {
			t.Errorf("%.100q: %v", keys, err)
		}
	}
	if t.Logf("%d hostile keys, of which %d were taken for valid", tried, passed); passed == 0 {
		t.Error("none reached Envoy")
	}
}
